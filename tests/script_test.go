package tests

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"flang/base/runner"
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

// Each call is within the depth limit. The API is called, because Python's runner has more stack.
func TestScriptsKeepWithinTheStack(t *testing.T) {
	t.Parallel()
	var program strings.Builder
	define := func(name any, body string, parts ...any) {
		fmt.Fprintf(&program, "function «F%v» accepts n: number, k: number returns number\n  %s\n", name, fmt.Sprintf(body, parts...))
	}
	program.WriteString("module «Stack user»\n")
	// Forty recursions, each at the bottom of the next.
	define(0, "0")
	for i := 1; i <= 40; i++ {
		define(i, "if n is at most 0 then «F%d» of k and k else 1 plus («F%d» of (n minus 1) and k)", i-1, i)
	}
	// A chain of calls, each of a function that has two callers and is too large to be inlined.
	define("c0", "0")
	for i := 1; i <= 1100; i++ {
		define(fmt.Sprint("c", i), "fold [n] starting with 1 as sum and one → sum plus («Fc%d» of one and k)", i-1)
		define(fmt.Sprint("d", i), "«Fc%d» of n and k", i)
	}
	// A recursion with a large frame.
	var lets, items strings.Builder
	for i := range 600 {
		fmt.Fprintf(&lets, "let v%d equals n divided by %d\n  ", i, i+1)
		fmt.Fprintf(&items, "v%d plus v%[1]d, ", i)
	}
	define("at", "%sif n is at most 0 then 0 else («Fat» of (n minus 1) and k) plus (length [%sk])", &lets, &items)
	file := saveProgram(t, program.String())
	// Node is told not to optimise, since it would spend half a minute on the large frame before it exits.
	const calls = "f40(240, 240) == 9600, s.fc1100(0, 0) == 1100, s.fat(1000, 0) == 601000"
	for target, command := range map[*toolchain.Toolchain][]string{
		&toolchain.JavaScript: {"node", "--no-opt", "-e", `import("./index.js").then((s) => console.log([s.` + calls + `].join(" ")))`},
		&toolchain.Python:     {"python3", "-c", "import stack_user as s; print(s." + calls + ")"},
	} {
		t.Run(target.Name, func(t *testing.T) {
			needs(t, target.Missing())
			root := t.TempDir()
			flang(t, 0, "emit", file, "--target", target.Name, "--out", root, "--no-cli")
			if got := tool(t, root, command[0], command[1:]...); !strings.EqualFold(got, "true true true\n") {
				t.Error(got)
			}
		})
	}
}

// A client waits for a reply to each line that is not blank, and reads it as Unicode.
func TestScriptsAnswerOddLines(t *testing.T) {
	t.Parallel()
	for _, target := range []toolchain.Toolchain{toolchain.JavaScript, toolchain.Python} {
		t.Run(target.Name, func(t *testing.T) {
			needs(t, target.Missing())
			program := newStage(t, target.Name, target, scriptsProgram).program
			got, err := target.Exchange(program, [][]byte{[]byte("\x1c"), []byte(`{"fn":"\ud800"}`)})
			must(t, err)
			if !strings.Contains(string(got[0]), `"CLI"`) || !strings.Contains(string(got[1]), "not Unicode") {
				t.Errorf("got %s", got)
			}
		})
	}
}
