package toolchain

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"flang/internal/runner"
	"flang/internal/source"
)

// fragile is a runner that answers true, until it is asked for «Overflow».
var fragile = []source.File{
	{Path: "go.mod", Text: "module fragile\n\ngo 1.26\n"},
	{Path: "cmd/runner/main.go", Text: `package main

import ("bufio"; "os"; "runtime/debug"; "strings")

func forever() int { return forever() + 1 }

func main() {
	debug.SetMaxStack(1 << 20)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if strings.Contains(lines.Text(), "Overflow") {
			forever()
		}
		os.Stdout.WriteString("{\"ok\":true,\"value\":true}\n")
	}
}
`},
}

func TestACrashFailsOneRequest(t *testing.T) {
	t.Setenv("FLANG_CACHE", t.TempDir())
	replies, err := runner.Ask(Go, fragile, []runner.Request{{Function: "A"}, {Function: "Overflow"}, {Function: "B"}})
	if err != nil || len(replies) != 3 || !replies[0].OK || replies[1].Code != "FLANG_RECURSION_LIMIT" || !replies[2].OK {
		t.Errorf("got %+v, %v", replies, err)
	}
}

func TestCache(t *testing.T) {
	t.Setenv("FLANG_CACHE", t.TempDir())
	cache, err := cacheFolder()
	if err != nil {
		t.Fatal(err)
	}
	unused := filepath.Join(cache, "unused")
	if err := errors.Join(os.MkdirAll(unused, 0o777), os.Chtimes(unused, time.Time{}, time.Now().Add(-2*keepFor))); err != nil {
		t.Fatal(err)
	}
	ask := func(program []source.File) error {
		_, err := runner.Ask(Go, program, []runner.Request{{Function: "A"}})
		return err
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if err := ask(fragile); err != nil {
				t.Error("at the same time as others:", err)
			}
		})
	}
	group.Wait()
	if entries, _ := os.ReadDir(cache); len(entries) != 1 {
		t.Errorf("the cache holds %v, want one build", entries)
	}
	t.Setenv("PATH", "")
	if err := ask(fragile); err != nil {
		t.Error("a built program needs no toolchain:", err)
	}
	if err := ask(append([]source.File{{Path: "new.go"}}, fragile...)); err == nil || !strings.Contains(err.Error(), "install Go") {
		t.Error("a changed program needs one:", err)
	}
}
