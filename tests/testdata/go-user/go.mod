module example.test/user

go 1.24

require (
	example.test/one v0.0.0
	example.test/two v0.0.0
)

replace (
	example.test/one => ../one
	example.test/two => ../two
)
