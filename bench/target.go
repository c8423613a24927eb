//go:build unix

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flang/base/source"
	"flang/internal/toolchain"
)

// ampleSteps is a limit that no benchmark reaches. Steps are still counted, as they are by default.
const ampleSteps = "1000000000000000"

// runnerOf builds a program, and gives the command that starts its runner.
func (b bench) runnerOf(file, out string) ([]string, error) {
	if b.Target == "go" {
		_, err := measure("", b.Flang, "build", file, "-o", out)
		return []string{out}, err
	}
	// A child's peak memory counts its parent's, so the compiler runs in a process of its own.
	if _, err := measure("", b.Flang, "emit", file, "--target", b.Target, "--out", out); err != nil {
		return nil, err
	}
	var project []source.File
	err := fs.WalkDir(os.DirFS(out), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(out, name))
		project = append(project, source.File{Path: name, Text: string(text)})
		return err
	})
	if err := errors.Join(err, os.Setenv("FLANG_OPTIMISE", "1")); err != nil {
		return nil, err
	}
	command, err := toolchain.Named(b.Target).Command(project)
	if err != nil {
		return nil, err
	}
	return slices.Concat([]string{"env", "-C", cmp.Or(command.Dir, ".")}, command.Env, command.Args), nil
}

// program gives the job that calls a function of one number, n, and must get the number want.
type program func(function, n, want string) job

func (b bench) build(source, scratch string) (program, error) {
	out := filepath.Join(scratch, strings.TrimSuffix(filepath.Base(source), ".flang"))
	command, err := b.runnerOf(source, out)
	return func(function, n, want string) job {
		request := fmt.Sprintf(`{"fn":%q,"args":[{"n":%q}],"steps":%q}`+"\n", function, n, ampleSteps)
		return job{command, request, fmt.Sprintf(`{"ok":true,"value":{"n":%q}}`, want)}
	}, err
}

// onVM compiles the source anew in every job.
func (b bench) onVM(source string) program {
	return func(function, n, want string) job {
		arguments := fmt.Sprintf(`{"n":%s}`, n)
		command := []string{b.Flang, "run", source, "--function", function, "--args", arguments, "--max-steps", ampleSteps}
		return job{command: command, want: want}
	}
}
