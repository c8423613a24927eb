//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// rounds is how often each command is timed, by --rounds; the median is reported.
var rounds int

type measurement struct {
	output                  string
	seconds, cpu, megabytes float64
}

func measure(input, name string, args ...string) (measurement, error) {
	return measureExit(0, input, name, args...)
}

// measureExit runs a command that must end with the given exit code.
func measureExit(code int, input, name string, args ...string) (measurement, error) {
	var complaints strings.Builder
	command := exec.Command(name, args...)
	command.Stdin, command.Stderr = strings.NewReader(input), &complaints
	start := time.Now()
	output, err := command.Output()
	if command.ProcessState.ExitCode() != code {
		return measurement{}, fmt.Errorf("%s: want exit status %d, got %v\n%.2000s", command, code, err, &complaints)
	}
	seconds := time.Since(start).Seconds()
	peak := float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // It counts bytes, where the others count kilobytes.
		peak /= 1024
	}
	cpu := command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	return measurement{strings.TrimSpace(string(output)), seconds, cpu.Seconds(), peak}, nil
}

func median(runs []measurement) measurement {
	slices.SortFunc(runs, func(a, b measurement) int { return cmp.Compare(a.seconds, b.seconds) })
	return runs[len(runs)/2]
}

// job is a command line, its standard input, and what it must print, if that is known.
type job struct {
	command     []string
	input, want string
}

func (j job) measure() (measurement, error) {
	run, err := measure(j.input, j.command[0], j.command[1:]...)
	if err == nil && j.want != "" && run.output != j.want {
		err = fmt.Errorf("%s: want %s, got %.300s", strings.Join(j.command, " "), j.want, run.output)
	}
	return run, err
}

// race alternates two jobs, so that a change in the machine's load falls on both, and gives their medians.
func race(first, second job) (a, b measurement, err error) {
	var firstRuns, secondRuns []measurement
	for range rounds {
		if a, err = first.measure(); err != nil {
			return a, b, err
		}
		if b, err = second.measure(); err != nil {
			return a, b, err
		}
		firstRuns, secondRuns = append(firstRuns, a), append(secondRuns, b)
	}
	return median(firstRuns), median(secondRuns), nil
}
