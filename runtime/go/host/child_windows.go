package host

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

const measuresMemory = false

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// killGroup kills at least the leader where taskkill is missing.
func killGroup(leader *os.Process) {
	exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
	leader.Kill()
}

// dismissGroup does nothing, because Windows has no signal that asks a process to end.
func dismissGroup(*os.Process, time.Duration) {}

func fatalSignal(*os.ProcessState) string { return "" }

func groupMemory(int) (int64, error) { return 0, errors.ErrUnsupported }
