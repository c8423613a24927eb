module flang

go 1.26
