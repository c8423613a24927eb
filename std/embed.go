// Package std holds the source of the standard library that is bundled with the compiler.
package std

import "embed"

// Files has one file for each module.
//
//go:embed *.flang
var Files embed.FS
