// Package runtime holds the source of each target's runtime, which emitted projects carry.
package runtime

import "embed"

// Files has one folder for each target.
//
//go:embed all:*
var Files embed.FS
