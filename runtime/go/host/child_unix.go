//go:build unix

package host

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const measuresMemory = true

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// killGroup also kills a leader that has moved to another group. What is gone needs no killing.
func killGroup(leader *os.Process) {
	syscall.Kill(-leader.Pid, syscall.SIGKILL)
	leader.Kill()
}

// dismissGroup asks a group to end, and waits until it has or the time is up.
func dismissGroup(leader *os.Process, grace time.Duration) {
	if grace == 0 {
		return
	}
	syscall.Kill(-leader.Pid, syscall.SIGTERM)
	for end := time.Now().Add(grace); time.Now().Before(end) && syscall.Kill(-leader.Pid, 0) == nil; {
		time.Sleep(watchEvery)
	}
}

var signalNames = map[syscall.Signal]string{
	syscall.SIGABRT: "ABRT", syscall.SIGALRM: "ALRM", syscall.SIGBUS: "BUS", syscall.SIGFPE: "FPE",
	syscall.SIGHUP: "HUP", syscall.SIGILL: "ILL", syscall.SIGINT: "INT", syscall.SIGKILL: "KILL",
	syscall.SIGPIPE: "PIPE", syscall.SIGQUIT: "QUIT", syscall.SIGSEGV: "SEGV", syscall.SIGSYS: "SYS",
	syscall.SIGTERM: "TERM", syscall.SIGTRAP: "TRAP", syscall.SIGUSR1: "USR1", syscall.SIGUSR2: "USR2",
	syscall.SIGXCPU: "XCPU", syscall.SIGXFSZ: "XFSZ",
}

// fatalSignal is empty for a process that exited by itself.
func fatalSignal(state *os.ProcessState) string {
	status := state.Sys().(syscall.WaitStatus)
	if !status.Signaled() {
		return ""
	}
	return "SIG" + cmp.Or(signalNames[status.Signal()], strconv.Itoa(int(status.Signal())))
}

// groupMemory is the resident memory of a process group, in KiB.
func groupMemory(group int) (total int64, err error) {
	if runtime.GOOS == "linux" {
		return groupMemoryFromProc(strconv.Itoa(group))
	}
	table, err := exec.Command("ps", "-A", "-o", "pgid=", "-o", "rss=").Output()
	if err != nil {
		return 0, fmt.Errorf("cannot measure memory with ps: %w", err)
	}
	for line := range strings.Lines(string(table)) {
		var owner, size int64
		if _, err := fmt.Sscan(line, &owner, &size); err == nil && owner == int64(group) {
			total += size
		}
	}
	return total, nil
}

func groupMemoryFromProc(group string) (total int64, err error) {
	// These are offsets among the columns that follow the command's name.
	const groupColumn, residentColumn = 2, 21
	paths, _ := filepath.Glob("/proc/[0-9]*/stat") // The pattern is well formed.
	if len(paths) == 0 {
		return 0, fmt.Errorf("cannot measure memory without /proc")
	}
	for _, path := range paths {
		stat, _ := os.ReadFile(path) // A process that has just ended has no columns.
		columns := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(columns) > residentColumn && columns[groupColumn] == group {
			pages, err := strconv.ParseInt(columns[residentColumn], 10, 64)
			if err != nil {
				return 0, err
			}
			total += pages * int64(os.Getpagesize()>>10)
		}
	}
	return total, nil
}
