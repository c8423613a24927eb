//go:build unix

package host

import (
	"cmp"
	"os"
	"strconv"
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
