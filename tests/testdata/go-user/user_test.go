package user

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"example.test/one"
	"example.test/two"
)

func errorOf[T any](_ T, err error) error { return err }

func TestResults(t *testing.T) {
	counter, err := one.Counter()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := one.Shout(counter); got != "a!!!" || err != nil {
		t.Errorf("Shout: %q, %v", got, err)
	}
	given := []float64{1, 2, 99}
	got, err := two.Aliases(given[:2])
	if err != nil || !slices.Equal(got[1], []float64{1, 2, 7}) || given[2] != 99 {
		t.Errorf("Aliases: %v, %v, and the argument is now %v", got, err, given)
	}
	if got, err := two.Deep(20000, two.Limits{Depth: 20001}); got != 20000 || err != nil {
		t.Errorf("Deep: %v, %v", got, err)
	}
}

func TestFailures(t *testing.T) {
	for i, c := range []struct {
		err  error
		code string
	}{
		{errorOf(one.Count(1.5, "")), "FLANG_TYPE"},
		{errorOf(one.Count(1, "\xff")), "FLANG_TYPE"},
		{errorOf(one.Lean(1, nil)), "FLANG_TYPE"},
		{errorOf(one.Lean(1, one.Node{Left: one.Leaf{}, Size: -1})), "FLANG_TYPE"},
		{errorOf(one.Init([]any{1}, nil)), "FLANG_TYPE"},
		{errorOf(one.Shout(one.FunctionFromStringToString{})), "FLANG_APPLY"},
		{errorOf(one.Deep(5, one.Limits{Depth: 5})), "FLANG_RECURSION_LIMIT"},
		{errorOf(one.Lean(1_100_000, one.Leaf{}, one.Limits{Steps: 2_000_000})), "FLANG_RECURSION_LIMIT"},
		{errorOf(one.DeepValues(1_100_000)), "FLANG_RECURSION_LIMIT"},
	} {
		var failure *one.Failure
		if !errors.As(c.err, &failure) || failure.Code != c.code {
			t.Errorf("case %d: got %v, want %s", i, c.err, c.code)
		}
	}
}

func TestRunnerGoesOnAfterFailures(t *testing.T) {
	cases := [][2]string{
		{`{"fn":`, "CLI"},
		{`[]`, "CLI"},
		{`null`, "CLI"},
		{`{"fn":"Deep","args":[3]}`, "CLI"},
		{`{"fn":"Deep","args":[{"n":"3"}],"steps":4}`, "CLI"},
		{`{"fn":"Nobody"}`, "FLANG_UNKNOWN_NAME"},
		{`{"fn":"Deep","args":[]}`, "FLANG_TYPE"},
		{`{"fn":"Unused","args":[{"w":"u8","v":"256"}]}`, "FLANG_TYPE"},
		{`{"fn":"Lean","args":[{"n":"1100000"},{"v":"Leaf"}]}`, "FLANG_RECURSION_LIMIT"},
		{`{"fn":"Deep","args":[{"n":"3"}],"steps":"3"}`, "FLANG_RECURSION_LIMIT"},
		{`{"fn":"Deep","args":[{"n":"3"}],"steps":"4"}`, ""},
	}
	var in, out strings.Builder
	for _, c := range cases {
		in.WriteString(c[0] + "\r\n\n")
	}
	if err := one.Serve(strings.NewReader(in.String()), &out); err != nil {
		t.Fatal(err)
	}
	replies := json.NewDecoder(strings.NewReader(out.String()))
	for _, c := range cases {
		var reply struct {
			OK   bool
			Code string
		}
		if err := replies.Decode(&reply); err != nil || reply.Code != c[1] || reply.OK != (c[1] == "") {
			t.Errorf("%s: got %+v (%v), want %q", c[0], reply, err, c[1])
		}
	}
}
