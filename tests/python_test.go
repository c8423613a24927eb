package tests

import (
	"os"
	"testing"

	"flang/internal/toolchain"
)

func TestEmittedPythonAPI(t *testing.T) {
	t.Parallel()
	needs(t, toolchain.Python.Missing())
	root := t.TempDir()
	must(t, os.CopyFS(root, os.DirFS("tests/testdata/python-user")))
	flang(t, 0, "emit", scriptsProgram, "--target", "python", "--out", root)
	tool(t, root, "python3", "-W", "error", "user.py")
}
