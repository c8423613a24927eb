//go:build !linux

package host

import (
	"io/fs"
	"net"
	"os"
	"os/exec"
)

// Other systems lack what the files for Linux build on.

// openPipe holds a thread until the other end comes.
func (j *fileJob) openPipe(flag int) (*os.File, error) { return j.host.files.OpenFile(j.path, flag, 0) }

func isKernelFile(*os.File) bool { return false }

func isDescriptorLink(fs.FileInfo) bool { return false }

func copyExtendedAttributes(_, _ *os.File) error { return nil }

func bypassedBy(*os.File, map[Permission]bool) (Permission, error) { return "", nil }

func unacknowledged(*net.TCPConn) int { return 0 }

func startWithoutEnvironment(*exec.Cmd) error { return errCannotHide }

func dieWithHost(*exec.Cmd) {}

type family struct{}

func newFamily(int) (*family, error) { return &family{}, nil }

func (*family) follow(bool) {}

func (*family) kill() {}

func (*family) leave() {}

func (*family) isAlive() bool { return false }

func (*family) release() {}
