package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"flang/internal/toolchain"
)

// Two emitted crates link into one program, whose tests use the typed API and the runtime.
func TestRustAPI(t *testing.T) {
	t.Parallel()
	needs(t, toolchain.Rust.Missing())
	_, missing := exec.LookPath("cargo")
	needs(t, missing)
	root := t.TempDir()
	for name, file := range map[string]string{
		"stress":  conformance + "values/back-end-stress.flang",
		"hostile": "tests/testdata/rust-names.flang",
	} {
		flang(t, 0, "emit", file, "--target", "rust", "--out", filepath.Join(root, name), "--package", name)
	}
	must(t, os.CopyFS(filepath.Join(root, "user"), os.DirFS("tests/testdata/rust-user")))
	strict := []string{"--offline", "--config", `build.rustflags=["-Dwarnings"]`}
	tool(t, filepath.Join(root, "user"), "cargo", append(strict, "test")...)
	tool(t, filepath.Join(root, "hostile"), "cargo", append(strict, "check")...)
}
