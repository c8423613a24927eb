package tests

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"flang/internal/cli"
	"flang/internal/toolchain"
)

var onlyTargets = flag.String("targets", "", "try only these targets, parted by commas")

func chosenTargets() []toolchain.Toolchain {
	return slices.DeleteFunc(slices.Clone(toolchain.All), func(target toolchain.Toolchain) bool {
		return *onlyTargets != "" && !slices.Contains(strings.Split(*onlyTargets, ","), target.Name)
	})
}

// onRivals runs a subtest for each target that must answer as the VM does.
func onRivals(t *testing.T, test func(*testing.T, toolchain.Toolchain)) {
	for _, target := range chosenTargets() {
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
