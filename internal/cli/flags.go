package cli

import (
	"errors"
	"os"

	"flang/base/runner"
	"flang/internal/toolchain"
	"flang/internal/vm"
	"flang/stage1"
)

// sourceFlags say how to read sources, for every command.
type sourceFlags struct {
	IndexBase *int `enum:"0,1" placeholder:"0|1" help:"The position of a list's first item (default: 1)."`

	AuditGuards bool `help:"Keep the checks that were proved needless; one that fails is FLANG_UNSOUND."`

	Uncovered *string `enum:"warn,error" placeholder:"warn|error" help:"The severity of every process failure that no supervisor covers (default: by its kind)."`
}

// programs takes files and folders.
func (f sourceFlags) programs(h *host, paths []string, fast bool) (stage1.Input, error) {
	entries, err := h.disk.Entries(paths)
	if err != nil {
		return stage1.Input{}, usage("%v", err)
	}
	input := f.input(h)
	input.Entries, input.Fast = entries, fast
	return input, refuseLocks(entries)
}

// input has no entries yet.
func (f sourceFlags) input(h *host) stage1.Input {
	input := stage1.Input{Disk: h.disk, IndexBase: f.IndexBase, Audit: f.AuditGuards}
	if f.Uncovered != nil {
		input.Uncovered = *f.Uncovered
	}
	return input
}

// program takes one file.
func (f sourceFlags) program(h *host, path string, fast bool) (stage1.Input, error) {
	if isFolder(path) {
		return stage1.Input{}, usage("%s is a folder; name the program's entry file", path)
	}
	return f.programs(h, []string{path}, fast)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

type limitFlags struct {
	MaxSteps limit `default:"${steps}" placeholder:"N" help:"Steps allowed to one call (default: ${default})."`
	MaxDepth limit `default:"${depth}" placeholder:"N" help:"Nested calls allowed (default: ${depth})."`
}

// callLimitFlags are for calls that flang makes itself, which may take longer than emitted code's.
type callLimitFlags struct {
	limitFlags `set:"steps=40000000"`
}

func (f limitFlags) limits() runner.Limits {
	return runner.Limits{Steps: int64(f.MaxSteps), Depth: int64(f.MaxDepth)}
}

// limit is a count that a flang number holds exactly.
type limit int64

func (l limit) Validate() error {
	if l < 1 || l >= 1<<53 {
		return errors.New("must be from 1 to 9007199254740991")
	}
	return nil
}

type targetFlags struct {
	Target string `enum:"vm,${targets}" default:"vm" help:"What executes the program: ${enum}."`
}

func target(name string) runner.Target {
	if name == "vm" {
		return vm.Target{}
	}
	return toolchain.Named(name)
}
