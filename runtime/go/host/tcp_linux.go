package host

import (
	"net"
	"syscall"
	"unsafe"
)

// unacknowledged counts what has been written and has not reached the peer. A closed socket has none.
func unacknowledged(conn *net.TCPConn) int {
	var count int32
	syscall.Syscall(syscall.SYS_IOCTL, uintptr(descriptor(conn)), syscall.TIOCOUTQ, uintptr(unsafe.Pointer(&count)))
	return int(count)
}
