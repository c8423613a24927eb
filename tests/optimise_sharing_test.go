package tests

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"flang/internal/vm"
)

const (
	turnsProgram  = "tests/testdata/optimise-turns.flang"
	threadsFolder = "tests/testdata/optimise-threads/"
)

func TestThreadsSeeNoUpdateOfWhatTheyShare(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	flang(t, 0, "emit", threadsFolder+"shared.flang", "--target", "go", "--no-cli", "--out", folder)
	must(t, os.CopyFS(folder, os.DirFS(threadsFolder)))
	// The race detector needs cgo. Without it, the answers are still checked.
	hasCgo := strings.TrimSpace(tool(t, folder, "go", "env", "CGO_ENABLED")) == "1"
	tool(t, folder, "go", "test", "-race="+strconv.FormatBool(hasCgo), ".")
}

// A quantum of 1 drops each turn at every power of two of its steps, and so between its updates.
func TestTurnsThatFailOrAreDroppedChangeNothing(t *testing.T) {
	requests := slices.Concat(everyRun(t, turnsProgram, 10), everyRun(t, turnsProgram, 10, "quantum", "1"))
	want := newStage(t, "vm", vm.Target{}, turnsProgram).lines(t, requests...)
	onEveryTarget(t, turnsProgram, func(t *testing.T, s stage) {
		var checks []runKeys
		for _, title := range runTitles(t, turnsProgram) {
			checks = append(checks, runRequest(title, "check", "1"), runRequest(title, "check", "1", "quantum", "1"))
		}
		got := s.lines(t, slices.Concat(requests, checks)...)
		if i := firstDifference(want, got[:len(want)]); i >= 0 {
			t.Errorf("%v\n gives %s\n want  %s", requests[i], got[i], want[i])
		}
		for i, line := range got[len(want):] {
			if !decode[runReport](t, line).Passed {
				t.Errorf("%v: an expectation does not hold: %s", checks[i], line)
			}
		}
	})
}

func TestForkedWorldsSeeNoUpdateOfEachOther(t *testing.T) {
	t.Parallel()
	for _, title := range runTitles(t, turnsProgram) {
		flang(t, 0, "sim", turnsProgram, "--run", title, "--exhaustive")
	}
}

// Working mode has copies of the handlers of its own, and runs them on several threads.
func TestABuiltNodeSeesNoUpdateOfWhatItShares(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	node := filepath.Join(folder, "node")
	flang(t, 0, "build", turnsProgram, "-o", node)
	for title, states := range map[string][]string{
		"a failed turn leaves the state as it was": {`"Keeper":{"cells":[1,1,1],"log":[1],"stack":[1]`},
		"the initial state outlives its updates":   {`"Left":{"cells":[3,3,3],"log":[3],"stack":[3]`},
		"three processes update one list": {
			`"Keeper":{"cells":[12,12,12]`, `"Left":{"cells":[14,14,14]`, `"Right":{"cells":[15,15,15]`,
		},
	} {
		report := tool(t, folder, node, "serve", "--run", title, "--until-idle")
		for _, state := range states {
			if !strings.Contains(report, state) {
				t.Errorf("%s: no %s in %s", title, state, report)
			}
		}
	}
}
