//go:build unix

// Bench measures how fast the compiler compiles itself, and how the code it emits compares with
// hand-written Go. It runs in the root of the checkout, and wants an idle machine.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

// rounds is how often each command is timed; the median is reported.
const rounds = 3

const compilerEntry = "self/compiler.flang"

type bench struct {
	Flang string   `default:"bin/flang" placeholder:"BIN" help:"The compiler to measure."`
	Only  []string `arg:"" optional:"" help:"What to measure: self, prover, vm, scale, processes, or names of kernels (default: all)."`
}

func main() {
	var b bench
	context := kong.Parse(&b, kong.Name("bench"))
	context.FatalIfErrorf(b.run())
}

func (b bench) run() error {
	scratch, err := os.MkdirTemp("", "flang-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if b.wants("self") {
		if err := b.selfCompile(scratch); err != nil {
			return err
		}
	}
	if b.wants("prover") {
		if err := proverShare(scratch); err != nil {
			return err
		}
	}
	if b.wants("vm") {
		if err := b.vm(); err != nil {
			return err
		}
	}
	if b.wants("scale") {
		if err := b.scale(scratch); err != nil {
			return err
		}
	}
	if b.wants("processes") {
		if err := b.processes(scratch); err != nil {
			return err
		}
	}
	return b.kernels(scratch)
}

func (b bench) wants(name string) bool { return len(b.Only) == 0 || slices.Contains(b.Only, name) }

func (b bench) selfCompile(scratch string) error {
	lines, err := b.compilerLines()
	if err != nil {
		return err
	}
	var runs []measurement
	for range rounds {
		run, err := measure("", b.Flang, "emit", compilerEntry, "--target", "go", "--out", scratch+"/self", "--no-cli")
		if err != nil {
			return err
		}
		runs = append(runs, run)
	}
	run := median(runs)
	fmt.Printf("self-compile (check, prove, emit, gofmt): %d lines in %.2f s, %.0f lines/s, peak %.0f MiB\n\n",
		lines, run.seconds, float64(lines)/run.seconds, run.megabytes)
	return nil
}

// compilerLines counts the files that the entry reaches, as the ledger lists them.
func (b bench) compilerLines() (int, error) {
	run, err := measure("", b.Flang, "check", "--proof", "ledger", "--json", "--imports", compilerEntry)
	if err != nil {
		return 0, err
	}
	var ledger struct{ Modules []struct{ File string } }
	if err := json.Unmarshal([]byte(run.output), &ledger); err != nil {
		return 0, err
	}
	lines := 0
	for _, module := range ledger.Modules {
		text, err := os.ReadFile(module.File)
		if err != nil {
			return 0, err
		}
		lines += bytes.Count(text, []byte("\n"))
	}
	return lines, nil
}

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
