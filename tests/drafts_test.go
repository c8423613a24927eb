package tests

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"flang/base/runner"
)

// author writes programs that are meant to be almost provable: a site usually stands under a test
// that would prove it, give or take one. Every name has one type throughout and is often rebound.
type author struct {
	*rand.Rand
	// callees are the functions that the one being written may call.
	callees []string
}

// draft is a program, with calls of it.
type draft struct {
	text     string
	requests []runner.Request
	// mustEnd marks the requests that are too small to use up their steps in a total function.
	mustEnd []bool
}

const draftHeader = `// surface: en
module «Draft»
  exports «Main», «Cursor»
record «Cursor»
  place: number
  rest: list number
total function «Same» of «T» accepts value: «T» returns «T»
  value
`

const draftParameters = "accepts i: %s, j: %s, xs: list number, ys: list %s, s: string, c: «Cursor»"

func (a *author) one(choices ...string) string { return choices[a.IntN(len(choices))] }

// fill replaces each capital letter after a dollar by something of that sort: N a number, L a list,
// S a string, C a cursor, B a test, O an order, K a small literal, V the name of a number.
func (a *author) fill(depth int, templates ...string) string {
	pieces := strings.Split(a.one(templates...), "$")
	for at, piece := range pieces[1:] {
		pieces[at+1] = a.expression(piece[0], depth-1) + piece[1:]
	}
	return strings.Join(pieces, "")
}

func (a *author) expression(sort byte, depth int) string {
	isLeaf := depth <= 0 || a.IntN(3) == 0
	switch {
	case sort == 'K':
		return a.one("0", "1", "1", "1", "2", "3")
	case sort == 'V':
		return a.one("i", "j")
	case sort == 'O':
		return a.one("is less than", "is at most", "is greater than", "is at least", "equals", "is not equal to")
	case sort == 'B' && isLeaf:
		return a.fill(depth, "($N $O $N)", "($V $O $N)", "($V $O $K)", "(empty $L)", "(empty $S)")
	case sort == 'B':
		return a.fill(depth, "($N $O $N)", "(not $B)", "($B and also $B)", "($B or $B)", "(($V modulo 1) equals 0)",
			"($L equals $L)", "($S begins with $S)", "($L contains $N)", "(if $B then $B else $B)")
	case sort == 'N' && isLeaf && a.IntN(12) == 0:
		return a.one("-0", "-1", "0.5", "9007199254740991", "-9007199254740991", "(1 divided by 0)")
	case sort == 'N' && isLeaf:
		return a.fill(0, "i", "j", "i", "j", "$K", "(length $L)", "(length s)", "c.place")
	case sort == 'N' && len(a.callees) > 0 && a.IntN(6) == 0:
		return a.call(a.one(a.callees...), depth)
	case sort == 'N':
		return a.fill(depth, "($N plus $K)", "($N minus $K)", "($N plus $N)", "($N minus $N)", "($N times $N)",
			"($N divided by $N)", "($N modulo $N)", "(if $B then $N else $N)", "(length $L)", "(length $S)",
			"(($V minus ($V modulo 2)) divided by 2)", "(((i plus j) minus ((i plus j) modulo 2)) divided by 2)",
			"(head $L)", "(item $N in $L)", "($C).place", "(«Same» of $N)", "(«Same» of $C).place",
			"(fold $L starting with $N as i and j → $N)", "(fold $L starting with $K as j and x → j plus $K)")
	case sort == 'L' && isLeaf:
		return a.one("xs", "xs", "xs", "ys", "c.rest")
	case sort == 'L':
		return a.fill(depth, "(tail $L)", "(add $N to $L)", "(prepend $N to $L)", "[$N, $N]", "($C).rest",
			"(map $L as $V → $N)", "(filter $L where $V → $B)", "(if $B then $L else $L)",
			"(fold $L starting with (add $N to xs) as xs and $V → $L)")
	case sort == 'S' && isLeaf:
		return a.one("s", "s", "s", `"😀"`, `""`)
	case sort == 'S':
		return a.fill(depth, "(char $N in $S)", "(substring $S from $N to $N)", "(to text $N)",
			"(head (split $S by $S))", "(if $B then $S else $S)", "`{s}a{s}`")
	case isLeaf:
		return "c"
	}
	return a.fill(depth, "{c | place = $N}", "{c | rest = $L}", "(record «Cursor» {rest = $L, place = $N})",
		"(if $B then $C else $C)")
}

func (a *author) call(name string, depth int) string {
	return a.fill(depth, "(«"+name+"» of $N and $N and $L and ys and $S and $C)")
}

// block gives the lines of an expression whose value is a number.
func (a *author) block(depth int) []string {
	if depth <= 0 {
		return []string{a.fill(2, "$N", "item $N in $L", "item ($N plus $K) in [7, 8, 9]", "head $L",
			"character code (char $N in $S)", "length (substring s from $N to $N)", "item 2 in [7]")}
	}
	inner := func() []string { return a.block(depth - 1 - a.IntN(2)) }
	switch a.IntN(9) {
	case 0, 1:
		binding := a.fill(3, "let $V equals $N", "let $V equals $N", "let xs equals $L",
			"let s equals $S", "let c equals $C")
		return append([]string{binding}, a.block(depth-1)...)
	case 2, 3, 4:
		return branches("if "+a.expression('B', 2)+" then", inner(), "else", inner())
	case 5:
		cases := strings.Split(a.fill(2, "match $L;case empty;case $V and xs", "match $S;case empty;case first and s",
			"match $N;case $K;case $V", "match $N;case $V where $B;case any"), ";")
		return append(cases[:1:1], indented(branches(cases[1], inner(), cases[2], inner()))...)
	}
	index, list := a.expression('N', 1), a.expression('L', 1)
	site := a.fill(1, "item # in @", "item # in @", "item (# plus $K) in @", "item (# minus $K) in @")
	if a.IntN(4) == 0 {
		list, site = "s", a.fill(1, "length (char # in s)", "length (substring s from # to $N)",
			"length (substring s from 1 to #)")
	}
	place := strings.NewReplacer("#", index, "@", list).Replace
	site = place("(" + site + ") plus " + a.expression('N', 2))
	if a.IntN(2) == 0 {
		test := a.fill(1, "# is less than $K or # is greater than (length @)",
			"# is at most 0 or # is at least (length @)")
		return branches("if "+place(test)+" then", inner(), "else", []string{site})
	}
	test := a.fill(1, "# is at least $K and also # is at most (length @)",
		"# is greater than 0 and also # is less than (length @)",
		"(# modulo 1) equals 0 and also # is at least 1 and also # is at most (length @)")
	return branches("if "+place(test)+" then", []string{site}, "else", inner())
}

func indented(lines []string) []string {
	return strings.Split("  "+strings.Join(lines, "\n  "), "\n")
}

func branches(first string, one []string, second string, other []string) []string {
	return slices.Concat([]string{first}, indented(one), []string{second}, indented(other))
}

func declaration(title, parameters string, body []string) string {
	return strings.Join(append([]string{title, "  " + parameters, "  returns number"}, indented(body)...), "\n") + "\n"
}

func (a *author) numberType() string {
	return a.one("nat", "nat", "nat", "integer", "number", "weight")
}

var plainParameters = fmt.Sprintf(draftParameters, "number", "number", "number")

// indexing writes a public function over private helpers: a short one, a loop, and one with contracts.
func (a *author) indexing() draft {
	text := draftHeader
	text += declaration("function «Short»", plainParameters, []string{a.expression('N', 2)})
	a.callees = []string{"Short"}
	stop, again, _ := strings.Cut(a.fill(1, "i is greater than (length xs);(i plus 1) and j",
		"i $O j;(i plus $K) and j",
		"i is at least j;(i plus 1) and (j minus 1)", "j is at most $K;i and (j minus 1)", "$B;$N and $N"), ";")
	turn := a.fill(2, "(item $V in xs)", "(item $N in xs)", "$N") +
		" plus («Loop» of " + again + " and xs and ys and s and c)"
	loop := branches("if "+stop+" then", a.block(1), "else", []string{turn})
	text += declaration("function «Loop»", plainParameters, loop)
	contract := a.fill(2, "ensures «promise» result $O $N", "ensures «promise» result $O $K",
		"requires «demand» $B or ((«Same» of i) equals j)")
	text += declaration("function «Bound»", plainParameters, append([]string{contract}, a.block(2)...))
	a.callees = []string{"Short", "Bound"}
	start := a.fill(1, "«Loop» of $K and (length xs) and xs and ys and s and c",
		"«Loop» of $N and $N and $L and ys and s and c")
	return a.withMain(text, branches("if "+a.expression('B', 1)+" then", a.block(4), "else", []string{start}), false)
}

// descending writes two total functions that call each other once on a path, and change their
// arguments by little. If they are accepted they must end soon on small arguments.
func (a *author) descending() draft {
	text := draftHeader
	measure := a.fill(1, "", "", "", "decreases $V", "decreases (length xs) minus i", "decreases j minus i")
	names := []string{"Ping", "Pong"}[:1+a.IntN(2)]
	for _, name := range names {
		body := []string{"0"}
		for range 1 + a.IntN(2) {
			test, arguments := a.descent()
			body = branches("if "+test+" then", []string{"«" + a.one(names...) + "» of " + arguments}, "else", body)
		}
		if a.IntN(4) == 0 {
			pattern := a.one("case first and s", "case first and s", "case s and rest")
			body = append([]string{"match s"}, indented(branches("case empty", []string{"0"}, pattern, body))...)
		}
		text += declaration("total function «"+name+"»", plainParameters, append([]string{measure}, body...))
	}
	return a.withMain(text, []string{"«Ping» of i and j and xs and ys and s and c"}, true)
}

// descent gives a test and the arguments of a call under it. One of them shrinks or nearly does,
// and others may grow or change places.
func (a *author) descent() (test, arguments string) {
	moves := []struct {
		position   int
		test, next string
	}{
		{0, "i $O $K", "(i minus $K)"}, {0, "i is greater than 0", "(i minus 1)"},
		{1, "j is at least $K", "(j minus $K)"}, {0, "i is less than j", "(i plus $K)"},
		{0, "i is at most (length xs)", "(i plus 1)"},
		{1, "j is greater than $K", "((j minus (j modulo 2)) divided by 2)"},
		{1, "j is greater than 0", "(i modulo j)"}, {2, "not empty xs", "(tail xs)"},
		{2, "not empty xs", "(filter xs where x → x $O $K)"}, {3, "not empty xs", "(tail xs)"},
		{4, "not empty s", "(char 1 in s)"}, {4, "true", "s"},
		{4, "not empty s", "(substring s from $K to (length s))"},
		{5, "not empty c.rest", "{c | rest = tail c.rest}"},
		{5, "c.place is less than $V", "{c | place = c.place plus $K}"},
	}
	passed := []string{"i", "j", "xs", "ys", "s", "c"}
	others := [][]string{
		{"j", "(i plus 1)", "(length xs)"}, {"i", "(j plus 1)", "$K"}, {"ys", "(add 1 to xs)", "c.rest"},
		{"xs", "(add 1 to ys)"}, {`"ab"`, "`{s}a`"}, {"{c | rest = xs}", "{c | place = i}"},
	}
	for at := range passed {
		if a.IntN(5) == 0 {
			passed[at] = a.one(others[at]...)
		}
	}
	move := moves[a.IntN(len(moves))]
	passed[move.position] = move.next
	return a.fill(1, move.test), a.fill(1, strings.Join(passed, " and "))
}

// withMain adds the public function, and calls of it on boundary values.
func (a *author) withMain(text string, body []string, isTotal bool) draft {
	i, j, items := a.numberType(), a.numberType(), "number"
	if !isTotal {
		items = a.numberType()
	}
	written := draft{text: text + declaration("function «Main»", fmt.Sprintf(draftParameters, i, j, items), body)}
	for range 120 {
		values := boundaries{Rand: a.Rand, size: a.IntN(4), isSmall: a.IntN(2) == 0}
		request := runner.Request{Function: "Main", Limits: runner.Limits{Steps: 2000, Depth: 100}}
		for _, value := range []any{
			values.number(i), values.number(j), values.list("number"), values.list(items), values.text(),
			tagged{"r": [][]any{{"place", values.number("number")}, {"rest", values.list("number")}}},
		} {
			argument, _ := json.Marshal(value) // It is made of maps, slices and strings.
			request.Arguments = append(request.Arguments, argument)
		}
		written.requests = append(written.requests, request)
		written.mustEnd = append(written.mustEnd, isTotal && values.isSmall)
	}
	return written
}

// boundaries makes the arguments of one call. Most lists and strings have the same size, and most
// numbers are next to it or to zero.
type boundaries struct {
	*rand.Rand
	size    int
	isSmall bool
}

// extremes are the numbers at the edges of each type.
var extremes = map[string][]string{
	"nat":     {"-0", "9007199254740990", "9007199254740991"},
	"integer": {"-0", "-1", "9007199254740991", "-9007199254740991"},
	"weight":  {"-0", "0.5", "1.5", "9007199254740992", "18014398509481988", "Infinity"},
	"number": {"-0", "-1", "0.5", "1.5", "9007199254740991", "-9007199254740991", "9007199254740992",
		"18014398509481988", "Infinity", "-Infinity", "NaN"},
}

func (b boundaries) number(kind string) any {
	if edges := extremes[kind]; !b.isSmall && b.IntN(2) == 0 {
		return tagged{"n": edges[b.IntN(len(edges))]}
	}
	near := []int{0, 1, max(b.size-1, 0), b.size, b.size + 1}
	return tagged{"n": strconv.Itoa(near[b.IntN(len(near))])}
}

func (b boundaries) length() int {
	if b.IntN(3) == 0 {
		return b.IntN(4)
	}
	return b.size
}

func (b boundaries) list(kind string) any {
	items := make([]any, b.length())
	for at := range items {
		items[at] = b.number(kind)
	}
	return tagged{"l": items}
}

func (b boundaries) text() any { return tagged{"s": string([]rune("😀aя")[:b.length()])} }
