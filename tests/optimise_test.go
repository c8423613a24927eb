package tests

import (
	"slices"
	"testing"

	"flang/base/diagnostic"
	"flang/base/runner"
	"flang/base/source"
	"flang/internal/toolchain"
	"flang/internal/vm"
	"flang/stage1"
)

var optimiserStress = []string{"tests/testdata/optimise.flang", "tests/testdata/optimise-loops.flang"}

func TestOptimisingChangesNoAnswer(t *testing.T) {
	for _, file := range programs(t, "corpus", "std") {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			compareOptimised(t, "vm", vm.Target{}, file, 10, true)
		})
	}
}

// In a turn every call spends a step, so most rewrites of loops happen only outside turns.
func TestOptimisingForTargetsChangesNoAnswer(t *testing.T) {
	for _, file := range optimiserStress {
		for name, countAll := range map[string]bool{"as in a turn": true, "outside turns": false} {
			t.Run(file+"/"+name, func(t *testing.T) {
				t.Parallel()
				t.Run("vm", func(t *testing.T) { compareOptimised(t, "vm", vm.Target{}, file, 150, countAll) })
				onSomeRivals(t, 2, func(t *testing.T, target toolchain.Toolchain) {
					compareOptimised(t, target.Name, target, file, 150, countAll)
				})
			})
		}
	}
}

// An audit verifies the program after each pass, and Go takes them all.
func TestEveryPassLeavesAWellFormedProgram(t *testing.T) {
	for _, file := range append(programs(t, "corpus", "std"), optimiserStress...) {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			emitProgram(t, file, true, stage1.EmitOptions{Target: "go", Runner: true, API: true})
		})
	}
}

// compareOptimised takes the VM's answers to the program as written for the truth.
func compareOptimised(t *testing.T, name string, target runner.Target, file string, calls int, countAll bool) {
	g := newGenerator(t, file)
	requests := g.requests(calls)
	if len(requests) == 0 {
		t.Skip("it declares no function")
	}
	// A step or a level that is lost or gained shows only under a limit that the call just meets.
	for i, request := range requests {
		short, shallow := request, request
		short.Steps, shallow.Depth = 1+g.Int64N(pick[int64](g, 4, 16, 64)), 1+g.Int64N(6)
		requests = append(requests, short, shallow)
		if i%2 == 0 && slices.Contains(optimiserStress, file) {
			requests[i].Depth = runner.DefaultLimits().Depth
		}
	}
	options := stage1.EmitOptions{Target: "vm", Runner: true, CountAll: countAll, NoOptimise: true}
	want, err := runner.Ask(vm.Target{}, emitProgram(t, file, false, options), requests)
	must(t, err)
	options.Target, options.NoOptimise = name, false
	got, err := runner.Ask(target, emitProgram(t, file, false, options), requests)
	must(t, err)
	found := disagreements(requests, want, got)
	for _, one := range found[:min(len(found), 5)] {
		t.Errorf("seed %d: %s", *differentialSeed, one)
	}
	if !slices.Contains(optimiserStress, file) {
		return
	}
	answered, codes := map[string]bool{}, map[string]bool{}
	for i, reply := range want {
		codes[reply.Code] = true
		answered[requests[i].Function] = answered[requests[i].Function] || reply.OK
	}
	for function, ok := range answered {
		if !ok {
			t.Errorf("no call of %s gives a value", function)
		}
	}
	if !codes["FLANG_RECURSION_LIMIT"] || !codes["FLANG_BUILTIN_ARGS"] {
		t.Errorf("some calls must meet a limit, and some a guard: %v", codes)
	}
}

func emitProgram(t *testing.T, file string, audit bool, options stage1.EmitOptions) []source.File {
	t.Helper()
	disk, err := source.NewDisk()
	must(t, err)
	options.Limits = runner.DefaultLimits()
	program, found, err := stage1.Emit(stage1.Input{Disk: disk, Entries: []string{file}, Audit: audit}, options)
	if err != nil || diagnostic.HasErrors(found) {
		t.Fatal(found, err)
	}
	return program
}
