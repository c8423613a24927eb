package tests

import (
	"encoding/json"
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"testing"

	"flang/base/runner"
	"flang/internal/cli"
	"flang/internal/toolchain"
	"flang/stage1"
)

var onlyTargets = flag.String("targets", "", `try every program on these targets, parted by commas, or on "all"`)

func chosenTargets() []toolchain.Toolchain {
	return slices.DeleteFunc(slices.Clone(toolchain.All), func(target toolchain.Toolchain) bool {
		return *onlyTargets != "" && *onlyTargets != "all" && !slices.Contains(strings.Split(*onlyTargets, ","), target.Name)
	})
}

// onRivals runs a subtest for each target that must answer as the VM does.
func onRivals(t *testing.T, test func(*testing.T, toolchain.Toolchain)) {
	onEach(t, chosenTargets(), test)
}

// onSomeRivals is for a test of many programs. Without -targets, each gets Go and at most so many of
// the others, chosen by the test's name: building them all for every target takes over half an hour.
func onSomeRivals(t *testing.T, count int, test func(*testing.T, toolchain.Toolchain)) {
	targets := chosenTargets()
	if *onlyTargets == "" {
		others := targets[1:]
		lot := crc32.ChecksumIEEE([]byte(t.Name()))
		first := int(lot % uint32(len(others)))
		if count > 0 && lot>>16&1 == 0 {
			count--
		}
		targets = slices.Concat(targets[:1], slices.Concat(others, others)[first:first+count])
	}
	onEach(t, targets, test)
}

func onEach(t *testing.T, targets []toolchain.Toolchain, test func(*testing.T, toolchain.Toolchain)) {
	for _, target := range targets {
		t.Run(target.Name, func(t *testing.T) {
			needs(t, target.Missing())
			test(t, target)
		})
	}
}

// needs skips a test for lack of a tool, unless FLANG_NO_SKIP is set, as it is in CI.
func needs(t *testing.T, missing error) {
	t.Helper()
	if missing != nil && os.Getenv("FLANG_NO_SKIP") != "" {
		t.Fatal(missing)
	} else if missing != nil {
		t.Skip(missing)
	}
}

// Go shows a skip only under -v, so `make test` ends with the lines that this prints.
func TestToolchainsAreInstalled(t *testing.T) {
	for _, target := range chosenTargets() {
		t.Run(target.Name, func(t *testing.T) {
			if missing := target.Missing(); missing != nil {
				needs(t, fmt.Errorf("skipped %s: %w", target.Name, missing))
			}
		})
	}
}

func TestAFunctionOfTheAPIMayBeCalledMain(t *testing.T) {
	t.Parallel()
	onRivals(t, func(t *testing.T, target toolchain.Toolchain) {
		options := stage1.EmitOptions{Target: target.Name, API: true, Runner: true}
		request := runner.Request{Function: "Main", Arguments: []json.RawMessage{[]byte(`{"n":"1"}`)}, Limits: runner.DefaultLimits()}
		replies, err := runner.Ask(target, emitProgram(t, "bench/kernels/fib.flang", false, options), []runner.Request{request})
		if err != nil || !replies[0].OK {
			t.Error(replies, err)
		}
	})
}

func TestAbilitiesAreTrue(t *testing.T) {
	t.Parallel()
	onRivals(t, func(t *testing.T, target toolchain.Toolchain) {
		printed, _ := flang(t, 0, "emit", raceProgram, "--target", target.Name, "--json")
		can := decode[struct{ Abilities map[string]bool }](t, printed).Abilities
		race := newStage(t, target.Name, target, raceProgram)
		for ability, request := range map[string]runKeys{
			"seeded_runs":  runRequest("two notes each"),
			"working_mode": runRequest("two notes each", "workers", "2"),
		} {
			if reply := race.ask(t, request)[0]; decode[runReport](t, reply).OK != can[ability] {
				t.Errorf("%s is %v, but the runner answers %s", ability, can[ability], reply)
			}
		}
		for ability, file := range map[string]string{"plans": "corpus/io/wc.flang", "requests": requestProgram} {
			var out, complaints strings.Builder
			code := cli.Run([]string{"emit", file, "--target", target.Name, "--json"}, nil, &out, &complaints)
			if refused := strings.Contains(complaints.String(), "FLANG_IO_UNSUPPORTED"); refused == can[ability] || (code == 0) == refused {
				t.Errorf("%s is %v, but emit exits with %d: %s", ability, can[ability], code, &complaints)
			}
		}
	})
}
