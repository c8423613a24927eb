package tests

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"flang/internal/runner"
	"flang/internal/vm"
)

const boundedProgram = "tests/testdata/bounds.flang"

func TestReasonsForNoBound(t *testing.T) {
	want := map[string]string{
		"Down": "numeric", "Twice": "branching", "Even": "mutual", "Odd": "mutual", "Leaves": "in-loop",
		"Applied": "apply", "Onto": "growing", "Doubled": "size", "Caller": "callee",
	}
	for _, r := range ledgerOf(t, boundedProgram).Modules[0].Functions {
		if r.NoBound != want[r.Name] || (r.Bound == "") == (r.NoBound == "") {
			t.Errorf("%s has the bound %q and the reason %q, want the reason %q", r.Name, r.Bound, r.NoBound, want[r.Name])
		}
	}
}

// Every bounded function of the program takes a list of strings, and must finish within a budget of
// its bound. A constant bound there is also the smallest budget that suffices.
func TestBoundsSuffice(t *testing.T) {
	inputs := [][]string{{}, {""}, {"a,b,,c"}, make([]string, 40), {strings.Repeat(",", 40)}, strings.Fields("one two 😀 four")}
	var requests []runner.Request
	var suffices []bool
	for _, r := range ledgerOf(t, boundedProgram).Modules[0].Functions {
		if r.Bound == "" {
			continue
		}
		for _, input := range inputs {
			size, items := 1, []any{}
			for _, text := range input {
				size += 1 + len([]rune(text))
				items = append(items, map[string]string{"s": text})
			}
			argument, err := json.Marshal(map[string]any{"l": items})
			must(t, err)
			request := runner.Request{Function: r.Name, Arguments: []json.RawMessage{argument}, Limits: runner.DefaultLimits()}
			request.Steps = evaluateBound(t, r.Bound, int64(size))
			requests, suffices = append(requests, request), append(suffices, true)
			if !strings.Contains(r.Bound, "N") && request.Steps > 1 {
				request.Steps--
				requests, suffices = append(requests, request), append(suffices, false)
			}
		}
	}
	if len(requests) == 0 {
		t.Fatal("nothing has a bound")
	}
	for i, reply := range ask(t, "vm", vm.Target{}, boundedProgram, requests) {
		if reply.OK != suffices[i] || !reply.OK && reply.Code != "FLANG_RECURSION_LIMIT" {
			t.Errorf("%s of %s in %d steps: %+v", requests[i].Function, requests[i].Arguments, requests[i].Steps, reply)
		}
	}
}

func evaluateBound(t *testing.T, polynomial string, size int64) (sum int64) {
	t.Helper()
	number := func(digits string) int64 {
		value, err := strconv.ParseInt(digits, 10, 64)
		must(t, err)
		return value
	}
	for term := range strings.SplitSeq(polynomial, "+") {
		product := int64(1)
		for factor := range strings.SplitSeq(term, "*") {
			if factor == "N" {
				product *= size
			} else if power, ok := strings.CutPrefix(factor, "N^"); ok {
				for range number(power) {
					product *= size
				}
			} else {
				product *= number(factor)
			}
		}
		sum += product
	}
	return sum
}
