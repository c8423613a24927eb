package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fatih/color"

	"flang/base/source"
	"flang/internal/toolchain"
)

func colour(t *testing.T, on bool) {
	was := color.NoColor
	color.NoColor = !on
	t.Cleanup(func() { color.NoColor = was })
}

func TestVerify(t *testing.T) {
	colour(t, false)
	file := func(path, lines string) source.File {
		return source.File{Path: path, Text: strings.ReplaceAll(lines, " ", "\n") + "\n"}
	}
	sound := []source.File{file("a.go", "1 2 3 4 5 6 7 8 9 10 11 12"), file("b.go", "b")}
	edited := []source.File{file("a.go", "one 2 3 4 5 6 7 8 9 10 11 12 13"), sound[1]}
	for _, c := range []struct {
		name             string
		second, snapshot []source.File
		printed, err     string
	}{
		{"equal", sound, []source.File{sound[1], sound[0]}, "stage1 == stage2: identical", ""},
		{"stages differ", edited, sound, "--- stage1/a.go\n+++ stage2/a.go\n" +
			"@@ -1,4 +1,4 @@\n-1\n+one\n 2\n 3\n 4\n@@ -10,3 +10,4 @@\n 10\n 11\n 12\n+13\n", "does not reproduce itself"},
		{"snapshot edited", sound, edited, "-one\n+1\n", "stale"},
		{"snapshot lacks a file", sound, sound[:1], "--- /dev/null\n+++ stage1/b.go\n@@ -0,0 +1,1 @@\n+b\n", "stale"},
		{"snapshot has an extra empty file", sound, append([]source.File{{Path: "c.go"}}, sound...), "+++ /dev/null", "stale"},
		{"long diff", []source.File{file("a.go", strings.Repeat("x ", 500))}, sound, "files that differ: 2", "reproduce"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var out strings.Builder
			err := verify(&out, output{"stage1", sound}, output{"stage2", c.second}, output{"snapshot", c.snapshot})
			if (err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) {
				t.Errorf("got the error %v, want %q", err, c.err)
			}
			if !strings.Contains(out.String(), c.printed) || strings.Contains(out.String(), "identical") != (err == nil) {
				t.Errorf("printed:\n%s\nwant:\n%s", &out, c.printed)
			}
		})
	}
}

func TestDiffIsColoured(t *testing.T) {
	colour(t, true)
	t.Setenv("NO_COLOR", "")
	var out strings.Builder
	showDifference(&out, output{"a", []source.File{{Path: "f", Text: "old\n"}}}, output{"b", []source.File{{Path: "f", Text: "new\n"}}})
	if !strings.Contains(out.String(), "\x1b[31m-old") || !strings.Contains(out.String(), "\x1b[32m+new") {
		t.Errorf("printed %q", out.String())
	}
}

func TestStaleSnapshotFailsTheWholeBootstrap(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the compiler twice")
	}
	colour(t, false)
	t.Chdir("..")
	files, err := readFolder(snapshotFolder)
	if err != nil {
		t.Fatal(err)
	}
	files[0].Text += "// edited by hand\n"
	b := bootstrap{Snapshot: t.TempDir(), Output: filepath.Join(t.TempDir(), "flang")}
	if err := toolchain.Write(b.Snapshot, files); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := b.run(&out); err == nil || !strings.Contains(err.Error(), "is stale") {
		t.Errorf("got the error %v", err)
	}
	if !strings.Contains(out.String(), "\n-// edited by hand\n") || strings.Contains(out.String(), "identical") {
		t.Errorf("printed:\n%s", &out)
	}
	if _, err := os.Stat(b.Output); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a failed bootstrap left a compiler: %v", err)
	}
}
