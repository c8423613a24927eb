package tests

import (
	"os"
	"path/filepath"
	"strings"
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

func TestJavaScriptPackagesAvoidNodesModules(t *testing.T) {
	t.Parallel()
	file := saveProgram(t, "module «Events»\ntotal function «One» returns number\n  1\n")
	root := t.TempDir()
	flang(t, 0, "emit", file, "--target", "js", "--out", root)
	if manifest := read(t, filepath.Join(root, "package.json")); !strings.Contains(manifest, `"events-lib"`) {
		t.Error(manifest)
	}
}
