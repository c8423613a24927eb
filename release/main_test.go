package main

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A real build takes a minute for each platform, so a script stands in for the binary.
func script(system, architecture, path string) error {
	return os.WriteFile(path, []byte("#!/bin/sh\necho "+system+" "+architecture+"\n"), 0o755)
}

func TestArchivesUnpackAndMatchTheirSums(t *testing.T) {
	t.Chdir("..")
	folder := t.TempDir()
	if err := release(folder, []string{"darwin/arm64", "windows/amd64"}, script); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	sums := ""
	for _, name := range []string{"flang-darwin-arm64.tar.gz", "flang-windows-amd64.zip"} {
		sums += fmt.Sprintf("%x  %s\n", sha256.Sum256(must(os.ReadFile(name))), name)
	}
	if got := string(must(os.ReadFile("SHA256SUMS"))); got != sums {
		t.Errorf("the sums are\n%swant\n%s", got, sums)
	}
	must(exec.Command("tar", "-xzf", "flang-darwin-arm64.tar.gz").Output())
	said := must(exec.Command(filepath.Join(folder, "flang-darwin-arm64/flang")).Output())
	if string(said) != "darwin arm64\n" {
		t.Errorf("the unpacked binary says %q", said)
	}
	zipped := must(zip.OpenReader("flang-windows-amd64.zip"))
	defer zipped.Close()
	for _, name := range []string{"flang.exe", "README.md", "LICENSE", "docs/commands.md", "editors/flang.tmLanguage.json"} {
		if _, err := fs.Stat(zipped, "flang-windows-amd64/"+name); err != nil {
			t.Error(err)
		}
	}
	linked := string(must(fs.ReadFile(zipped, "flang-windows-amd64/NOTICES")))
	for part, want := range map[string]bool{
		"==== Go: LICENSE\n\nCopyright 2009 The Go Authors": true, "==== github.com/jackc/pgx/v5 v": true,
		": NOTICE\n\nPrometheus": true, "pgregory.net/rapid": false,
	} {
		if strings.Contains(linked, part) != want {
			t.Errorf("the notices have %q: %v, want %v", part, !want, want)
		}
	}
}

func TestAFailedReleaseHasNoSums(t *testing.T) {
	t.Chdir("..")
	folder := t.TempDir()
	if err := release(folder, []string{"linux/amd64", "linux"}, script); err == nil {
		t.Error("a platform without an architecture was accepted")
	}
	if _, err := os.Stat(filepath.Join(folder, "SHA256SUMS")); err == nil {
		t.Error("sums were written")
	}
}
