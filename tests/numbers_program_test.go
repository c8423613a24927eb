package tests

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// arithmetician draws programs that calculate, for the optimiser to narrow. Each entry has functions and types of
// its own, so that a fraction in one does not keep the others' numbers as doubles.
type arithmetician struct {
	*rand.Rand
	// names are the numbers in scope.
	names []string
}

func (a *arithmetician) one(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a *arithmetician) atom() string {
	switch a.IntN(40) {
	case 0:
		return a.one("0.5", "-0", "(1 divided by 0)", "(-1 divided by 0)", "1e18", "1e300")
	case 1, 2, 3:
		return a.one("48271", "2147483647", "94906267", "4503599627370496", "9007199254740991", "9007199254740992")
	case 4, 5, 6, 7, 8, 9, 10, 11, 12, 13:
		return a.one("0", "1", "1", "2", "3", "10", "-1", "-7")
	}
	return a.one(a.names...)
}

// fill puts a number in the place of each E, a condition in that of each C, and one atom each for every X and every K.
func (a *arithmetician) fill(pattern string, depth int) string {
	x, k := a.one(a.names...), a.one("1", "2", "3", "10", "1000", a.atom())
	var text strings.Builder
	for _, letter := range pattern {
		switch letter {
		case 'E':
			text.WriteString(a.number(depth - 1))
		case 'C':
			text.WriteString(a.condition(depth - 1))
		case 'X':
			text.WriteString(x)
		case 'K':
			text.WriteString(k)
		case '<':
			text.WriteString(a.one("is less than", "is at most", "is greater than", "is at least", "equals"))
		default:
			text.WriteRune(letter)
		}
	}
	return "(" + text.String() + ")"
}

func (a *arithmetician) number(depth int) string {
	if depth <= 0 {
		return a.atom()
	}
	return a.fill(a.one(
		"E plus E", "E minus E", "E times E", "E modulo E", "X plus 1", "X minus 1", "E modulo K", "X times K",
		"(E times E plus E) modulo 1000000007", "((X modulo 2147483647) times (E modulo 1000000007)) modulo K",
		"(X minus (X modulo K)) divided by K", "X minus (X modulo K)",
		"(X divided by K) minus ((X divided by K) modulo 1)",
		"if (X modulo K) equals 0 then X divided by K else E",
		"if (X modulo 2) equals 0 then E else (X minus 1) divided by 2",
		"if (X modulo 2) equals 1 then E else X divided by 2",
		"if X < K then X plus K else X minus K", "if X < K then E else E modulo X", "if C then E else E",
		"if X is less than K then X else K", "1 divided by (E times E)", "(X times K) plus (E times E)",
		"X times X plus E times E", "(E times 0.5) minus (E times -0.5)", "if (X modulo 1) equals 0 then X else E",
	), depth)
}

func (a *arithmetician) condition(depth int) string {
	if depth <= 0 {
		return a.fill("X < E", depth)
	}
	return a.fill(a.one("E < E", "X < E", "(X plus K) < E", "X < (E minus X)", "C and also C", "C or C", "not C"), depth)
}

// within draws a number from these names.
func (a *arithmetician) within(names string) string {
	a.names = strings.Fields(names)
	return a.number(a.IntN(3))
}

// entry writes the function «Run N», which takes two whole numbers and any number.
func (a *arithmetician) entry(n int) string {
	inputs := a.one("a b", "a b", "a b small", "small", "small", "a b c", "b", "c")
	return fmt.Sprintf(`
record «Pair %[1]d»
  left: number
  right: number

function «Run %[1]d» accepts a: integer, b: nat, c: number returns «Out»
  let small equals a modulo 100
  let pair equals «Loop %[1]d» of (b modulo 4) and %[2]s and «Pair %[1]d» {left = %[3]s, right = %[4]s}
  let items equals [pair.left, %[5]s, «Sum» of («Range» of small and 3)]
  let sum equals fold items starting with 0 as sum and x → %[6]s
  let found equals if c equals 1 then item %[7]s in items else 0
  «Out» {left = pair.left, right = pair.right, sum, found}

function «Loop %[1]d» accepts turns: number, x: number, pair: «Pair %[1]d» returns «Pair %[1]d»
  if turns is at most 0 then {pair | right = %[8]s}
  else
    let rest equals x modulo 10
    let u equals %[9]s
    let v equals %[12]s
    let y equals %[13]s
    «Loop %[1]d» of (turns minus 1) and %[10]s and {pair | left = %[11]s}
`, n, a.within(inputs), a.within(inputs), a.within(inputs), a.within(inputs), a.within("sum x"),
		a.within("small pair.left"), a.within("x pair.right"),
		a.one(a.within("x rest turns"), a.within("x pair.left"), "(x minus rest) divided by 10", "x plus 1"),
		a.one("y", a.within("x y")), a.within("y pair.left pair.right"),
		a.one("x plus 1", "pair.left plus 1", a.within("x pair.left")),
		a.one("if u is less than v then u else v", "if u is greater than v then v else u", "u plus v", a.within("u v")))
}

func (a *arithmetician) program(entries int) string {
	var names, bodies []string
	for n := range entries {
		names, bodies = append(names, fmt.Sprintf("«Run %d»", n)), append(bodies, a.entry(n))
	}
	const head = "// surface: en\nmodule «Arithmetic»\n  exports %s\n  uses «Lists»\n\n" +
		"record «Out»\n  left: number\n  right: number\n  sum: number\n  found: number\n"
	return fmt.Sprintf(head, strings.Join(names, ", ")) + strings.Join(bodies, "")
}
