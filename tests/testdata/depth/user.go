package main

import (
	"fmt"

	"flang.local/depth"
)

func main() {
	wide, _ := depth.Wide(199_999)
	chain, _ := depth.Build(199_999)
	links, _ := depth.Links(chain)
	_, err := depth.Count(200_000)
	fmt.Println(wide, links, err.(*depth.Failure).Message)
}
