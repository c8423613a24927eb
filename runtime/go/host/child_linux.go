package host

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// dieWithHost covers the moment before a child has its tether. The signal comes when the thread that
// started the child ends, and Go ends only a thread that a goroutine has left locked.
func dieWithHost(command *exec.Cmd) { command.SysProcAttr.Pdeathsig = syscall.SIGKILL }

// startWithoutEnvironment also gives the child a user namespace, from which not even root may look into
// the processes outside. Otherwise it could read the environment of the host, or of the host's parent.
func startWithoutEnvironment(command *exec.Cmd) error {
	same := func(id int) []syscall.SysProcIDMap {
		return []syscall.SysProcIDMap{{ContainerID: id, HostID: id, Size: 1}}
	}
	command.Env = []string{}
	command.SysProcAttr.Cloneflags = syscall.CLONE_NEWUSER
	command.SysProcAttr.UidMappings, command.SysProcAttr.GidMappings = same(os.Geteuid()), same(os.Getegid())
	err := command.Start()
	if errors.Is(err, syscall.EPERM) || errors.Is(err, syscall.ENOSPC) {
		return errCannotHide
	}
	return err
}

// tether has the kernel kill a process group when this process ends, however it ends. It is a pipe that
// only we hold, each end of which is set to send the group SIGKILL when the other is closed.
type tether [2]int

func fcntl(fd, command, argument int) error {
	if _, _, errno := syscall.Syscall(syscall.SYS_FCNTL, uintptr(fd), uintptr(command), uintptr(argument)); errno != 0 {
		return errno
	}
	return nil
}

func tie(group int) (t tether, err error) {
	if err := syscall.Pipe2(t[:], syscall.O_CLOEXEC); err != nil {
		return t, err
	}
	for _, end := range t {
		err = errors.Join(err, fcntl(end, syscall.F_SETOWN, -group),
			fcntl(end, syscall.F_SETSIG, int(syscall.SIGKILL)), fcntl(end, syscall.F_SETFL, syscall.O_ASYNC))
	}
	if err != nil {
		t.untie()
	}
	return t, err
}

// untie lets the group live.
func (t tether) untie() {
	for _, end := range t {
		fcntl(end, syscall.F_SETFL, 0) // The end is open, and the flags are valid.
	}
	for _, end := range t {
		syscall.Close(end)
	}
}

// family is a child's process group, and the groups that its descendants have made, each on a tether.
type family struct {
	leader int
	groups map[int]tether
	seen   time.Time
}

func newFamily(leader int) (*family, error) {
	t, err := tie(leader)
	if err != nil {
		return nil, err
	}
	return &family{leader, map[int]tether{leader: t}, time.Now()}, nil
}

// follow ties the groups that are new. Unless it is urgent, it looks only now and then.
func (f *family) follow(isUrgent bool) {
	const followEvery = 200 * time.Millisecond
	age := followEvery
	if isUrgent {
		age = 0
	}
	if time.Since(f.seen) < age {
		return
	}
	f.seen = time.Now()
	table := processes(age / 2)
	f.untie(isGone)
	for pid, p := range table {
		if _, isTied := f.groups[pid]; p.group == pid && !isTied && f.hasAncestorOf(p, table) {
			if t, err := tie(pid); err == nil { // It may have ended, and is tried again if it has not.
				f.groups[pid] = t
			}
		}
	}
}

func (f *family) hasAncestorOf(p process, table map[int]process) bool {
	// The table is not read in one instant, so its parents could form a cycle.
	for range len(table) {
		if p = table[p.parent]; p.group == 0 {
			break
		} else if _, isTied := f.groups[p.group]; isTied {
			return true
		}
	}
	return false
}

func isGone(group int) bool { return errors.Is(syscall.Kill(-group, 0), syscall.ESRCH) }

func (f *family) untie(chosen func(group int) bool) {
	for group, t := range f.groups {
		if chosen(group) {
			t.untie()
			delete(f.groups, group)
		}
	}
}

func (f *family) kill() {
	f.untie(isGone)
	for group := range f.groups {
		syscall.Kill(-group, syscall.SIGKILL)
	}
}

// leave lets go of the daemons of a child that has ended, and keeps only its own group.
func (f *family) leave() { f.untie(func(group int) bool { return group != f.leader }) }

func (f *family) isAlive() bool {
	f.untie(isGone)
	return len(f.groups) > 0
}

func (f *family) release() { f.untie(func(int) bool { return true }) }

// process is a line of /proc. resident is in KiB.
type process struct {
	parent, group int
	resident      int64
}

// census is the last reading of /proc, which all children share.
var census struct {
	sync.Mutex
	taken time.Time
	table map[int]process
}

// processes gives every process by its id, as they were at most so long ago.
func processes(age time.Duration) map[int]process {
	oldest := time.Now().Add(-age)
	census.Lock()
	defer census.Unlock()
	if census.taken.After(oldest) {
		return census.table
	}
	census.taken, census.table = time.Now(), map[int]process{}
	// These are offsets among the columns that follow the command's name.
	const parentColumn, groupColumn, residentColumn = 1, 2, 21
	paths, _ := filepath.Glob("/proc/[0-9]*") // The pattern is well formed.
	for _, path := range paths {
		stat, _ := os.ReadFile(path + "/stat") // A process that has just ended has no columns.
		if columns := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(columns) > residentColumn {
			resident := int64(numeral(columns[residentColumn])) * int64(os.Getpagesize()>>10)
			census.table[numeral(filepath.Base(path))] = process{numeral(columns[parentColumn]), numeral(columns[groupColumn]), resident}
		}
	}
	return census.table
}

func numeral(digits string) int {
	n, _ := strconv.Atoi(digits) // The kernel wrote them.
	return n
}

// groupMemory is the resident memory of a process group, in KiB.
func groupMemory(group int) (total int64, err error) {
	table := processes(watchEvery / 2)
	if len(table) == 0 {
		return 0, errors.New("cannot measure memory without /proc")
	}
	for _, p := range table {
		if p.group == group {
			total += p.resident
		}
	}
	return total, nil
}
