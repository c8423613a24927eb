package memory_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"flang/base/source"
	"flang/internal/vm"
	"flang/runtime/go/actors/engine"
	"flang/runtime/go/actors/memory"
	"flang/runtime/go/rt"
	"flang/stage1"
)

func load(t *testing.T, file string) rt.Program {
	disk, err := source.NewDisk()
	if err != nil {
		t.Fatal(err)
	}
	input := stage1.Input{Disk: disk, Entries: []string{file}}
	image, found, err := stage1.Emit(input, stage1.EmitOptions{Target: "vm", Runner: true, Work: true})
	if len(image) == 0 {
		t.Fatal(found, err)
	}
	return vm.Load(image)
}

// seeded gives the states and the lives of the declared processes at the end of each seed. The first half
// of the seeds must reach them all, or the set is too small to judge by.
func seeded(t *testing.T, code rt.Program, program *engine.Program, title string, seeds int) map[string]bool {
	ends := map[string]bool{}
	for seed := range seeds {
		var reply struct {
			States [][2]json.RawMessage `json:"состояния"`
			Living []string             `json:"живые"`
		}
		request := fmt.Sprintf(`{"run":%q,"seed":"%d","journal":"0"}`, title, seed)
		if err := json.Unmarshal(code.Reply([]byte(request)), &reply); err != nil {
			t.Fatal(err)
		}
		var end strings.Builder
		for i, kind := range program.Kinds {
			fmt.Fprintf(&end, "%s %v; ", reply.States[i][1], slices.Contains(reply.Living, kind.Name))
		}
		if 2*seed > seeds && !ends[end.String()] {
			t.Fatalf("«%s»: seed %d of %d still finds a new end", title, seed, seeds)
		}
		ends[end.String()] = true
	}
	return ends
}

func parallel(t *testing.T, program *engine.Program, title string) string {
	program.Observe(slog.New(slog.DiscardHandler), true)
	idle := make(chan struct{})
	close(idle)
	report, err := memory.New(program, engine.Options{Workers: 4, MaxProcesses: 1000, Given: program.Runs[title]}).Run(t.Context(), idle)
	if err != nil {
		t.Fatal(err)
	}
	var end strings.Builder
	for _, kind := range program.Kinds {
		fmt.Fprintf(&end, "%s %v; ", program.Tagged(report.States[kind]), report.Alive[kind])
	}
	return end.String()
}

// The programs have no timers or orders, whose outcomes real time would change.
func TestParallelOutcomesAreSeededOnes(t *testing.T) {
	for _, file := range []string{"race.flang", "back-pressure.flang", "carts.flang", "transfers.flang", "tiles.flang"} {
		code := load(t, "../../../../corpus/processes/"+file)
		program, err := engine.Load(code, "")
		if err != nil {
			t.Fatal(err)
		}
		var others map[string]bool
		for title := range program.Runs {
			ends := seeded(t, code, program, title, 1000)
			for range 100 {
				if end := parallel(t, program, title); !ends[end] {
					t.Fatalf("%s, «%s»: no seed ends in %s", file, title, end)
				} else if file == "race.flang" && others[end] {
					t.Fatalf("the sets are too loose to tell two runs apart: %s", end)
				}
			}
			others = ends
		}
	}
}

// Working mode has its own copies of a handler, which must spend the same steps and frames.
func TestAWorkingTurnEndsAsASeededOne(t *testing.T) {
	for _, file := range []string{"replies.flang", "states.flang"} {
		code := load(t, "testdata/"+file)
		program, err := engine.Load(code, "")
		if err != nil {
			t.Fatal(err)
		}
		for title := range program.Runs {
			if end, ends := parallel(t, program, title), seeded(t, code, program, title, 1); !ends[end] {
				t.Errorf("«%s» ends in %s, and on a seed in %v", title, end, ends)
			}
		}
	}
}
