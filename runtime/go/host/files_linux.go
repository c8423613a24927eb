package host

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unsafe"
)

// descriptor is the number of a file that the caller keeps open. Fd would make the file blocking.
func descriptor(file syscall.Conn) int {
	number := -1
	if raw, err := file.SyscallConn(); err == nil {
		raw.Control(func(fd uintptr) { number = int(fd) }) // A call on -1 reports a file that is closed.
	}
	return number
}

func descriptorPath(file *os.File) string { return "/proc/self/fd/" + strconv.Itoa(descriptor(file)) }

// openPipe waits for the other end without a thread, and leaves nothing waiting when it gives up.
func (j *fileJob) openPipe(flag int) (*os.File, error) {
	for {
		pipe, err := j.host.files.OpenFile(j.path, flag|syscall.O_NONBLOCK, 0)
		j.freeThread()
		if err == nil && flag == os.O_RDONLY {
			return pipe, j.awaitWriter(pipe)
		} else if !errors.Is(err, syscall.ENXIO) {
			return pipe, err
		}
		// There is no reader, and no way to be told of one.
		select {
		case <-time.After(watchEvery):
		case <-j.ctx.Done():
			return nil, j.ctx.Err()
		}
	}
}

// awaitWriter is needed because a pipe that never had a writer reads as if it had ended. It closes the
// pipe if it fails.
func (j *fileJob) awaitWriter(pipe *os.File) error {
	defer j.closeOnCancel(pipe)()
	raw, err := pipe.SyscallConn()
	if err == nil {
		err = raw.Read(hasDataOrHasEnded)
	}
	if err != nil {
		pipe.Close()
	}
	return err
}

func hasDataOrHasEnded(fd uintptr) bool {
	const pollIn = 1
	request := struct {
		fd               int32
		events, happened int16
	}{fd: int32(fd), events: pollIn}
	for {
		var noWait syscall.Timespec
		_, _, errno := syscall.Syscall6(syscall.SYS_PPOLL, uintptr(unsafe.Pointer(&request)), 1, uintptr(unsafe.Pointer(&noWait)), 0, 0, 0)
		if errno != syscall.EINTR {
			return request.happened != 0
		}
	}
}

// The types of file system, from linux/magic.h, whose files are the kernel's controls and hold no content.
const (
	procfs   = 0x9fa0
	sysfs    = 0x62656572
	cgroup   = 0x27e0eb
	cgroup2  = 0x63677270
	configfs = 0x62656570
	debugfs  = 0x64626720
	tracefs  = 0x74726163
)

func fileSystemOf(file *os.File) (int64, error) {
	var system syscall.Statfs_t
	err := syscall.Fstatfs(descriptor(file), &system)
	return int64(system.Type), err
}

func isKernelFile(file *os.File) bool {
	system, err := fileSystemOf(file)
	return err == nil && slices.Contains([]int64{procfs, sysfs, cgroup, cgroup2, configfs, debugfs, tracefs}, system)
}

// isDescriptorLink knows a link such as /proc/self/fd/3, which means an open file and not its name.
func isDescriptorLink(link fs.FileInfo) bool {
	proc, err := os.Lstat("/proc/self")
	return err == nil && proc.Sys().(*syscall.Stat_t).Dev == link.Sys().(*syscall.Stat_t).Dev
}

// copyExtendedAttributes covers access control lists, which are among them.
func copyExtendedAttributes(old, file *os.File) error {
	const largestAttribute = 64 << 10
	from, to, buffer := descriptorPath(old), descriptorPath(file), make([]byte, largestAttribute)
	size, err := syscall.Listxattr(from, buffer)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil
	} else if err != nil {
		return err
	}
	syscall.Removexattr(to, "system.posix_acl_access") // It has one only if its folder hands one down.
	for name := range strings.FieldsFuncSeq(string(buffer[:size]), func(c rune) bool { return c == 0 }) {
		size, err := syscall.Getxattr(from, name, buffer)
		if err == nil {
			err = syscall.Setxattr(to, name, buffer[:size], 0)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// kernelFiles names the files of /proc and /sys that tell what a group of orders tells.
var kernelFiles = map[Permission][]string{
	Env:    {"environ", "mem", "kcore"},
	Args:   {"cmdline", "mem", "kcore"},
	Clock:  {"uptime", "stat", "sched", "schedstat", "timer_list", "rtc", "since_epoch", "date", "time"},
	Random: {"uuid", "boot_id"},
}

// bypassedBy gives the denied group that reading this file would get round, if any. It goes by the
// kernel's name for the open file, so no spelling of the path and no link makes a difference.
func bypassedBy(file *os.File, denied map[Permission]bool) (Permission, error) {
	for _, group := range []Permission{Env, Args, Clock, Random} {
		if !denied[group] {
			continue
		}
		if system, err := fileSystemOf(file); err != nil || system != procfs && system != sysfs {
			return "", err
		}
		path, err := os.Readlink(descriptorPath(file))
		if err != nil {
			return "", err
		}
		if slices.Contains(kernelFiles[group], filepath.Base(strings.TrimSuffix(path, " (deleted)"))) {
			return group, nil
		}
	}
	return "", nil
}
