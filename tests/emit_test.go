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
		for _, flags := range [][]string{{}, {"--keep-all", "--no-cli"}} {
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

func keepASCII(r rune) rune {
	if r > 'z' || r == '.' {
		return -1
	}
	return r
}
