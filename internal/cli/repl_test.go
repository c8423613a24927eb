package cli

import (
	"os"
	"strings"
	"testing"

	"flang/base/runner"
	"flang/base/source"
	"flang/stage1"
)

func TestAnInterruptKeepsTheSession(t *testing.T) {
	disk, err := source.NewDisk()
	if err != nil {
		t.Fatal(err)
	}
	var printed strings.Builder
	s := session{
		host: &host{stdout: &printed, stderr: &printed, disk: disk}, input: stage1.Input{Disk: disk},
		limits: runner.DefaultLimits(), interrupts: make(chan os.Signal, 1),
	}
	s.conclude(s.take("function «Down» accepts n: number returns number\n" +
		"  if n equals 0 then 7 else «Down» of (n minus 1)\n"))
	s.interrupts <- os.Interrupt
	s.conclude(s.take("«Down» of -1\n"))
	s.conclude(s.take("«Down» of 3\n"))
	if got := printed.String(); got != "flang: interrupted\n7\n" {
		t.Errorf("got %q", got)
	}
}
