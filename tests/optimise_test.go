package tests

import (
	"strings"
	"testing"

	"flang/base/diagnostic"
	"flang/base/runner"
	"flang/base/source"
	"flang/internal/toolchain"
	"flang/internal/vm"
	"flang/stage1"
)

const optimiserStress = "tests/testdata/optimise.flang"

func TestOptimisingChangesNoAnswer(t *testing.T) {
	for _, file := range append(programs(t, "corpus", "std"), optimiserStress) {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			compareOptimised(t, "vm", vm.Target{}, file, 10, true)
		})
	}
}

// Only Go and C have builders, machine integers and raw arithmetic.
func TestOptimisingForGoChangesNoAnswer(t *testing.T) {
	for name, countAll := range map[string]bool{"as in a turn": true, "outside turns": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			compareOptimised(t, "go", toolchain.Go, optimiserStress, 150, countAll)
		})
	}
}

// An audit verifies the program after each pass, and Go takes them all.
func TestEveryPassLeavesAWellFormedProgram(t *testing.T) {
	for _, file := range append(programs(t, "corpus", "std"), optimiserStress) {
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
	for _, request := range requests {
		short, shallow := request, request
		short.Steps, shallow.Depth = 1+g.Int64N(pick[int64](g, 4, 16, 64)), 1+g.Int64N(6)
		requests = append(requests, short, shallow)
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
	if file != optimiserStress {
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

// The conformance cases pin the answers. This shows that the passes which make loops do apply.
func TestOptimiserJoinsAndMakesLoops(t *testing.T) {
	const (
		loop    = "range rt.Items("
		prepend = "rt.Prepend("
		onward  = "match xs\n    case empty then []\n    case x and rest then "
	)
	for _, c := range []struct {
		name, result, body, counted string
		before, after               int
	}{
		{"a chain", "number", "fold (map (filter xs where x → x is greater than 0) as x → x times x) " +
			"starting with 0 as sum and x → sum plus x", loop, 3, 1},
		{"length", "number", "length (filter xs where x → x is greater than 0)", "rt.Len(", 1, 0},
		{"empty", "boolean", "empty (filter xs where x → x is greater than 0)", "rt.IsEmpty(", 1, 0},
		{"a name read once", "number", "let ys equals map xs as x → x times x\n" +
			"  1 plus (fold ys starting with 0 as sum and y → sum plus y)", loop, 2, 1},
		{"a name read twice", "number", "let ys equals map xs as x → x times x\n" +
			"  fold ys starting with 0 as sum and y → sum plus (length ys)", loop, 2, 2},
		{"one side can fail", "list number", "map (map xs as x → item x in xs) as x → x times 2", loop, 2, 1},
		{"both sides can fail", "list number", "map (map xs as x → item x in xs) as x → item x in xs", loop, 2, 2},
		{"recursion under prepend", "list number", onward + "prepend (x times 2) to («F» of rest)", prepend, 1, 0},
		{"an item that waits for the call", "list number", onward + "\n      let ys equals «F» of rest\n" +
			"      prepend (length ys) to ys", prepend, 1, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			path := write(t, "sample.flang", "// surface: en\nmodule «Sample»\n\nfunction «F»\n"+
				"  accepts xs: list number\n  returns "+c.result+"\n  "+c.body+"\n")
			count := func(flags ...string) int {
				args := []string{"emit", path, "--target", "go", "--no-cli", "--file", "sample.flang.go"}
				code, _ := flang(t, 0, append(args, flags...)...)
				return strings.Count(code, c.counted)
			}
			if before, after := count("--no-optimise"), count(); before != c.before || after != c.after {
				t.Errorf("%s: want %d as written and %d optimised, got %d and %d", c.counted, c.before, c.after, before, after)
			}
		})
	}
}
