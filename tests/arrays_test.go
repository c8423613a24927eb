package tests

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"flang/base/runner"
	"flang/internal/toolchain"
	"flang/internal/vm"
	"flang/stage1"
)

const arraysProgram = "tests/testdata/arrays.flang"

// Java and JavaScript have routines for each kind of array, and change a builder in place. All five replace an item
// in a way of their own.
func TestFlatArraysKeepOlderVersions(t *testing.T) {
	t.Parallel()
	var requests []runner.Request
	for _, function := range []string{"Halves", "Fractions", "Words", "Flags", "Letters", "Rows", "Tables", "Stacks"} {
		for seed := range 4 {
			given := []json.RawMessage{json.RawMessage(taggedNumber(strconv.Itoa(seed)))}
			requests = append(requests, runner.Request{Function: function, Arguments: given, Limits: runner.DefaultLimits()})
		}
	}
	answers := func(t *testing.T, name string, target runner.Target) []runner.Reply {
		options := stage1.EmitOptions{Target: name, Runner: true, NoOptimise: name == "vm"}
		replies, err := runner.Ask(target, emitProgram(t, arraysProgram, name != "vm", options), requests)
		must(t, err)
		return replies
	}
	want := answers(t, "vm", vm.Target{})
	for i, reply := range want {
		// Only the guard in «Halves» fails, for all seeds but one.
		if mayFail := requests[i].Function == "Halves" && i != 1; reply.OK == mayFail {
			t.Fatalf("«%s» of %s: %v", requests[i].Function, requests[i].Arguments, reply)
		}
	}
	targets := []toolchain.Toolchain{
		toolchain.Java, toolchain.CSharp, toolchain.JavaScript, toolchain.Python, toolchain.Elixir,
	}
	onEach(t, targets, func(t *testing.T, target toolchain.Toolchain) {
		for _, one := range disagreements(requests, want, answers(t, target.Name, target)) {
			t.Error(one)
		}
	})
}

// V8 tells how it holds an array. Lists of other items go first, so that any code that they shared would box.
func TestJavaScriptHoldsNumbersUnboxed(t *testing.T) {
	t.Parallel()
	needs(t, toolchain.JavaScript.Missing())
	root := t.TempDir()
	flang(t, 0, "emit", arraysProgram, "--target", "js", "--out", root)
	probe := read(t, filepath.Join(root, "index.js")) + `
import * as api from "./probe.js";
const counts = { boxed: 0, flat: 0 };
const { numberItem } = rt;
rt.numberItem = (list, position, base) => {
  if (list.rest === null) counts[%HasObjectElements(list.slots) ? "boxed" : "flat"]++;
  return numberItem(list, position, base);
};
for (let seed = 1; seed < 30; seed++) [api.rows, api.flags, api.fractions].forEach((shuffle) => shuffle(seed));
if (counts.boxed > 0 || counts.flat === 0) throw new Error(JSON.stringify(counts));
`
	must(t, os.WriteFile(filepath.Join(root, "probe.js"), []byte(probe), 0o666))
	tool(t, root, "node", "--allow-natives-syntax", "probe.js")
}
