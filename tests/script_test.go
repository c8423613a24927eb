package tests

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"flang/internal/runner"
	"flang/internal/toolchain"
	"flang/internal/vm"
)

// expectScriptsAgree calls functions of one number on the VM, in JavaScript and in Python.
func expectScriptsAgree(t *testing.T, file string, functions []string, arguments ...string) {
	var requests []runner.Request
	for _, function := range functions {
		for _, argument := range arguments {
			given := []json.RawMessage{json.RawMessage(taggedNumber(argument))}
			requests = append(requests, runner.Request{Function: function, Arguments: given, Limits: runner.DefaultLimits()})
		}
	}
	want := ask(t, "vm", vm.Target{}, file, requests)
	for i, reply := range want {
		if !reply.OK {
			t.Fatalf("«%s» fails: %s", requests[i].Function, reply.Message)
		}
	}
	for _, target := range []toolchain.Toolchain{toolchain.JavaScript, toolchain.Python} {
		t.Run(target.Name, func(t *testing.T) {
			needs(t, target.Missing())
			for _, one := range disagreements(requests, want, ask(t, target.Name, target, file, requests)) {
				t.Error(one)
			}
		})
	}
}

func TestScriptsKeepOlderVersions(t *testing.T) {
	t.Parallel()
	expectScriptsAgree(t, "tests/testdata/sharing.flang", []string{"Shuffle"}, "1", "2", "3", "4", "5", "6")
}

// Each body nests deeper than Python would take as it stands.
func TestScriptsTakeDeepNesting(t *testing.T) {
	t.Parallel()
	nest := func(times int, around, innermost string) string {
		for level := range times {
			innermost = strings.NewReplacer("#", fmt.Sprint(level), "…", innermost).Replace(around)
		}
		return innermost
	}
	var program strings.Builder
	var functions []string
	for _, c := range []struct{ name, body string }{
		{"Sums", nest(220, "n plus (…)", "n")},
		{"Loops", nest(25, "fold [n] starting with # as sum and one → sum plus one plus (…)", "n")},
		{"Branches", "1 plus (" + nest(120, "if n is not equal to # then (…) else #", "n") + ")"},
		{"Turns", nest(120, "if n is not equal to # then (…) else #", "«Turns» of (n minus 1)")},
		{"Recurses", "if n is at most 0 then 0 else " + nest(60, "1 plus (…)", "«Recurses» of (n minus 1)")},
	} {
		functions = append(functions, c.name)
		fmt.Fprintf(&program, "function «%s» accepts n: number returns number\n  %s\n", c.name, c.body)
	}
	expectScriptsAgree(t, saveProgram(t, program.String()), functions, "3", "100", "2000")
}
