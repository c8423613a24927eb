package tests

import (
	"os"
	"path/filepath"
	"testing"

	"flang/internal/toolchain"
)

const scriptsProgram = "tests/testdata/scripts.flang"

func TestEmittedJavaScriptAPI(t *testing.T) {
	t.Parallel()
	needs(t, toolchain.JavaScript.Missing())
	root := t.TempDir()
	must(t, os.CopyFS(root, os.DirFS("tests/testdata/js-user")))
	flang(t, 0, "emit", scriptsProgram, "--target", "js", "--out", filepath.Join(root, "library"))
	tool(t, root, "node", "user.mjs")
}
