// Package names reads the name of a declaration as a person types it.
package names

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Bare gives a name as programs hold it: in NFC, and without the guillemets that the source puts around it.
func Bare(typed string) string {
	inner, opens := strings.CutPrefix(typed, "«")
	if inner, closes := strings.CutSuffix(inner, "»"); opens && closes && inner != "" {
		typed = inner
	}
	return norm.NFC.String(typed)
}
