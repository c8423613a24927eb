package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The projects share one module, so that the toolchain starts once for all of them.
func TestEmittedGoPassesGofmtAndVet(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	for i, entry := range audited(t) {
		if entry == "self/compiler.flang" { // Its Go is the snapshot, which is vetted with the rest of ours.
			continue
		}
		ways := [][]string{{}, {"--keep-all", "--no-cli"}}
		if *onlyTargets == "" { // The programs take turns, and two in three are optimised.
			ways = [][]string{ways[i%3/2]}
		}
		for _, flags := range ways {
			name := fmt.Sprintf("%d-%d-%s", i, len(flags), strings.Map(keepASCII, filepath.Base(entry)))
			folder := filepath.Join(root, name)
			flang(t, 0, append([]string{"emit", entry, "--target", "go", "--out", folder, "--module", "all/" + name}, flags...)...)
			if err := os.Rename(filepath.Join(folder, "go.mod"), filepath.Join(root, "go.mod")); err != nil {
				t.Fatal(err)
			}
		}
	}
	tool(t, root, "go", "mod", "edit", "-module", "all")
	if unformatted := tool(t, root, "gofmt", "-l", "."); unformatted != "" {
		t.Errorf("gofmt would change:\n%s", unformatted)
	}
	tool(t, root, "go", "vet", "./...")
}

// Two copies of one library link into one program, whose tests use the typed API and the runner.
func TestEmittedAPIAndRunner(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	for _, name := range []string{"one", "two"} {
		flang(t, 0, "emit", conformance+"values/back-end-stress.flang", "--target", "go",
			"--out", filepath.Join(root, name), "--package", name, "--module", "example.test/"+name)
	}
	if err := os.CopyFS(filepath.Join(root, "user"), os.DirFS("tests/testdata/go-user")); err != nil {
		t.Fatal(err)
	}
	tool(t, filepath.Join(root, "user"), "go", "test", ".")
}

func keepASCII(r rune) rune {
	if r > 'z' || r == '.' {
		return -1
	}
	return r
}
