// Package docs holds the parts of the manual that the flang command prints.
package docs

import _ "embed"

// Errors is the catalogue of codes: a "## FLANG_X" heading for each, then a line that sums it up.
//
//go:embed errors.md
var Errors string
