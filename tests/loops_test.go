package tests

import (
	"strings"
	"testing"
)

// The conformance cases pin the answers. This shows that the passes which make loops do apply.
func TestOptimiserJoinsAndMakesLoops(t *testing.T) {
	const (
		loop    = "range rt.Items("
		prepend = "rt.Prepend("
		onward  = "match xs\n    case empty then []\n    case x and rest then "
	)
	for _, c := range []struct {
		name, result, body, counted string
		before, after               int
	}{
		{"a chain", "number", "fold (map (filter xs where x → x is greater than 0) as x → x times x) " +
			"starting with 0 as sum and x → sum plus x", loop, 3, 1},
		{"length", "number", "length (filter xs where x → x is greater than 0)", "rt.Len(", 1, 0},
		{"empty", "boolean", "empty (filter xs where x → x is greater than 0)", "rt.IsEmpty(", 1, 0},
		{"a name read once", "number", "let ys equals map xs as x → x times x\n" +
			"  1 plus (fold ys starting with 0 as sum and y → sum plus y)", loop, 2, 1},
		{"a name read twice", "number", "let ys equals map xs as x → x times x\n" +
			"  fold ys starting with 0 as sum and y → sum plus (length ys)", loop, 2, 2},
		{"one side can fail", "list number", "map (map xs as x → item x in xs) as x → x times 2", loop, 2, 1},
		{"both sides can fail", "list number", "map (map xs as x → item x in xs) as x → item x in xs", loop, 2, 2},
		{"recursion under prepend", "list number", onward + "prepend (x times 2) to («F» of rest)", prepend, 1, 0},
		{"an item that waits for the call", "list number", onward + "\n      let ys equals «F» of rest\n" +
			"      prepend (length ys) to ys", prepend, 1, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			path := write(t, "sample.flang", "// surface: en\nmodule «Sample»\n\nfunction «F»\n"+
				"  accepts xs: list number\n  returns "+c.result+"\n  "+c.body+"\n")
			count := func(flags ...string) int {
				args := []string{"emit", path, "--target", "go", "--no-cli", "--file", "sample.flang.go"}
				code, _ := flang(t, 0, append(args, flags...)...)
				return strings.Count(code, c.counted)
			}
			if before, after := count("--no-optimise"), count(); before != c.before || after != c.after {
				t.Errorf("%s: want %d as written and %d optimised, got %d and %d", c.counted, c.before, c.after, before, after)
			}
		})
	}
}
