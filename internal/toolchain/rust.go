package toolchain

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"flang/base/source"
)

// Rust builds a native binary with rustc alone, against a runtime that is compiled once.
var Rust = Toolchain{
	Name:       "rust",
	tools:      []string{"rustc"},
	install:    "install Rust 1.82 or later from https://rustup.rs/",
	versions:   [][]string{{"rustc", "-vV"}},
	build:      buildRust,
	start:      func(folder string) *exec.Cmd { return exec.Command(filepath.Join(folder, "runner.exe")) },
	overflow:   "stack overflow",
	exhaustion: "memory allocation of",
}

func buildRust(c cache, project []source.File, folder string) error {
	var program, runtime []source.File
	for _, file := range project {
		if strings.HasPrefix(file.Path, "runtime/src/") {
			runtime = append(runtime, file)
		} else {
			program = append(program, file)
		}
	}
	library, err := rustRuntime(c, runtime)
	if err != nil {
		return err
	}
	effort := []string{"-Copt-level=0", "-Cdebug-assertions=no"}
	if optimises() {
		effort = []string{"-Copt-level=3", "-Clto"}
	}
	return rustc(program, slices.Concat(effort, []string{
		"src/main.rs", "-Cstrip=symbols", "--extern", "rt=" + library, "-o", filepath.Join(folder, "runner.exe"),
	}))
}

// rustRuntimeLock keeps concurrent builds from each compiling the runtime.
var rustRuntimeLock sync.Mutex

// rustRuntime gives the path of the compiled runtime.
func rustRuntime(c cache, files []source.File) (string, error) {
	rustRuntimeLock.Lock()
	defer rustRuntimeLock.Unlock()
	args := []string{"runtime/src/lib.rs", "--crate-type=rlib", "--crate-name=rt", "-Copt-level=3"}
	if !optimises() {
		args = append(args, "--cfg=prebuilt")
	}
	folder, err := c.folder("rust-runtime", files, func(files []source.File, folder string) error {
		return rustc(files, append(args, "--out-dir", folder))
	})
	return filepath.Join(folder, "librt.rlib"), err
}

// rustc compiles the files in a folder that is then removed.
func rustc(files []source.File, args []string) error {
	folder, err := os.MkdirTemp("", "flang-build-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := Write(folder, files); err != nil {
		return err
	}
	return run(folder, nil, "rustc", append(args, "--edition=2021", "-Dwarnings", "-Ccodegen-units=1")...)
}
