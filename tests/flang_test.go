// Package tests holds the tests that span the whole compiler. They run in the root of the checkout.
package tests

import (
	"cmp"
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"flang/base/source"
	"flang/internal/cli"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(400)
	// The compiler allocates from so many stacks that every collection would spend long on their samples.
	runtime.MemProfileRate = 0
	// The manual's console blocks reach this binary through a link of that name.
	if filepath.Base(os.Args[0]) == "flang" {
		os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	cache, err := os.MkdirTemp("", "flang-cache-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(cache)
	os.Setenv("FLANG_CACHE", cache)
	os.Unsetenv("FLANG_MODULE_ROOT")
	os.Unsetenv("FLANG_MODULE_DIR")
	if err := os.Chdir(".."); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// flang runs a command line that must end with the given exit code.
func flang(t *testing.T, want int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, complaints strings.Builder
	if got := cli.Run(args, nil, &out, &complaints); got != want {
		t.Fatalf("flang %s: exit %d, want %d\n%.2000s%.2000s", strings.Join(args, " "), got, want, &complaints, &out)
	}
	return out.String(), complaints.String()
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %.200q", err, text)
	}
	return value
}

// tool runs a program of the Go toolchain that must succeed.
func tool(t *testing.T, folder, name string, args ...string) string {
	t.Helper()
	command := exec.Command(name, args...)
	command.Dir = folder
	// Any other flags than those of the test run would make Go compile the snapshot again.
	command.Env = append(command.Environ(), "GOWORK=off", "GOFLAGS="+cmp.Or(os.Getenv("GOFLAGS"), "-trimpath"))
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%.4000s", command, err, output)
	}
	return string(output)
}

// programs gives the sources under some paths, without those that only serve as imports.
func programs(t *testing.T, paths ...string) []string {
	t.Helper()
	disk, err := source.NewDisk()
	if err != nil {
		t.Fatal(err)
	}
	entries, err := disk.Entries(paths)
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, entry := range entries {
		if !strings.HasPrefix(filepath.Base(entry), "_") {
			found = append(found, entry)
		}
	}
	return found
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
