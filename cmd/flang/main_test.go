package main

import (
	"flag"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected files in testdata")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"flang": main})
}

func TestScripts(t *testing.T) {
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *update,
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			// A script has a home of its own; without Go's cache each would rebuild the standard library.
			env.Setenv("GOCACHE", strings.TrimSpace(string(goCache)))
			env.Setenv("FLANG_CACHE", filepath.Join(env.WorkDir, ".cache"))
			return nil
		},
	})
}

// exits is the script command `exits CODE PROGRAM ARGS...`.
func exits(script *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		script.Fatalf("usage: exits CODE PROGRAM ARGS...")
	}
	code := 0
	err := script.Exec(args[1], args[2:]...)
	if failure, ok := err.(*exec.ExitError); ok {
		code = failure.ExitCode()
	} else {
		script.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		script.Fatalf("exit %d, want %s", code, args[0])
	}
}
