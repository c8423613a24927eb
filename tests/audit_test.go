package tests

import (
	"encoding/json"
	"strings"
	"testing"

	"flang/base/diagnostic"
	"flang/base/runner"
	"flang/base/source"
	"flang/internal/vm"
	"flang/stage1"
)

// A number or a routine changed after the proof does to a program what a mistake of the prover would.
func TestAuditCatchesSpoiltProofs(t *testing.T) {
	disk, err := source.NewDisk()
	must(t, err)
	for _, c := range []struct {
		function     string
		arity        int
		change, want string
	}{
		{"Entry", 1, "7777", ""},
		{"Entry", 1, "7776", "«Under» breaks cursor.place whole and in 1.."},
		{"Entry", 1, "7779", "«Under» breaks cursor.place - length cursor.cells <= -1 (at audit.flang:13:16 entry"},
		{"Result", 1, "7777", ""},
		{"Result", 1, "7.5", "«Lowest» breaks result whole"},
		{"Fold", 1, "7777", ""},
		{"Fold", 1, "0", "«Fold» breaks found whole and in 1.."},
		{"Rounds", 2, "7777", ""},
		{"Rounds", 2, "7776", "«Rounds» breaks next outer - outer <= -1"},
		{"Long loop", 1, "7777", ""},
		{"Parity of", 1, "7777", ""},
		{"Parity of", 1, "-1", "«Parity» has a value that is no nat"},
		{"Letters", 1, "7777", ""},
		{"Letters", 1, "Hash", "«Size» calls «Size», but word does not shrink"},
		{"Few steps", 1, "7777", ""},
		{"Few steps", 1, "7778", "«Few steps» takes more than 7779 steps"},
	} {
		for _, isAudited := range []bool{true, false} {
			input := stage1.Input{Disk: disk, Entries: []string{"tests/testdata/audit.flang"}, Audit: isAudited}
			limits := runner.DefaultLimits()
			program, found, err := stage1.Emit(input, stage1.EmitOptions{Target: "vm", Runner: true, NoOptimise: true, Limits: limits})
			if err != nil || diagnostic.HasErrors(found) {
				t.Fatal(found, err)
			}
			if strings.Contains(program[0].Text, "FLANG_UNSOUND") != isAudited {
				t.Fatalf("audited %v, but the image is\n%s", isAudited, program[0].Text)
			}
			if !isAudited {
				continue
			}
			spoilt := "7777"
			if c.change == "Hash" {
				spoilt = "Tail"
			}
			program[0].Text = strings.ReplaceAll(program[0].Text, spoilt, c.change)
			request := runner.Request{Function: c.function, Limits: limits}
			for range c.arity {
				request.Arguments = append(request.Arguments, json.RawMessage(`{"n":"2"}`))
			}
			replies, err := runner.Ask(vm.Target{}, program, []runner.Request{request})
			must(t, err)
			got := replies[0]
			isCaught := got.Code == "FLANG_UNSOUND" && strings.Contains(got.Message, c.want)
			if got.OK != (c.want == "") || !got.OK && !isCaught {
				t.Errorf("%s with %s: got %+v, want %q", c.function, c.change, got, c.want)
			}
		}
	}
}
