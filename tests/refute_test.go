package tests

import (
	"fmt"
	"strings"
	"testing"
)

// A counterexample must break its promise when it is run, and a true promise must never get one.
func TestFalseAndNotProvedDiffer(t *testing.T) {
	const program = "module «M»\nrecord «R»\n  size: nat\n  name: string\n" +
		"function «F»\n  accepts %s\n  returns number\n  %s\n  %s\n"
	for _, c := range []struct{ parameters, contract, body, verdict, arguments string }{
		{"n: nat", "ensures «p» result is at least 0", "n", "proved", ""},
		{"n: nat", "ensures «p» result is less than n", "n divided by 2", "false", `{"n": 0}`},
		{"n: nat", "ensures «p» result times 2 is at most n", "n divided by 2", "not-proved", ""},
		{"n: number", "ensures «p» result is at least 0", "n times n", "false", `{"n": "NaN"}`},
		{"n: nat", "ensures «p» result is greater than n", "n plus 0.25", "false", `{"n": 9007199254740991}`},
		{"n: nat", "ensures «p» result is greater than 0", "1 divided by n", "not-proved", ""},
		{"n: number", "requires «r» n is at least 0\n  ensures «p» result is at least 0", "2 divided by n", "false", `{"n": -0}`},
		{"n: nat", "ensures «p» result equals 1", "if n equals 417 then 0 else 1", "false", `{"n": 417}`},
		{"xs: list nat", "ensures «p» result is at most 1", "length xs", "false", `{"xs": [0, 0]}`},
		{"r: «R»", "ensures «p» result is at most r.size", "length r.name", "false", `{"r": {"size": 0, "name": "a"}}`},
		{"n: nat", "requires «r» n is at least 1\n  ensures «p» result is less than n",
			"n divided by 2", "not-proved", ""},
		// Neither a call that fails nor one that never ends is a counterexample.
		{"s: string", "ensures «p» result times result is at least 0", "to number s", "not-proved", ""},
		{"s: string", "ensures «p» result equals length s",
			"if s equals \"no\" then 2 else «F» of `{s}{s}a`", "not-proved", ""},
	} {
		t.Run(c.body, func(t *testing.T) {
			file := saved(t, fmt.Sprintf(program, c.parameters, c.contract, c.body))
			var found []string
			for _, site := range ledgerOf(t, file).Modules[0].Functions[0].Sites {
				if site.Verdict != "" {
					found = append(found, site.Verdict, site.Counterexample)
				}
			}
			if len(found) != 2 || found[0] != c.verdict || found[1] != c.arguments {
				t.Fatalf("got %q, want %s %s", found, c.verdict, c.arguments)
			}
			text, _ := flang(t, 0, "check", "--proof", "ledger", file)
			if strings.Contains(text, "not proved") != (c.verdict == "not-proved") ||
				strings.Contains(text, "false for "+c.arguments) != (c.verdict == "false") {
				t.Errorf("the text does not say %s:\n%s", c.verdict, text)
			}
			_, warnings := flang(t, 0, "check", file)
			if strings.Contains(warnings, "«p» of «F» is false for "+c.arguments) != (c.verdict == "false") {
				t.Errorf("plain check does not say %s:\n%s", c.verdict, warnings)
			}
			if c.verdict == "false" {
				out, complaints := flang(t, 1, "run", file, "--function", "F", "--args", c.arguments)
				if !strings.Contains(out+complaints, "FLANG_PROPERTY") {
					t.Errorf("the counterexample gives %s%s", out, complaints)
				}
			}
		})
	}
}
