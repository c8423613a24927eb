package toolchain

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"flang/base/runner"
	"flang/base/source"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestBuildsAtTheSameTimeLeaveOne(t *testing.T) {
	t.Setenv("FLANG_CACHE", t.TempDir())
	ask := func() error {
		_, err := runner.Ask(Go, fragile, []runner.Request{{Function: "A"}})
		return err
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if err := ask(); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	root, err := cacheFolder()
	must(t, err)
	if entries, _ := os.ReadDir(root); len(entries) != 1 {
		t.Errorf("the cache holds %v, want one build", entries)
	}
	t.Setenv("PATH", "")
	if err := ask(); err == nil || !strings.Contains(err.Error(), "install Go") {
		t.Error("without the toolchain:", err)
	}
}

// Scripts that only tell a version stand in for the tools, and are upgraded in place.
func TestAnotherVersionBuildsAgain(t *testing.T) {
	for _, chain := range All {
		t.Run(chain.Name, func(t *testing.T) {
			tools := t.TempDir()
			t.Setenv("FLANG_CACHE", t.TempDir())
			t.Setenv("PATH", tools)
			programs, runtimes := 0, 0
			chain.build = func(c cache, project []source.File, _ string) error {
				programs++
				_, err := c.folder(chain.Name+"-runtime", project, func([]source.File, string) error { runtimes++; return nil })
				return err
			}
			for _, version := range []string{"1", "1", "2", "1"} {
				for _, tool := range chain.tools {
					must(t, os.WriteFile(filepath.Join(tools, tool), []byte("#!/bin/sh\necho "+version+"\n"), 0o755))
				}
				versions.Clear()
				_, err := chain.built(fragile)
				must(t, err)
			}
			if programs != 2 || runtimes != 2 {
				t.Errorf("two versions built %d programs and %d runtimes", programs, runtimes)
			}
		})
	}
}

func TestTrimmingTakesOnlyOurOldBuilds(t *testing.T) {
	c := cache{root: t.TempDir()}
	var scratch string
	build := func(kind string) string {
		folder, err := c.folder(kind, nil, func(_ []source.File, folder string) error { scratch = folder; return nil })
		must(t, err)
		return folder
	}
	recent, old := build("js"), build("c-runtime")
	isKept := map[string]bool{old: false, scratch: false, old + ".bak": true}
	for _, name := range []string{"mine", "go-notes", "building-2024", "js-0123"} {
		isKept[filepath.Join(c.root, name)] = true
	}
	for folder := range isKept {
		must(t, errors.Join(os.MkdirAll(folder, 0o777), os.Chtimes(folder, time.Time{}, time.Now().Add(-2*keepFor))))
	}
	isKept[recent] = true
	build("go")
	for folder, want := range isKept {
		if _, err := os.Stat(folder); (err == nil) != want {
			t.Errorf("%s: kept is %v, want %v", filepath.Base(folder), err == nil, want)
		}
	}
}
