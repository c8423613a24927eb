package runner

import (
	"strings"
	"testing"
)

func TestTaggedBecomesPlain(t *testing.T) {
	const depth = 20_000
	for tagged, plain := range map[string]string{
		`null`: `null`,
		`true`: `true`,
		`{"l":[{"n":"-0"},{"n":"1e+21"},{"n":"NaN"},{"n":"-Infinity"}]}`: `[-0,1e+21,"NaN","-Infinity"]`,
		`{"s":"я<\"\n"}`:                         `"я<\"\n"`,
		`{"r":[["b",{"l":[]}],["a",false]]}`:     `{"b":[],"a":false}`,
		`{"v":"None"}`:                           `{"variant":"None","fields":{}}`,
		`{"v":"Some","f":[["value",{"r":[]}]]}`:  `{"variant":"Some","fields":{"value":{}}}`,
		`{"w":"i64","v":"-9007199254740991"}`:    `-9007199254740991`,
		`{"w":"i64","v":"9007199254740992"}`:     `"9007199254740992"`,
		`{"w":"u64","v":"18446744073709551615"}`: `"18446744073709551615"`,

		strings.Repeat(`{"l":[`, depth) + strings.Repeat(`]}`, depth): strings.Repeat("[", depth) + strings.Repeat("]", depth),
	} {
		reply, err := ParseReply([]byte(`{"ok":true,"value":` + tagged + "}\n"))
		if got := reply.Value.Plain(); err != nil || !reply.OK || got != plain {
			t.Errorf("%.80s: got %.80s, %v; want %.80s", tagged, got, err, plain)
		}
	}
}

func TestMalformedRepliesAreErrors(t *testing.T) {
	for _, line := range []string{``, `[]`, `{"ok":true,"value":3}`, `{"ok":true,"value":{"x":"3"}}`, `{"ok":true,"value":{"l":[`} {
		if reply, err := ParseReply([]byte(line)); err == nil {
			t.Errorf("%s: got %+v", line, reply)
		}
	}
}

func TestTheDeepestValueIsReadAndWritten(t *testing.T) {
	const depth = 1_000_000
	tagged := strings.Repeat(`{"r":[["a",`, depth) + "null" + strings.Repeat("]]}", depth)
	reply, err := ParseReply([]byte(`{"ok":true,"value":` + tagged + "}"))
	if err != nil || reply.Value.Plain() != strings.Repeat(`{"a":`, depth)+"null"+strings.Repeat("}", depth) {
		t.Fatal("it is changed:", err)
	}
	if lines := strings.Count(reply.Value.Lines(), "\n"); lines != depth+1 {
		t.Errorf("it has %d lines", lines)
	}
}
