// Package scheduler holds the source of the scheduler, which is linked into every program that has
// processes.
package scheduler

import "embed"

// Files has one file for each module.
//
//go:embed *.flang services/*.flang
var Files embed.FS
