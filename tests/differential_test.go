package tests

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"flang/base/diagnostic"
	"flang/base/runner"
	"flang/base/source"
	"flang/internal/toolchain"
	"flang/internal/vm"
	"flang/stage1"
)

var (
	differentialSeed  = flag.Uint64("differential.seed", 1, "the seed of the generated arguments")
	differentialCalls = flag.Int("differential.calls", 40, "generated calls of each function")
)

func TestTargetsAgreeOnGeneratedArguments(t *testing.T) {
	for _, file := range programs(t, "corpus", "std") {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			requests := newGenerator(t, file).requests(*differentialCalls)
			if len(requests) == 0 {
				t.Skip("it declares no function")
			}
			want := ask(t, "vm", vm.Target{}, file, requests)
			outcomes := map[string]int{}
			for _, reply := range want {
				outcomes[reply.Code]++
				if strings.HasPrefix(reply.Message, "there is no function") {
					t.Fatal(reply.Message)
				}
			}
			t.Logf("%d calls; by failure code: %v", len(requests), outcomes)
			// A module whose functions all take functions has none to be given from outside.
			onlyTakesFunctions := outcomes["FLANG_APPLY"] == len(requests)
			if outcomes[""] == 0 && !onlyTakesFunctions || outcomes["CLI"]+outcomes["FLANG_INTERNAL"] > 0 {
				t.Errorf("the calls must be well formed, and some must give a value: %v", outcomes)
			}
			onSomeRivals(t, 2, func(t *testing.T, target toolchain.Toolchain) {
				found := disagreements(requests, want, ask(t, target.Name, target, file, requests))
				for _, one := range found[:min(len(found), 5)] {
					t.Errorf("seed %d: %s", *differentialSeed, one)
				}
			})
		})
	}
}

// The two programs differ only where a random number would never land.
func TestGeneratedArgumentsExposeSmallFaults(t *testing.T) {
	for _, fault := range []struct{ name, parameter, right, wrong string }{
		{"negative zero", "number", "x", "x plus 0"},
		{"NaN", "number", "if x is less than 1 then 0 else 1", "if x is at least 1 then 1 else 0"},
		{"the empty list", "list number", "if empty x then 0 else 1", "1"},
		{"beyond the BMP", "string", "character code x", "(character code x) modulo 65536"},
		{"the largest word", "u64", "if x equals 18446744073709551615 then 0 else 1", "1"},
	} {
		t.Run(fault.name, func(t *testing.T) {
			var requests []runner.Request
			var replies [][]runner.Reply
			for _, body := range []string{fault.right, fault.wrong} {
				file := saveProgram(t, fmt.Sprintf("function «F»\n  accepts x: %s\n  returns number\n  %s\n", fault.parameter, body))
				if requests == nil {
					requests = newGenerator(t, file).requests(200)
				}
				replies = append(replies, ask(t, "vm", vm.Target{}, file, requests))
			}
			valuesDiffer := func(one string) bool { return !strings.Contains(one, "FLANG_") }
			if !slices.ContainsFunc(disagreements(requests, replies[0], replies[1]), valuesDiffer) {
				t.Error("no generated call tells the programs apart")
			}
		})
	}
}

// ask counts every step, because a total function may take as many as its argument says.
func ask(t *testing.T, name string, target runner.Target, file string, requests []runner.Request) []runner.Reply {
	t.Helper()
	disk, err := source.NewDisk()
	if err != nil {
		t.Fatal(err)
	}
	options := stage1.EmitOptions{Target: name, Runner: true, CountAll: true, Limits: runner.DefaultLimits()}
	program, found, err := stage1.Emit(stage1.Input{Disk: disk, Entries: []string{file}}, options)
	if err != nil || diagnostic.HasErrors(found) {
		t.Fatal(found, err)
	}
	replies, err := runner.Ask(target, program, requests)
	if err != nil {
		t.Fatal(err)
	}
	return replies
}

func disagreements(requests []runner.Request, want, got []runner.Reply) []string {
	show := func(reply runner.Reply) string {
		if reply.OK {
			return reply.Value.Plain()
		}
		return reply.Code + ": " + reply.Message
	}
	var found []string
	for i, request := range requests {
		if show(want[i]) != show(got[i]) {
			line, _ := json.Marshal(request) // It was sent as JSON.
			found = append(found, fmt.Sprintf("%s\n  gives %.500s\n  want  %.500s", line, show(got[i]), show(want[i])))
		}
	}
	return found
}
