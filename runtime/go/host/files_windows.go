package host

import (
	"io/fs"
	"os"
)

func hasOtherNames(fs.FileInfo) bool { return false }

// copyAttributes leaves a new file the access rights of its folder.
func copyAttributes(_, _ *os.File) error { return nil }
