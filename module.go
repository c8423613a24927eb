// Package flang holds the module's own requirements, which a built program with processes shares.
package flang

import _ "embed"

// GoMod and GoSum are the files of those names.
var (
	//go:embed go.mod
	GoMod string
	//go:embed go.sum
	GoSum string
)
