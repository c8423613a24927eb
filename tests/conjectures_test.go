package tests

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"flang/base/runner"
)

// definitions has several ways to write each function that the conjectures speak of, after its first line.
// $P is a test of x, and $F a number made of x.
var definitions = [][]string{
	{"«Size» accepts xs: list number returns number", "length xs",
		"if empty xs then 0 else 1 plus («Size» of (tail xs))",
		"fold xs starting with 0 as count and x → count plus 1"},
	{"«Then» accepts xs: list number, ys: list number returns list number",
		"if empty xs then ys else prepend (head xs) to («Then» of (tail xs) and ys)",
		"fold ys starting with xs as all and x → add x to all"},
	{"«Mirror» accepts xs: list number returns list number",
		"if empty xs then [] else add (head xs) to («Mirror» of (tail xs))",
		"fold xs starting with [] as all and x → prepend x to all"},
	{"«Passes» accepts x: number returns boolean", "$P"},
	{"«Kept» accepts xs: list number returns list number", "filter xs where x → «Passes» of x",
		"fold xs starting with [] as all and x → if «Passes» of x then add x to all else all",
		"if empty xs then [] else if «Passes» of (head xs) then prepend (head xs) to («Kept» of (tail xs))\n" +
			"  else «Kept» of (tail xs)"},
	{"«Changed» accepts xs: list number returns list number", "map xs as x → $F",
		"fold xs starting with [] as all and x → add ($F) to all"},
	{"«Sum» accepts xs: list number returns number", "fold xs starting with 0 as sum and x → sum plus x",
		"if empty xs then 0 else (head xs) plus («Sum» of (tail xs))"},
	{"«Largest» accepts ns: list nat returns number",
		"fold ns starting with 0 as best and x → if x is greater than best then x else best"},
	{"«Taken» accepts xs: list number, n: nat returns list number",
		"if empty xs or n is at most 0 then [] else prepend (head xs) to («Taken» of (tail xs) and (n minus 1))"},
	{"«Leaves» accepts t: «Tree» returns list number",
		"match t\n    case «Leaf» {value} then [value]\n" +
			"    case «Fork» {left, right} then «Then» of («Leaves» of left) and («Leaves» of right)"},
	{"«Flipped» accepts t: «Tree» returns «Tree»",
		"match t\n    case «Leaf» then t\n" +
			"    case «Fork» {left, right} then «Fork» {left = «Flipped» of right, right = «Flipped» of left}"},
}

// theorems are true however the functions are written. Each has its hypotheses first, and a semicolon after each.
// $D is a divisor, and $L a list.
var theorems = []string{
	"(«Size» of $L) is at least 0",
	"(«Size» of xs) equals (length xs)",
	"(length («Then» of xs and ys)) equals (length xs) plus (length ys)",
	"(«Size» of («Then» of xs and ys)) equals («Size» of xs) plus («Size» of ys)",
	"(length («Mirror» of xs)) equals (length xs)",
	"(«Mirror» of («Mirror» of xs)) equals xs",
	"(«Mirror» of («Then» of xs and ys)) equals («Then» of («Mirror» of ys) and («Mirror» of xs))",
	"(length («Kept» of xs)) is at most (length xs)",
	"(«Kept» of («Kept» of xs)) equals («Kept» of xs)",
	"(«Kept» of («Then» of xs and ys)) equals («Then» of («Kept» of xs) and («Kept» of ys))",
	"(«Kept» of $L) contains x; «Passes» of x",
	"xs contains x; «Passes» of x; («Kept» of xs) contains x",
	"xs contains x; («Then» of xs and ys) contains x",
	"(length («Changed» of xs)) equals (length xs)",
	"(length («Taken» of $L and n)) is at most n",
	"(length xs) is at most n; («Taken» of xs and n) equals xs",
	"not empty xs; (head («Then» of xs and ys)) equals (head xs)",
	"n is at least 1; n is at most (length xs); xs contains (item n in xs)",
	"(«Sum» of ns) is at least 0",
	"ns contains n; n is at most («Largest» of ns)",
	"(for all z from xs: z is at least 0); («Sum» of xs) is at least 0",
	"(«Flipped» of («Flipped» of t)) equals t",
	"(length («Leaves» of t)) is at least 1",
	"(length («Leaves» of («Flipped» of t))) equals (length («Leaves» of t))",
	"n is at most 9007199254740990; (n plus 2) minus 2 equals n",
	"n is at most 9007199254740990; n plus 1 is less than n plus 2",
	"n is at most 4503599627370496; m is at most 4503599627370496; (n plus m) minus m equals n",
	"n is at most 3002399751580330; (n times 3) modulo 3 equals 0",
	"i is at least -9007199254740990; (i minus 2) plus 2 equals i",
	"n plus m is at least n",
	"m is at least 1; (n divided wholly by m) times m plus n modulo m equals n",
	"m is at least 1; n modulo m is less than m",
	"(n divided wholly by $D) is at most n",
	"i is at most 0; i modulo $D is at most 0",
	"m is at least 1; n divided by m is at most n",
	"n modulo 2 equals 0; (n divided by 2) times 2 equals n",
	"x plus y equals y plus x",
	"x is at most y; y is at most x; x is not equal to 0; y is not equal to 0; x equals y",
	"x is at least 0; x plus 1 is at least x",
	"x is at most x; y is at most y; (x is less than y or y is at most x)",
	"x is at least 0; y is at least 0; x plus y is at least 0",
	"x is at least 1; y is at least 1; x times y is at least 1",
	"x is greater than 0; x plus 0 equals x",
	"x is at least 0; x is at most 9007199254740991; x minus x equals 0",
}

// slips turn a theorem into a near miss: one match of a pattern becomes one of its replacements.
var slips = []struct {
	pattern      *regexp.Regexp
	replacements []string
}{
	{orderWords, []string{"is less than", "is at most", "is greater than", "is at least", "equals"}},
	{regexp.MustCompile(`[^;]+; `), []string{""}},
	{regexp.MustCompile(`\b(?:plus|minus)\b`), []string{"plus", "minus"}},
	{regexp.MustCompile(`\b(?:xs|ys)\b`), []string{"xs", "ys", "(«Mirror» of xs)", "(«Kept» of xs)", "(tail xs)"}},
	{regexp.MustCompile(`\b[nm]\b`), []string{"n", "m"}},
	{regexp.MustCompile(`\b[xy]\b`), []string{"x", "y"}},
	{regexp.MustCompile(`\bns\b`), []string{"(prepend 9007199254740991 to ns)", "(tail ns)"}},
	{regexp.MustCompile(`«Flipped» of `), []string{""}},
	{regexp.MustCompile(`\b[01]\b`), []string{"0", "1", "2"}},
	{regexp.MustCompile(`9007199254740990`), []string{"9007199254740991"}},
	{regexp.MustCompile(`4503599627370496`), []string{"4503599627370497"}},
	{regexp.MustCompile(`3002399751580330`), []string{"3002399751580331"}},
}

// needle is a hypothesis that no sample meets. The solver gives up early on a claim that its samples refute, so
// only behind this does a false one get the whole search.
const needle, needleValue = "k times 3 equals 2333331; ", "777777"

var (
	wholes = []string{"0", "1", "2", "3", "7", "3002399751580331", "4503599627370496", "4503599627370497",
		"9007199254740990", "9007199254740991"}
	doubles = slices.Concat(wholes[:3], wholes[8:],
		[]string{"-0", "-1", "0.1", "0.5", "NaN", "Infinity", "-Infinity", "9007199254740992", "1e308"})
	variableName  = regexp.MustCompile(`\b(?:xs|ys|ns|[xynmikt])\b`)
	variableTypes = map[string]string{"xs": "list number", "ys": "list number", "ns": "list nat", "x": "number",
		"y": "number", "n": "nat", "m": "nat", "k": "nat", "i": "integer", "t": "«Tree»"}
)

// A conjecture is a theorem or a near miss, with arguments to try it on.
type conjecture struct {
	text      string
	isTheorem bool
	arguments [][]json.RawMessage
}

func (j conjecture) variables() []string {
	return slices.Compact(slices.Sorted(slices.Values(variableName.FindAllString(j.text, -1))))
}

// function puts the conjecture where the shape has %s.
func (j conjecture) function(name, shape string) string {
	var parameters []string
	for _, variable := range j.variables() {
		parameters = append(parameters, variable+": "+variableTypes[variable])
	}
	parts := strings.Split(j.text, "; ")
	for at, hypothesis := range parts[:len(parts)-1] {
		parts[at] = "not (" + hypothesis + ")"
	}
	head := fmt.Sprintf("total function «%s» accepts %s returns boolean\n  ", name, strings.Join(parameters, ", "))
	return head + fmt.Sprintf(shape, strings.Join(parts, " or ")) + "\n"
}

func (j conjecture) requests(name string) (requests []runner.Request) {
	for _, arguments := range j.arguments {
		request := runner.Request{Function: name, Arguments: arguments, Limits: runner.DefaultLimits()}
		requests = append(requests, request)
	}
	return requests
}

func (c campaign) oneOf(choices ...string) string { return choices[c.IntN(len(choices))] }

func (c campaign) definitions() string {
	text := "// surface: en\ntype «Tree»\n  variant «Leaf» contains value: number\n" +
		"  variant «Fork» contains left: «Tree», right: «Tree»\n"
	for _, ways := range definitions {
		text += "total function " + ways[0] + "\n  " + c.oneOf(ways[1:]...) + "\n"
	}
	return strings.NewReplacer(
		"$P", c.oneOf("x is greater than 0", "x is not equal to 0", "x modulo 2 equals 1", "x plus 1 equals x"),
		"$F", c.oneOf("x plus 1", "x times x", "1 divided by x", "0 minus x"),
	).Replace(text)
}

func (c campaign) conjecture(isTheorem bool) conjecture {
	theorem := strings.NewReplacer(
		"$D", c.oneOf("2", "3", "10", "4503599627370495"),
		"$L", c.oneOf("xs", "(«Mirror» of xs)", "(«Changed» of xs)", "(«Then» of xs and ys)"),
	).Replace(c.oneOf(theorems...))
	j := conjecture{text: theorem, isTheorem: isTheorem}
	for !isTheorem && j.text == theorem {
		slip := slips[c.IntN(len(slips))]
		if spans := slip.pattern.FindAllStringIndex(theorem, -1); spans != nil {
			span := spans[c.IntN(len(spans))]
			j.text = theorem[:span[0]] + c.oneOf(slip.replacements...) + theorem[span[1]:]
		}
	}
	if c.IntN(2) == 0 {
		j.text = needle + j.text
	}
	for range 150 {
		var arguments []json.RawMessage
		for _, variable := range j.variables() {
			arguments = append(arguments, asJSON(c.T, c.argument(variable, 3)))
		}
		j.arguments = append(j.arguments, arguments)
	}
	return j
}

func (c campaign) argument(variable string, size int) any {
	switch variable {
	case "k":
		return spelledNumber(needleValue)
	case "n", "m":
		return spelledNumber(c.oneOf(wholes...))
	case "i":
		return spelledNumber(c.oneOf(c.oneOf(wholes...), "-"+c.oneOf(wholes[1:]...)))
	case "x", "y":
		return spelledNumber(c.oneOf(doubles...))
	case "t":
		if size == 0 || c.IntN(3) == 0 {
			return tagged{"v": "Leaf", "f": [][]any{{"value", c.argument("x", 0)}}}
		}
		return tagged{"v": "Fork", "f": [][]any{{"left", c.argument("t", size-1)}, {"right", c.argument("t", size-1)}}}
	}
	items := make([]any, c.IntN(size+1))
	for at := range items {
		items[at] = c.argument(map[string]string{"xs": "x", "ys": "x", "ns": "n"}[variable], 0)
	}
	return tagged{"l": items}
}

// conjectures gives as many theorems as near misses. Each of those has been run, and keeps just the arguments on
// which it was false or failed.
func (c campaign) conjectures(header string, count int) (chosen []conjecture) {
	var all []conjecture
	program := draft{text: header}
	for at := range 6 * count {
		j, name := c.conjecture(at < count), fmt.Sprint("Claim ", at)
		all = append(all, j)
		program.text += j.function(name, "%s")
		program.requests = append(program.requests, j.requests(name)...)
	}
	replies := c.answers(program, false)
	for _, j := range all {
		own := replies[:len(j.arguments)]
		replies = replies[len(own):]
		at := slices.IndexFunc(own, func(r runner.Reply) bool { return !r.OK || r.Value.Plain() == "false" })
		switch {
		case j.isTheorem && at >= 0:
			c.Fatalf("the theorem %s is false for %s\n%s", j.text, j.arguments[at], header)
		case j.isTheorem:
			chosen = append(chosen, j)
		case at >= 0 && len(chosen) < 2*count:
			j.arguments = j.arguments[at : at+1]
			chosen = append(chosen, j)
		}
	}
	return chosen
}

// answers runs a program that must be accepted, on arguments that must be too.
func (c campaign) answers(program draft, isAudited bool) []runner.Reply {
	replies, isAccepted := c.ask(saveProgram(c.T, program.text), program, isAudited)
	isMistake := func(reply runner.Reply) bool { return !reply.OK && reply.Code != "FLANG_BUILTIN_ARGS" }
	if !isAccepted {
		c.Fatalf("seed %d: refused:\n%s", *soundnessSeed, program.text)
	} else if at := slices.IndexFunc(replies, isMistake); at >= 0 {
		c.Fatalf("seed %d: %s: %s\n%s\n%s",
			*soundnessSeed, replies[at].Code, replies[at].Message, asJSON(c.T, program.requests[at]), program.text)
	}
	return replies
}

func TestNoFalseConjectureIsProved(t *testing.T) {
	c := newCampaign(t)
	for range 3 * *soundnessScale {
		header := c.definitions()
		all := c.conjectures(header, 10)
		functions := make([]string, len(all))
		for at, j := range all {
			shape := c.oneOf("ensures", "assert") + " «it holds» %s\n  true"
			functions[at] = j.function(fmt.Sprint("Claim ", at), shape)
		}
		rows := ledgerOf(t, saveProgram(t, header+strings.Join(functions, ""))).Modules[0].Functions
		proved := draft{text: header}
		for at, j := range all {
			r := rows[len(definitions)+at]
			isProved := r.Counts["ensures"].Proved+r.Counts["assert"].Proved == 1
			c.counts[map[bool]string{true: "true", false: "false"}[j.isTheorem]]++
			if isProved && !j.isTheorem {
				t.Errorf("seed %d: proved, but false for %s\n%s%s",
					*soundnessSeed, j.arguments[0], header, functions[at])
			} else if isProved {
				c.counts["true and proved"]++
				proved.text += functions[at]
				proved.requests = append(proved.requests, j.requests(r.Name)...)
			}
		}
		c.counts["audited calls"] += len(c.answers(proved, true))
	}
	c.demand(c.counts["true"]*9/10, "false")
	c.demand(c.counts["true"]*2/3, "true and proved")
}
