package main

import (
	"bytes"
	"crypto/rand"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

const copier = `
type «Stage» is number

plan «Copy»
  state «Stage»
  starts with «Begin»
  handles «Step»

total function «Begin» returns «Stage»
  0

total function «Step» accepts next: «Stage», response: «Response» returns «Continuation»
  match response
    case «Nothing yet» then variant «Do» {order = variant «Read bytes from file» {path = "original"}, next}
    case «Bytes» {bytes} then variant «Do» {order = variant «Write bytes to file» {path = "copy", bytes}, next}
    case any then variant «Done» {value = response}
`

func TestBytesTakeLittleMemory(t *testing.T) {
	const size, mostForEach = 16 << 20, 20
	t.Chdir(t.TempDir())
	peak := func(size int) int64 {
		data := make([]byte, size)
		rand.Read(data)
		for name, content := range map[string][]byte{"original": data, "copy.flang": []byte(copier)} {
			if err := os.WriteFile(name, content, 0o666); err != nil {
				t.Fatal(err)
			}
		}
		command := exec.Command("flang", "io", "copy.flang")
		command.Env = append(os.Environ(), "GOMEMLIMIT=1GiB")
		report, err := command.CombinedOutput()
		if copied, _ := os.ReadFile("copy"); err != nil || !bytes.Equal(copied, data) {
			t.Fatalf("%d bytes were not copied: %v\n%s", size, err, report)
		}
		return command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10
	}
	base := peak(1)
	if each := float64(peak(size)-base) / size; each > mostForEach {
		t.Errorf("a byte takes %.1f bytes of memory", each)
	}
}
