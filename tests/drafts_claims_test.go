package tests

import (
	"encoding/json"
	"slices"
	"strings"

	"flang/base/runner"
)

// claiming writes a function whose sites follow an assertion, an invariant, an `always` or a whole division
// that would prove them, give or take one.
func (a *author) claiming() draft {
	always := a.fill(1, "not empty items", "index $O (length items)", "index is at least $K",
		"index is at least 1 and also index is at most (length items)", "(length items) $O $K")
	text := draftHeader + "record «Window»\n  index: integer\n  items: list number\n  always «sound» " + always + "\n"
	for _, name := range []string{"One", "Other"} {
		body := append(a.claim(), a.fill(1, "k", "k", "k plus (item k in xs)", "k plus (head xs)"))
		text += declaration("function «"+name+"»", plainParameters, body)
	}
	one, other := []string{a.call("One", 1)}, []string{a.call("Other", 1)}
	return a.withMain(text, branches("if "+a.expression('B', 1)+" then", one, "else", other), false)
}

// claim gives lines that bind the number k.
func (a *author) claim() []string {
	whole := func() string { return a.fill(1, "(length $L)", "((length $L) minus $K)", "((length s) minus 2)", "$K") }
	switch a.IntN(4) {
	case 0:
		return strings.Split(a.fill(2, "assert «a» $B;let k equals $N", "assert «a» (length xs) $O $K;let k equals $K",
			"assert «a» $V $O $K;assert «b» $V $O $K;let k equals $V",
			"assert «a» (item $V in xs) $O $N or $B;let k equals $V"), ";")
	case 1:
		built := "let w equals «Window» {index = " + whole() + a.fill(1, ", items = $L}", ", items = (add 1 to $L)}")
		changed := a.fill(1, "w", "{w | items = (add 2 to w.items)}", "{w | items = $L}", "{w | index = (length w.items)}")
		used := a.one("head v.items", "item v.index in v.items", "item (v.index plus 1) in v.items", "item 2 in v.items")
		return []string{built, "let v equals «Same» of " + changed, "let k equals " + used}
	case 2:
		quotient := "let k equals " + whole() + " divided wholly by " + whole()
		return []string{quotient, a.fill(1, "assert «a» k $O $K", "assert «a» k $O (length xs)")}
	}
	invariant := a.fill(1, "n $O $K", "n $O (length seen)", "n $O (length seen)", "n $O (length rest)",
		"(length seen) $O (length xs)", "not empty rest or n $O $K", "n is at least 0 and also n $O (length seen)")
	turn := a.fill(1, "n plus 1", "n plus $K", "n minus 1", "if $B then n plus 1 else n", "item (n plus 1) in xs")
	return []string{
		a.fill(1, "let k equals fold xs starting with $K as n and x",
			"let k equals fold xs starting with 0 as n and x",
			"let k equals fold xs starting with (length xs) as n and x"),
		"  invariant «i» after seen before rest: " + invariant, "  " + turn,
	}
}

// rewriting writes a total function that takes a tree apart, and calls itself on another made of the pieces.
// If it is accepted it must end soon on small trees.
func (a *author) rewriting() draft {
	text := `// surface: en
type «Tree»
  variant «Leaf»
  variant «Node» contains left: «Tree», right: «Tree»
total function «Main» accepts t: «Tree» returns number
  match t
`
	for range 1 + a.IntN(2) {
		names := []string{"a", "b", "c", "d", "e", "f", "g", "h"}
		unused := names
		pattern := a.pattern(2, &unused)
		pieces := slices.Clone(names[:len(names)-len(unused)])
		a.Shuffle(len(pieces), func(i, j int) {
			if a.IntN(3) == 0 {
				pieces[i], pieces[j] = pieces[j], pieces[i]
			}
		})
		pieces = append(pieces, a.one("«Leaf»", "a", "t"))[:len(pieces)+a.IntN(3)-1]
		text += "    case " + pattern + " then «Main» of " + a.tree(pieces) + "\n"
	}
	written := draft{text: text + "    case any then 0\n"}
	for range 60 {
		argument, _ := json.Marshal(a.treeValue(a.IntN(7))) // It is made of maps, slices and strings.
		request := runner.Request{Function: "Main", Limits: runner.Limits{Steps: 2000, Depth: 2000}}
		request.Arguments = append(request.Arguments, argument)
		written.requests = append(written.requests, request)
		written.mustEnd = append(written.mustEnd, true)
	}
	return written
}

// pattern matches a node, and takes the names that it binds from the front of unused.
func (a *author) pattern(depth int, unused *[]string) string {
	side := func() string {
		if depth > 1 && a.IntN(2) == 0 {
			return a.pattern(depth-1, unused)
		}
		name := (*unused)[0]
		*unused = (*unused)[1:]
		return name
	}
	return "«Node» {left = " + side() + ", right = " + side() + "}"
}

func (a *author) tree(pieces []string) string {
	if len(pieces) == 1 {
		return pieces[0]
	}
	cut := 1 + a.IntN(len(pieces)-1)
	return "«Node» {left = " + a.tree(pieces[:cut]) + ", right = " + a.tree(pieces[cut:]) + "}"
}

func (a *author) treeValue(nodes int) tagged {
	if nodes == 0 {
		return tagged{"v": "Leaf", "f": []any{}}
	}
	left := a.IntN(nodes)
	return tagged{"v": "Node", "f": [][]any{{"left", a.treeValue(left)}, {"right", a.treeValue(nodes - 1 - left)}}}
}
