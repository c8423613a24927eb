package toolchain

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"flang/base/source"
)

// C builds a native binary, against a runtime that is compiled once.
var C = Toolchain{
	Name:       "c",
	tools:      []string{"cc"},
	install:    "install a C99 compiler, such as gcc or clang",
	versions:   [][]string{{"cc", "--version"}},
	build:      buildC,
	start:      func(folder string) *exec.Cmd { return exec.Command(filepath.Join(folder, "runner.exe")) },
	exhaustion: "out of memory",
}

func buildC(c cache, project []source.File, folder string) error {
	var shared []source.File
	var own []string
	for _, file := range project {
		if strings.HasPrefix(file.Path, "flang/") {
			shared = append(shared, file)
		} else if path.Ext(file.Path) == ".c" {
			own = append(own, file.Path)
		}
	}
	compiled, err := c.folder("c-runtime", shared, buildCRuntime)
	if err != nil {
		return err
	}
	sources, err := os.MkdirTemp("", "flang-build-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(sources)
	if err := Write(sources, project); err != nil {
		return err
	}
	effort := "-O0"
	if optimises() {
		effort = "-O3"
	}
	output := []string{effort, "-o", filepath.Join(folder, "runner.exe")}
	return cc(sources, slices.Concat(output, own, []string{filepath.Join(compiled, "runtime.o"), "-lm", "-pthread"}))
}

func buildCRuntime(files []source.File, folder string) error {
	if err := Write(folder, files); err != nil {
		return err
	}
	args := []string{"-O2", "-r", "-nostdlib", "-o", "runtime.o"}
	for _, file := range files {
		if path.Ext(file.Path) == ".c" {
			args = append(args, file.Path)
		}
	}
	return cc(folder, args)
}

func cc(folder string, args []string) error {
	strict := []string{"-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-ffp-contract=off", "-pipe"}
	return run(folder, nil, "cc", append(strict, args...)...)
}
