// Package exact holds the source of the arithmetic of exact numbers, which is linked into every
// program that names their types.
package exact

import "embed"

// Files has its modules.
//
//go:embed *.flang
var Files embed.FS
