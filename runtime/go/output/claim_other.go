//go:build !unix

package output

import "os"

// isHeld cannot tell here.
func isHeld(*os.File) bool { return false }
