//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"strconv"
	"strings"

	"flang/internal/cli"
)

// The Go functions under which all compiling and all proving happen.
const (
	compilerRoot = "flang/internal/cli.Run"
	proverRoot   = "flang/stage1/internal.prove_Analyse"
)

// proverShare says how much of a self-compile goes on proving. No command proves alone, so it
// profiles the checkout's own compiler in this process. The background collector counts for neither.
func (bench) proverShare(scratch string) error {
	profile := filepath.Join(scratch, "self.pprof")
	if err := profileSelfCompile(profile, filepath.Join(scratch, "profiled")); err != nil {
		return err
	}
	table, err := measure("", "go", "tool", "pprof", "-top", "-cum", "-unit=ms", "-nodefraction=0", profile)
	if err != nil {
		return err
	}
	compiling, err := secondsUnder(table.output, compilerRoot)
	if err != nil {
		return err
	}
	proving, err := secondsUnder(table.output, proverRoot)
	if err != nil {
		return err
	}
	fmt.Printf("proving: %.2f of %.2f CPU seconds in a self-compile without gofmt, %.0f%%\n\n",
		proving/float64(rounds), compiling/float64(rounds), 100*proving/compiling)
	return nil
}

func profileSelfCompile(profile, out string) error {
	file, err := os.Create(profile)
	if err != nil {
		return err
	}
	defer file.Close()
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // As the flang command does.
	// What a parallel map does on other goroutines would lie under neither root.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if err := pprof.StartCPUProfile(file); err != nil {
		return err
	}
	defer pprof.StopCPUProfile()
	args := []string{"emit", compilerEntry, "--target", "go", "--no-format", "--out", out}
	for range rounds {
		var complaints strings.Builder
		if code := cli.Run(args, strings.NewReader(""), io.Discard, &complaints); code != 0 {
			return fmt.Errorf("self-compile: exit status %d\n%.2000s", code, &complaints)
		}
	}
	return nil
}

// secondsUnder reads a function's cumulative time from pprof's table, whose columns are
// flat, flat%, sum%, cum, cum% and the name.
func secondsUnder(table, function string) (float64, error) {
	for line := range strings.Lines(table) {
		if cells := strings.Fields(line); len(cells) >= 6 && cells[5] == function {
			milliseconds, err := strconv.ParseFloat(strings.TrimSuffix(cells[3], "ms"), 64)
			return milliseconds / 1000, err
		}
	}
	return 0, fmt.Errorf("the profile has no samples in %s", function)
}
