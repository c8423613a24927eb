//go:build unix

package output

import (
	"errors"
	"os"
	"syscall"
)

// isHeld says whether another command is writing to the file. If none is, this one is from now on.
func isHeld(file *os.File) bool {
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
