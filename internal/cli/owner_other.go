//go:build !unix

package cli

import "os"

// restoreOwner has no numeric owner to give back on this system.
func restoreOwner(string, os.FileInfo) {}
