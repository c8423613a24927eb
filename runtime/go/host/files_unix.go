//go:build unix

package host

import (
	"io/fs"
	"os"
	"syscall"
)

func hasOtherNames(info fs.FileInfo) bool { return info.Sys().(*syscall.Stat_t).Nlink > 1 }

// copyAttributes gives a new file the owner, the permissions and the extended attributes of an old one.
func copyAttributes(old, file *os.File) error {
	info, err := old.Stat()
	if err != nil {
		return err
	}
	owner := info.Sys().(*syscall.Stat_t)
	if err := file.Chown(int(owner.Uid), int(owner.Gid)); err != nil {
		return err
	}
	if err := copyExtendedAttributes(old, file); err != nil {
		return err
	}
	return file.Chmod(info.Mode())
}
