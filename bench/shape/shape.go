// Package shape writes flang programs that are large in one way each. The benchmark times them at
// two sizes, and a test runs them at full size.
package shape

import (
	"fmt"
	"strconv"
	"strings"
)

// Shape is a family of programs. Each has a function «Main» of one number, x.
type Shape struct {
	Name string
	// Size is the size that the compiler is meant to take in its stride.
	Size int
	// Write gives the source at size n.
	Write func(n int) string
	// Value is what «Main» gives for Arguments at size n. It is nil if the program has n errors.
	Value func(n int) int
}

// Arguments are those of «Main», as JSON.
const Arguments = `{"x": 1}`

// All lists the shapes.
func All() []Shape {
	same := func(n int) int { return n }
	next := func(n int) int { return n + 1 }
	return []Shape{
		{"functions", 20_000, functions, next},
		{"call-chain", 5_000, callChain, next},
		{"lets", 20_000, lets, next},
		{"guarded-lets", 5_000, guardedLets, next},
		{"list", 200_000, list, next},
		{"record-list", 20_000, recordList, next},
		{"variants", 5_000, variants(""), same},
		{"variants-with-fields", 5_000, variants("held"), same},
		{"alternatives", 5_000, alternatives, same},
		{"else-if", 5_000, elseIf, same},
		{"number-cases", 5_000, cases("x times %d", "%d"), same},
		{"string-cases", 5_000, cases("`k{x times %d}`", `"k%d"`), same},
		{"guarded-cases", 2_500, guardedCases, same},
		{"total-tail-cycle", 2_000, cycle("total ", "%s"), func(int) int { return 0 }},
		{"total-cycle", 2_000, cycle("total ", "1 plus (%s)"), same},
		{"tail-cycle", 2_000, cycle("", "%s"), func(int) int { return 0 }},
		{"cycle", 2_000, cycle("", "1 plus (%s)"), same},
		{"fields", 2_000, fields, next},
		{"types", 5_000, types, same},
		{"string", 1_000_000, longString, next},
		{"plus", 5_000, plus, next},
		{"examples", 5_000, examples, func(int) int { return 2 }},
		{"type-errors", 5_000, faulty(`x plus "%d"`), nil},
		{"name-errors", 5_000, faulty("«G%d» of x"), nil},
		{"syntax-errors", 5_000, faulty("x plus plus %d"), nil},
	}
}

const signature = "  accepts x: number\n  returns number\n"

func program(declarations, body string) string {
	return "module «Large»\n\n" + declarations + "\nfunction «Main»\n" + signature + body + "\n"
}

// each joins the copies of a pattern for 1 to n. In it # is the number, and @ the one before.
func each(n int, pattern, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(strings.ReplaceAll(pattern, "#", strconv.Itoa(i+1)), "@", strconv.Itoa(i))
	}
	return strings.Join(parts, separator)
}

func functions(n int) string {
	return program(each(n, "total function «F#»\n"+signature+"  x plus #\n", "\n"), fmt.Sprintf("  «F%d» of x", n))
}

func callChain(n int) string {
	first := "total function «F0»\n" + signature + "  x\n\n"
	rest := each(n, "total function «F#»\n"+signature+"  1 plus («F@» of x)\n", "\n")
	return program(first+rest, fmt.Sprintf("  «F%d» of x", n))
}

func lets(n int) string {
	return program("", "  let v0 equals x\n"+each(n, "  let v# equals v@ plus 1\n", "")+fmt.Sprintf("  v%d", n))
}

func guardedLets(n int) string {
	steps := each(n, "  let v# equals if v@ is greater than 0 then v@ plus (head [1]) else 1 divided by v@\n", "")
	return program("", "  let v0 equals x\n"+steps+fmt.Sprintf("  v%d", n))
}

func list(n int) string { return program("", "  x plus (length ["+each(n, "#", ", ")+"])") }

func recordList(n int) string {
	rows := each(n, `    record «Row» {id = #, name = "n#"}`, ",\n")
	return program("record «Row»\n  id: number\n  name: string\n", "  let rows equals [\n"+rows+"\n  ]\n  x plus (length rows)")
}

// variants matches on every variant of a type, and compares two. «Rank» needs its codec.
func variants(field string) func(int) string {
	return func(n int) string {
		declared, filled := "", ""
		if field != "" {
			declared, filled = " contains "+field+": number", " {"+field+" = x}"
		}
		sum := "type «Kind»\n" + each(n, "  variant «V#»"+declared+"\n", "")
		rank := "\ntotal function «Rank»\n  accepts kind: «Kind»\n  returns number\n  match kind\n" +
			each(n, "    case «V#» then #\n", "")
		echo := "\ntotal function «Echo»\n  accepts kind: «Kind»\n  returns «Kind»\n  kind\n"
		return program(sum+rank+echo, fmt.Sprintf(
			"  let last equals variant «V%d»%s\n  if last equals (variant «V1»%[2]s) then 0 else «Rank» of last", n, filled))
	}
}

func alternatives(n int) string {
	return program("type «Kind»\n"+each(n+1, "  variant «V@»\n", ""), fmt.Sprintf(
		"  match variant «V%d»\n    case %s then %[1]d\n    case «V0» then 0", n, each(n, "«V#»", " or ")))
}

func elseIf(n int) string {
	return program("", fmt.Sprintf("  let y equals x times %d\n  ", n)+each(n, "if y equals # then #\n  else ", "")+"0")
}

func cases(subject, literal string) func(int) string {
	return func(n int) string {
		arms := each(n, "    case "+strings.Replace(literal, "%d", "#", 1)+" then #\n", "")
		return program("", "  match "+fmt.Sprintf(subject, n)+"\n"+arms+"    case any then 0")
	}
}

func guardedCases(n int) string {
	arms := each(n, "    case # then #\n    case any where x is less than -# then 0\n", "")
	return program("", fmt.Sprintf("  match x times %d\n%s    case any then 0", n, arms))
}

// cycle counts down once round a ring of functions.
func cycle(modifier, step string) func(int) string {
	return func(n int) string {
		member := func(name, callee string) string {
			return modifier + "function «F" + name + "»\n  accepts k: nat\n  returns number\n" +
				"  if k is at most 0 then 0 else " + fmt.Sprintf(step, "«F"+callee+"» of (k minus 1)") + "\n\n"
		}
		return program(member("0", strconv.Itoa(n-1))+each(n-1, member("#", "@"), ""), fmt.Sprintf("  «F0» of %d", n))
	}
}

func fields(n int) string {
	wide := "record «Wide»\n" + each(n, "  f#: number\n", "")
	sum := "\ntotal function «Columns»\n  accepts wide: «Wide»\n  returns list number\n  [" + each(n, "wide.f#", ", ") + "]\n"
	return program(wide+sum, "  let wide equals record «Wide» {"+each(n, "f# = #", ", ")+"}\n"+
		"  if wide equals {wide | f1 = 0} then 0 else x plus (length («Columns» of wide))")
}

func types(n int) string {
	const pair = "record «R#»\n  id: number\n\ntotal function «F#»\n  accepts row: «R#»\n  returns number\n  row.id\n"
	return program(each(n, pair, "\n"), fmt.Sprintf("  «F%d» of (record «R%[1]d» {id = %[1]d})", n))
}

func longString(n int) string { return program("", `  x plus (length "`+strings.Repeat("я", n)+`")`) }

func plus(n int) string { return program("", "  x"+strings.Repeat(" plus x", n)) }

func examples(n int) string {
	tried := each(n, "  example «after @»\n    given x equals @\n    expected #\n", "")
	return program("total function «Next»\n"+signature+tried+"  x plus 1\n", "  «Next» of x")
}

func faulty(body string) func(int) string {
	return func(n int) string {
		return program(each(n, "function «F#»\n"+signature+"  "+strings.Replace(body, "%d", "#", 1)+"\n", "\n"), "  x")
	}
}
