package host

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestMain makes the test binary a host of its own, for the tests that need one to kill or to hide.
func TestMain(m *testing.M) {
	script, isHost := os.LookupEnv("FLANG_TEST_SCRIPT")
	if !isHost {
		os.Exit(m.Run())
	}
	h, err := New(World{Folder: ".", Denied: map[Permission]bool{Env: os.Getenv("FLANG_TEST_SECRET") != ""}})
	if err != nil {
		panic(err)
	}
	fmt.Println(answer(context.Background(), h, "Запустить процесс", shell(script)...))
	io.Copy(io.Discard, os.Stdin)
	h.Close()
}

// tiedGroups counts the pipes of a process that are set to send a signal, by their two ends.
func tiedGroups(pid int) (count int) {
	entries, _ := os.ReadDir(fmt.Sprint("/proc/", pid, "/fdinfo"))
	for _, entry := range entries {
		info, _ := os.ReadFile(fmt.Sprint("/proc/", pid, "/fdinfo/", entry.Name()))
		var position, flags int
		if fmt.Sscanf(string(info), "pos: %d\nflags: %o", &position, &flags); flags&syscall.O_ASYNC != 0 {
			count++
		}
	}
	return count / 2
}

// The descendants hold a pipe open, so it ends when the last of them does.
func TestDescendantsDieWithAKilledHost(t *testing.T) {
	for script, groups := range map[string]int{
		"echo up; exec sleep 600":                      1,
		"sh -c 'sleep 600 & echo up; wait'; true":      1,
		"timeout 600 sh -c 'echo up; sleep 600'; true": 2,
		"setsid sh -c 'echo up; sleep 600' & wait":     2,
		"sleep 600 & echo up":                          1,
	} {
		t.Run(script, func(t *testing.T) {
			folder := t.TempDir()
			must(t, syscall.Mkfifo(folder+"/alive", 0o666))
			host := exec.Command("/proc/self/exe")
			host.Dir, host.Env = folder, append(os.Environ(), "FLANG_TEST_SCRIPT=exec >alive 2>&1; "+script)
			_, err := host.StdinPipe()
			must(t, err, host.Start())
			defer host.Wait()
			defer host.Process.Kill()
			alive, err := os.Open(folder + "/alive")
			must(t, err, alive.SetDeadline(time.Now().Add(time.Minute)))
			defer alive.Close()
			_, err = bufio.NewReader(alive).ReadString('\n')
			must(t, err)
			for end := time.Now().Add(time.Minute); tiedGroups(host.Process.Pid) < groups && time.Now().Before(end); {
				time.Sleep(watchEvery)
			}
			must(t, host.Process.Kill())
			if _, err := io.ReadAll(alive); err != nil {
				t.Errorf("a descendant lives on: %v", err)
			}
		})
	}
}

func TestWhatAChildLeftRunningOutlivesAClosedHost(t *testing.T) {
	folder := t.TempDir()
	must(t, syscall.Mkfifo(folder+"/ask", 0o666), syscall.Mkfifo(folder+"/reply", 0o666))
	host := exec.Command("/proc/self/exe")
	host.Dir, host.Env = folder, append(os.Environ(), "FLANG_TEST_SCRIPT=(cat ask >reply) >/dev/null 2>&1 &")
	must(t, host.Run())
	_, expect := open(t, World{Folder: folder, Timeout: time.Minute})
	go os.WriteFile(folder+"/ask", []byte("still here"), 0)
	expect("still here", "Прочитать файл", "путь", "reply")
}

func TestChildCannotLearnADeniedEnvironment(t *testing.T) {
	host := exec.Command("/proc/self/exe")
	host.Env = []string{"PATH=" + os.Getenv("PATH"), "FLANG_TEST_SECRET=hidden", "FLANG_TEST_SCRIPT=env; cat /proc/$PPID/environ; echo ran"}
	said, err := host.Output()
	must(t, err)
	hasRun, isRefused := strings.Contains(string(said), `ran\n`), strings.Contains(string(said), "FLANG_IO_DENIED")
	if strings.Contains(string(said), "hidden") || hasRun == isRefused {
		t.Errorf("got %s", said)
	}
}
