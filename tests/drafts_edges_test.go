package tests

import (
	"encoding/json"
	"fmt"
	"strings"

	"flang/base/runner"
)

// grammar maps each sort to its templates. The first `leaves` of them have no part of any sort that
// could go on for ever. In a template, a dollar and a capital letter stand for something of that sort.
type grammar map[byte]struct {
	leaves    int
	templates []string
}

func (a *author) derive(rules grammar, depth int, template string) string {
	pieces := strings.Split(template, "$")
	for at, piece := range pieces[1:] {
		rule := rules[piece[0]]
		choices := rule.templates
		if depth <= 0 {
			choices = choices[:rule.leaves]
		}
		pieces[at+1] = a.derive(rules, depth-1, a.one(choices...)) + piece[1:]
	}
	return strings.Join(pieces, "")
}

func newRequest(function string, arguments ...any) runner.Request {
	request := runner.Request{Function: function, Limits: runner.Limits{Steps: 5000, Depth: 200}}
	for _, value := range arguments {
		argument, _ := json.Marshal(value) // It is made of maps, slices and strings.
		request.Arguments = append(request.Arguments, argument)
	}
	return request
}

// Each use of a `nat` here is a site that rests on its range alone.
const rangesHeader = `// surface: en
record «Box» of «A»
  value: «A»
record «Source» of «A»
  next: number → «A»
record «Wild»
  content: state «Anything»
total function «Same» of «A» accepts value: «A» returns «A»
  value
total function «Either» of «A» accepts is-first: boolean, first: «A», second: «A» returns «A»
  if is-first then first else second
total function «Each» of «A» and «B» accepts items: list «A», change: «A» → «B» returns list «B»
  map items as one → change of one
total function «Pull» of «A» accepts source: «Source» of «A», x: number returns «A»
  let next equals source.next
  next of x
total function «Parity» accepts n: nat returns nat
  if n equals 0 then 0 else item ((n modulo 2) plus 1) in [7, 8]
total function «Third» accepts n: nat returns number
  requires «small» n is at most 2
  item (n plus 1) in [4, 5, 6]
total function «Below» accepts x: number returns number
  x minus 1.5
total function «Shifted» accepts amount: nat, x: number returns number
  x plus (item ((amount modulo 2) plus 1) in [0, -1])
total function «Open» accepts box: «Box» of nat returns nat
  box.value
total function «First» accepts counts: list nat returns nat
  if empty counts then 0 else head counts
total function «Counted» accepts make: number → nat, x: number returns nat
  make of x
total function «Drawn» accepts source: «Source» of nat, x: number returns nat
  «Pull» of source and x
total function «Twice» of «A» accepts change: «A» → «A», value: «A» returns «A»
  change of (change of value)
total function «Put» of «A» accepts box: «Box» of «A», is-new: boolean, value: «A» returns «Box» of «A»
  if is-new then {box | value} else box
total function «Through» accepts change: (list nat) → (list nat), counts: list nat returns list nat
  change of counts
total function «Longer» accepts counts: list nat returns list nat
  add («Parity» of («First» of counts)) to counts
total function «Lower» accepts items: list number returns list number
  map items as one → one minus 1
total function «Root» accepts w: weight returns weight
  ensures «not negative» result is at least 0
  w
`

// The sorts: N is what the language takes for a nat, X any number, L a list of N, M any list, F a
// function value, K one on lists, C a box and B a test.
var rangeRules = grammar{
	'N': {3, []string{"n", "(length xs)", "-0", "(«Parity» of $N)", "(«Same» of $N)", "(«Either» of $B and $N and $N)",
		"(«Open» of (record «Box» {value = $X}))", "(«Open» of («Same» of (record «Box» {value = $N})))",
		"(«First» of $L)", "(«Counted» of $F and $X)", "(«Drawn» of (record «Source» {next = $F}) and $X)",
		"(if (x modulo 1) equals 0 and also x is at most (length xs) then x else $N)",
		"(if n is not equal to 0 then n minus 1 else $N)", "(record «Wild» {content = $X}).content",
		"(«Pull» of (record «Source» {next = function «Parity»}) and $X)", "(g of $X)",
		"(«Open» of $C)", `(if $B then $N else unreachable "n")`}},
	'X': {3, []string{"x", "x", "n", "$N", "($X minus 1)", "(f of $X)", "(«Root» of (if $B then w else $X))",
		"(fold $M starting with w as least and y → if least is less than y then least else y)",
		"(fold $M starting with (record «Box» {value = n}) as box and y → if $B then box else {box | value = y}).value"}},
	'L': {2, []string{"ns", "[n, -0]", "(fold $M starting with [] as kept and y → add y to kept)",
		"(fold $L starting with [] as kept and y → add («First» of kept) to (add y to kept))",
		"(«Each» of $M and (function «Parity»))", "(«Each» of $M and g)", "(«Same» of $L)", "(map $M as y → $N)",
		"(«Through» of $K and $L)", "(«Twice» of (function «Longer») and $L)"}},
	'K': {2, []string{"(function «Longer»)", "(function «Longer»)", "(function «Lower»)", "(«Same» of $K)"}},
	'C': {1, []string{"(record «Box» {value = n})", "(«Put» of $C and $B and (n minus 1))", "(«Put» of $C and $B and $X)"}},
	'M': {2, []string{"xs", "[x]", "$L", "(«Each» of $M and $F)", "(«Twice» of $K and $M)"}},
	'F': {3, []string{"(function «Parity»)", "(function «Below»)", "(function «Third»)", "(«Same» of $F)",
		"(function «Shifted» with amount equal to $N)", "(if $B then $F else $F)", "(if false then $F else f)"}},
	'B': {2, []string{"(empty xs)", "(x is less than 1)", "($X is at most $X)"}},
}

// ranging sends numbers into declared ranges by every loose route, and takes function values from outside.
func (a *author) ranging() draft {
	text := rangesHeader + "total function «Main»\n" +
		"  accepts n: nat, x: number, w: weight, xs: list number, ns: list nat, f: number → number, g: number → nat\n" +
		"  returns nat\n" +
		a.derive(rangeRules, 0, "  let unused equals if false then [$F, $F, function «Shifted» with amount equal to 1] else []\n") +
		a.derive(rangeRules, 3, "  let other equals $X\n  «Parity» of $N\n")
	written := draft{text: text}
	for range 60 {
		values := boundaries{Rand: a.Rand, size: a.IntN(4), isSmall: a.IntN(2) == 0}
		function := func() any {
			if a.IntN(4) == 0 {
				return tagged{"v": "Shifted", "f": [][]any{{"amount", values.number("integer")}}}
			}
			return tagged{"v": a.one("Parity", "Below", "Third")}
		}
		written.requests = append(written.requests, newRequest("Main", values.number("nat"), values.number("number"),
			values.number("weight"), values.list("number"), values.list("nat"), function(), function()))
	}
	return written
}

const contractsHeader = `// surface: en
record «Knot»
  next: «Knot» → number
function «Spin» accepts xs: list number returns number
  «Spin» of xs
total function «Front» accepts xs: list number returns number
  head xs
total function «Sum» accepts xs: list number returns number
  if empty xs then 0 else (head xs) plus («Sum» of (tail xs))
total function «Second» accepts xs: list number returns number
  «Front» of (tail xs)
total function «Applied» accepts change: (list number) → number, xs: list number returns number
  change of xs
total function «Pull» accepts knot: «Knot» returns number
  let next equals knot.next
  next of knot
`

// The sorts: C is a condition, N a number, L a list and G the name of a generated function.
var contractRules = grammar{
	'C': {2, []string{"not empty xs", "(length xs) is at least 0", "$N equals $N", "$N is at least 0", "$N is at least 0",
		"(empty xs or $N is greater than 0)", "(head xs) equals (head xs)", "(«Front» of xs) equals («Front» of xs)",
		"(«Second» of xs) equals («Second» of xs)", "(«Second» of xs) is at least 0",
		`($C or unreachable "c")`, `(empty (map xs as y → unreachable "m"))`, "(«$G» of xs) is at least 0"}},
	'N': {4, []string{"(head xs)", "(«Front» of xs)", "(«Sum» of xs)", "(«Second» of xs)", "(«Sum» of $L)", "(«Front» of $L)",
		"(«$G» of $L)", "(«$G» of xs)", "(«Applied» of (function «$G») and $L)", "(«Spin» of xs)",
		"(«Pull» of (record «Knot» {next = function «Tied»}))"}},
	'L': {2, []string{"xs", "[1]", "(tail xs)", "(add 1 to xs)"}},
	'G': {3, []string{"One", "Two", "Three"}},
}

// contracting writes total functions whose contracts call functions, each other among them. If they
// are accepted they must end.
func (a *author) contracting() draft {
	text := contractsHeader + declaration("total function «Tied»", "accepts knot: «Knot»",
		[]string{a.one("", "", "ensures «again» («Pull» of knot) is at least 0"), "0"})
	names := contractRules['G'].templates
	for at, name := range names {
		var lines []string
		if a.IntN(3) > 0 {
			lines = append(lines, a.derive(contractRules, 1+a.IntN(2), "requires «demand» $C"))
		}
		if a.IntN(2) == 0 {
			lines = append(lines, a.derive(contractRules, 2, a.one("ensures «promise» $C", "ensures «promise» result is at least $N")))
		}
		body := "length xs"
		if at > 0 {
			call := fmt.Sprintf("«%s» of xs", names[a.IntN(at)])
			body = a.derive(contractRules, 1, a.one(call, "if $C then "+call+" else 0"))
		}
		text += declaration("total function «"+name+"»", "accepts xs: list number", append(lines, body))
	}
	written := draft{text: text}
	for _, name := range names {
		for range 10 {
			values := boundaries{Rand: a.Rand, size: a.IntN(4), isSmall: true}
			written.requests = append(written.requests, newRequest(name, values.list("number")))
			written.mustEnd = append(written.mustEnd, true)
		}
	}
	return written
}

const processesHeader = `// surface: en
record «Box» of «A»
  value: «A»
record «Job»
  work: number → number
record «Errand»
  steps: list «Action»
type «Count» is nat
type «Amount» is number
type «Word» is string
type «Digits» is exact integer
record «Reply»
  «state»: «Count»
  actions: list «Action»
total function «Zero» returns «Count»
  0
total function «Open» accepts box: «Box» of nat returns nat
  box.value
total function «Pick» accepts i: number returns number
  item i in [1]
total function «Parity» accepts n: nat returns number
  n modulo 2
total function «Inverse» accepts x: number returns number
  requires «not zero» x is not equal to 0
  1 divided by x
total function «Promised» accepts x: number returns number
  ensures «positive» result is greater than 0
  x
total function «Idle» of «M» accepts count: «Count», message: «M» returns «Reply»
  record «Reply» {«state» = count, actions = []}
total function «Work» accepts count: «Count», job: «Job» returns «Reply»
  let work equals job.work
  let done equals [work of 0, work of -1]
  record «Reply» {«state» = count, actions = []}
total function «Obey» accepts count: «Count», errand: «Errand» returns «Reply»
  record «Reply» {«state» = count, actions = errand.steps}
`

// The sorts: A is an action, S a state, F a function's name and W an addressee.
var processRules = grammar{
	'A': {9, []string{`variant «send» {«to» = $W, message = x}`,
		`variant «send» {«to» = (join "Count" with "er"), message = x}`, `variant «stop» {reason = "tired"}`,
		`variant «send» {«to» = "Worker", message = record «Job» {work = function «$F»}}`,
		`variant «send» {«to» = (join "Work" with "er"), message = record «Job» {work = function «$F»}}`,
		`variant «spawn» {kind = "Counter", name = $W, message = 1}`,
		`variant «deliver» {kind = "Reader", name = $W, message = "a"}`,
		`variant «send» {«to» = (join "Tell" with "er"), message = [x]}`,
		`variant «after» {delay = 1, «to» = $W, message = x}`,
		`variant «send» {«to» = "Servant", message = record «Errand» {steps = [$A]}}`,
		`variant «send» {«to» = "Servant", message = record «Errand» {steps = [$A, $A]}}`}},
	'S': {3, []string{"count", "count", "«Open» of (record «Box» {value = x})"}},
	'F': {4, []string{"Pick", "Parity", "Inverse", "Promised"}},
	'W': {4, []string{`(join "Count" with "er")`, `(join "Read" with "er")`, `(join "n" with "ew")`, `(join "" with "")`}},
}

// communicating writes a process that hands others function values, actions and numbers that may not fit.
func (a *author) communicating() string {
	text := processesHeader + "total function «Start» accepts count: «Count», x: «Amount» returns «Reply»\n" +
		a.derive(processRules, 1, "  record «Reply» {«state» = $S, actions = [$A, $A]}\n")
	supervision := "supervision «All»\n"
	for _, p := range [][3]string{
		{"Source", "Amount", "Start"}, {"Worker", "Job", "Work"}, {"Servant", "Errand", "Obey"},
		{"Counter", "Count", "Idle"}, {"Reader", "Word", "Idle"}, {"Teller", "Digits", "Idle"},
	} {
		mailbox := ""
		if p[0] != "Source" && a.IntN(3) == 0 {
			mailbox = " with mailbox 1"
		}
		text += fmt.Sprintf("process «%s»\n  state «Count»\n  starts with «Zero»\n  accepts «%s»%s\n  handles «%s»\n",
			p[0], p[1], mailbox, p[2])
		supervision += fmt.Sprintf("  process «%s» strategy «restart»\n", p[0])
	}
	return text + supervision + "run «all»\n  seed 1\n  given «Source» accepts 1\n" +
		"  given «Source» accepts -1\n  given «Source» accepts 0.5\n  expected run equals \"quiescent\"\n"
}
