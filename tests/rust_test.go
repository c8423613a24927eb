package tests

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"flang/internal/toolchain"
)

// tooDeepForRustc has a sum that overflows rustc's stack if it is one expression, a list whose making
// takes a huge frame, and types that nest past rustc's default recursion limit.
func tooDeepForRustc() string {
	text := "\ntotal function «Long sum» accepts x: number returns number\n  x" + strings.Repeat(" plus x", 4999) + "\n"
	text += "\ntotal function «Long list» returns list string\n  [" + strings.Repeat(`"a", `, 11999) + "\"a\"]\n"
	text += "\nrecord «Level 0»\n  inner: number\n"
	for level := range 40 {
		text += fmt.Sprintf("\nrecord «Level %d»\n  inner: list «Level %d»\n", level+1, level)
	}
	return text + "\ntotal function «Top» returns «Level 40»\n  record «Level 40» {inner = []}\n"
}

// Two emitted crates link into one program, whose tests use the typed API and the runtime.
func TestRustAPI(t *testing.T) {
	t.Parallel()
	needs(t, toolchain.Rust.Missing())
	_, missing := exec.LookPath("cargo")
	needs(t, missing)
	root := t.TempDir()
	hostile := filepath.Join(root, "hostile.flang")
	names, err := os.ReadFile("tests/testdata/rust-names.flang")
	must(t, err)
	must(t, os.WriteFile(hostile, append(names, tooDeepForRustc()...), 0o644))
	for name, file := range map[string]string{
		"stress":  conformance + "values/back-end-stress.flang",
		"Hostile": hostile,
	} {
		flang(t, 0, "emit", file, "--target", "rust", "--out", filepath.Join(root, name), "--package", name)
	}
	must(t, os.CopyFS(filepath.Join(root, "user"), os.DirFS("tests/testdata/rust-user")))
	strict := []string{"--offline", "--config", `build.rustflags=["-Dwarnings"]`}
	tool(t, filepath.Join(root, "user"), "cargo", append(strict, "test")...)
	tool(t, filepath.Join(root, "Hostile"), "cargo", append(strict, "check")...)
}
