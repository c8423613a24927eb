//go:build unix

package cli

import (
	"os"
	"syscall"
)

// restoreOwner gives a file the owner and the group that it had, as far as this user may.
func restoreOwner(path string, before os.FileInfo) {
	if status, ok := before.Sys().(*syscall.Stat_t); ok {
		_ = os.Chown(path, -1, int(status.Gid))
		_ = os.Chown(path, int(status.Uid), -1)
	}
}
