package tests

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"flang/base/diagnostic"
	"flang/base/runner"
	"flang/base/source"
	"flang/internal/toolchain"
	"flang/internal/vm"
	"flang/stage1"
)

const guardsProgram = "tests/testdata/guards.flang"

// guardCase is a call, and the start of what it gives: a plain value, or a code and a message.
type guardCase struct {
	function  string
	arguments []string
	want      string
}

func taggedNumber(digits string) string { return `{"n":"` + digits + `"}` }
func taggedText(escaped string) string  { return `{"s":"` + escaped + `"}` }
func taggedWord(kind, digits string) string {
	return fmt.Sprintf(`{"w":%q,"v":%q}`, kind, digits)
}

func guardCases() []guardCase {
	n, s, w := taggedNumber, taggedText, taggedWord
	const none, one, bad, overflow = `{"l":[]}`, `{"l":[{"n":"7"}]}`, "FLANG_BUILTIN_ARGS", "FLANG_OVERFLOW"
	type of = []string
	return []guardCase{
		{"Falls", of{n("1e308")}, "FLANG_MEASURE"},
		{"Falls", of{n("NaN")}, "FLANG_MEASURE"},
		{"Rises", of{n("0"), n("Infinity")}, "FLANG_MEASURE"},
		{"Measured", of{n("3"), n("1")}, "3"},
		{"Measured", of{n("3"), n("2")}, "FLANG_MEASURE"},
		{"Measured", of{n("3"), n("0")}, "FLANG_MEASURE"},
		{"Measured", of{n("3"), n("0.5")}, "FLANG_MEASURE"},
		{"Head", of{none}, bad},
		{"Tail", of{none}, bad},
		{"Item", of{one, n("1")}, "7"},
		{"Item", of{one, n("2")}, bad},
		{"Item", of{one, n("0.5")}, bad},
		{"Item", of{one, n("NaN")}, bad},
		{"Char", of{s("a😀я"), n("3")}, `"я"`},
		{"Char", of{s("a😀я"), n("4")}, bad},
		{"Char", of{s("a"), n("-Infinity")}, bad},
		{"Substring", of{s("a😀я"), n("2"), n("2")}, `"😀"`},
		{"Substring", of{s("a😀я"), n("2"), n("4")}, bad},
		{"Substring", of{s("abc"), n("1.5"), n("1e21")}, bad},
		{"Split", of{s("a"), s("")}, bad},
		{"Code", of{s("")}, bad},
		{"From code", of{n("55296")}, bad},
		{"From code", of{n("1114112")}, bad},
		{"From code", of{n("1e-7")}, bad},
		{"Numeral", of{s(`\u00a0-.5e1\n`)}, "-5"},
		{"Numeral", of{s("1e400")}, bad},
		{"Numeral", of{s("1_0")}, bad},
		{"Numeral", of{s("٣")}, bad},
		{"Numeral", of{s(`я \"\\\n\u0007\u0001\u007f\u00a0\u00ad\u202e😀`)}, bad},
		{"Text", of{one}, bad},
		{"Optional", of{`{"r":[]}`}, "FLANG_UNKNOWN_NAME"},
		{"Optional", of{`{"r":[["size",null]]}`}, "FLANG_TYPE"},
		{"Plus", of{w("u8", "200"), w("u8", "56")}, overflow},
		{"Plus", of{w("u8", "256"), w("u8", "0")}, "FLANG_TYPE"},
		{"Minus", of{w("u64", "1"), w("u64", "18446744073709551615")}, overflow},
		{"Times", of{w("i64", "-9223372036854775808"), w("i64", "-1")}, overflow},
		{"Divide", of{w("i32", "-2147483648"), w("i32", "-1")}, overflow},
		{"Divide", of{w("i32", "1"), w("i32", "0")}, overflow},
		{"Modulo", of{w("i32", "-2147483648"), w("i32", "-1")}, "0"},
		{"Modulo", of{w("i32", "1"), w("i32", "0")}, overflow},
		{"To word", of{n("-0")}, "0"},
		{"To word", of{n("18446744073709551616")}, overflow},
		{"To word", of{n("0.5")}, overflow},
		{"To word", of{n("NaN")}, overflow},
		{"Narrow", of{w("i64", "-1")}, overflow},
		{"From word", of{w("u64", "9007199254740992")}, overflow},
		{"Shift", of{w("u32", "3"), n("31")}, "2147483648"},
		{"Shift", of{w("u32", "3"), n("32")}, bad},
		{"Rotate", of{w("i16", "1"), n("17")}, "-32768"},
		{"Rotate", of{w("i16", "1"), n("Infinity")}, bad},
		{"Demands", of{n("0")}, "FLANG_PRECONDITION"},
		{"Calls", of{n("0")}, "FLANG_PRECONDITION"},
		{"Promises", of{n("4")}, "FLANG_PROPERTY"},
	}
}

func TestEveryGuardFires(t *testing.T) {
	t.Parallel()
	replies := expectEverywhere(t, guardCases(), runner.DefaultLimits())
	for _, r := range ledgerOf(t, guardsProgram).Modules[0].Functions {
		for _, site := range r.Sites {
			label := fmt.Sprintf("(at guards.flang:%d:%d %s)", site.Line, site.Column, site.Kind)
			if site.Status == "guarded" && !strings.Contains(fmt.Sprint(replies), label) {
				t.Errorf("no call of «%s» fails %s", r.Name, label)
			}
		}
	}
}

func TestTailCallsTakeNoDepth(t *testing.T) {
	t.Parallel()
	expectEverywhere(t, []guardCase{
		{"Loop", []string{taggedNumber("1500000")}, "0"},
		{"Even", []string{taggedNumber("1500001")}, "false"},
		{"Loop", []string{taggedNumber("-1")}, "FLANG_RECURSION_LIMIT: the evaluation takes more steps"},
	}, runner.Limits{Steps: 2_000_000, Depth: 5})
}

// A target whose stack ended first would fail with other words, or fail the shallower calls.
func TestDepthLimitComesBeforeTheStackEnds(t *testing.T) {
	t.Parallel()
	const tooDeep = "FLANG_RECURSION_LIMIT: calls nest deeper than the limit"
	expectEverywhere(t, []guardCase{
		{"Deep", []string{taggedNumber("249999")}, "249999"},
		{"Deep", []string{taggedNumber("250000")}, tooDeep},
		{"Deep fold", []string{taggedNumber("249999"), taggedText("я")}, "250000"},
		{"Deep fold", []string{taggedNumber("-1"), taggedText("я")}, tooDeep},
		{"Deep values", []string{taggedNumber("250000")}, "true"},
	}, runner.Limits{Steps: 1_000_000, Depth: 250_000})
}

// expectEverywhere holds the VM to the cases and every target to the VM, whose replies it gives.
func expectEverywhere(t *testing.T, cases []guardCase, limits runner.Limits) []runner.Reply {
	requests := make([]runner.Request, len(cases))
	for i, c := range cases {
		requests[i] = runner.Request{Function: c.function, Limits: limits}
		for _, argument := range c.arguments {
			requests[i].Arguments = append(requests[i].Arguments, json.RawMessage(argument))
		}
	}
	want := askGuards(t, "vm", vm.Target{}, requests)
	for i, c := range cases {
		if got := want[i]; got.OK && got.Value.Plain() != c.want || !got.OK && !strings.HasPrefix(got.Code+": "+got.Message, c.want) {
			t.Errorf("«%s» of %s gives %+v, want %s", c.function, c.arguments, got, c.want)
		}
	}
	onRivals(t, func(t *testing.T, target toolchain.Toolchain) {
		for _, one := range disagreements(requests, want, askGuards(t, target.Name, target, requests)) {
			t.Error(one)
		}
	})
	return want
}

func askGuards(t *testing.T, name string, target runner.Target, requests []runner.Request) []runner.Reply {
	disk, err := source.NewDisk()
	must(t, err)
	options := stage1.EmitOptions{Target: name, Runner: true, Limits: runner.DefaultLimits()}
	program, found, err := stage1.Emit(stage1.Input{Disk: disk, Entries: []string{guardsProgram}}, options)
	if err != nil || diagnostic.HasErrors(found) {
		t.Fatal(found, err)
	}
	replies, err := runner.Ask(target, program, requests)
	must(t, err)
	return replies
}
