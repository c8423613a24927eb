package tests

import (
	"strings"
	"testing"

	"flang/base/runner"
	"flang/internal/toolchain"
	"flang/internal/vm"
	"flang/stage1"
)

// A reply is compared by its value, or by the start of its code and message.
func TestRunnersReadRequestsAlike(t *testing.T) {
	t.Parallel()
	file := saveProgram(t, read(t, "tests/testdata/depth/depth.flang")+"total function «Size» accepts text: string returns number\n  length text\n")
	const notText, notJSON = "CLI: the request is not Unicode text", "CLI: the request is not JSON"
	size := func(text string) string { return `{"fn":"Size","args":[{"s":"` + text + `"}]}` }
	chain := strings.Repeat(`{"v":"Link","f":[["label",{"s":""}],["rest",`, 199_999) + `{"v":"End"}` + strings.Repeat("]]}", 199_999)
	cases := [][2]string{
		{size(`\ud83d\ude00\ufffd`), "2"},
		{size("\ufffd"), "1"},
		{size("a\xffb"), notText},
		{size("\xed\xa0\x80"), notText},
		{size(`a\ud83d`), notText},
		{size(`\ude00\ud83d`), notText},
		{"{\"fn\":\"Size\",\r\"args\":[{\"s\":\"ab\"}]}\r", "2"},
		{size("a\tb"), notJSON},
		{size("a") + "x", notJSON},
		{`{"fn":"Size","args":[{"s":"a"},]}`, notJSON},
		{`{"fn":"Size","args":[{"s":"a"}],"more":NaN}`, notJSON},
		{`{"fn":"Size","args":[{"s":"a"}]`, notJSON},
		{`{"FN":"Size","args":[{"s":"a"}]}`, `CLI: the request has no "fn"`},
		{`{"fn":"Count","fn":"Size","args":[{"s":"a","s":"abc"}]}`, "3"},
		{`{"fn":"Size","args":[{"s":"a","n":"1"}]}`, "CLI: an argument is not in tagged JSON"},
		{`{"fn":"Count","args":[{"n":"1e999"}]}`, "CLI: an argument is not in tagged JSON"},
		{`{"fn":"Count","args":[{"n":"0x10"}]}`, "CLI: an argument is not in tagged JSON"},
		{`{"fn":"Count","args":[{"n":""}]}`, "CLI: an argument is not in tagged JSON"},
		{`{"fn":"Count","args":[{"n":"3"}],"depth":9}`, "CLI: a request is an object"},
		{`{"fn":"Count","args":[{"n":"3"}],"depth":"1e3"}`, "CLI: a request is an object"},
		{`{"fn":"Count","args":[{"n":"3"}],"depth":"99999999999999999999"}`, "CLI: a request is an object"},
		{`{"fn":"Count","args":[{"n":"3"}],"depth":"0"}`, "FLANG_RECURSION_LIMIT: calls nest deeper than the limit of 0,"},
		{`{"fn":"Count","args":[{"n":"3"}],"depth":"-16381"}`, "FLANG_RECURSION_LIMIT: calls nest deeper than the limit of 0,"},
		{`{"fn":"Links","args":[` + chain + "]}", "199999"},
	}
	try := func(t *testing.T, name string, target runner.Target) {
		var requests [][]byte
		for _, c := range cases {
			requests = append(requests, []byte(c[0]))
		}
		lines, err := target.Exchange(emitProgram(t, file, false, stage1.EmitOptions{Target: name, Runner: true}), requests)
		must(t, err)
		for i, c := range cases {
			reply, err := runner.ParseReply(lines[i])
			must(t, err)
			if reply.OK && reply.Value.Plain() != c[1] || !reply.OK && !strings.HasPrefix(reply.Code+": "+reply.Message, c[1]) {
				t.Errorf("%.80q gives %.200s, want %s", c[0], lines[i], c[1])
			}
		}
	}
	t.Run("vm", func(t *testing.T) { try(t, "vm", vm.Target{}) })
	onRivals(t, func(t *testing.T, target toolchain.Toolchain) { try(t, target.Name, target) })
}

// A program can read why a text is no numeral, so that must not follow a platform's version of Unicode.
func TestBadNumeralsAreQuotedAlike(t *testing.T) {
	t.Parallel()
	file := saveProgram(t, "function «Read» accepts text: string returns number\n  to number text\n")
	// One unassigned, one new in Unicode 15 and one in 16; then those that are escaped.
	const shown = "я\u0378\U0001fae8\U0001fae9"
	request := decode[runner.Request](t, `{"fn":"Read","args":[{"s":"`+shown+`\u007f\u00a0\u2065\ufffe\ud83f\udfff\"\n"}]}`)
	request.Limits = runner.DefaultLimits()
	try := func(t *testing.T, name string, target runner.Target) {
		const want = `"` + shown + `\x7f\u00a0\u2065\ufffe\U0001ffff\"\n" is not a decimal numeral`
		if got := ask(t, name, target, file, []runner.Request{request})[0].Message; !strings.HasPrefix(got, want) {
			t.Errorf("got %s", got)
		}
	}
	t.Run("vm", func(t *testing.T) { try(t, "vm", vm.Target{}) })
	onRivals(t, func(t *testing.T, target toolchain.Toolchain) { try(t, target.Name, target) })
}
