package tests

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"flang/base/runner"
	"flang/internal/vm"
)

const boundedProgram = "tests/testdata/bounds.flang"

func TestReasonsForNoBound(t *testing.T) {
	want := map[string]string{
		"Drain": "numeric", "Twice": "branching", "Fibonacci": "branching", "Overlap": "branching",
		"Either side": "branching", "Ping": "mutual", "Pong": "mutual", "Again": "in-loop", "Every pair": "in-loop",
		"Swell": "growing", "Climb": "growing", "Applied": "apply", "Doubled": "size", "Caller": "callee",
		"Through a helper": "in-loop",
	}
	for _, r := range ledgerOf(t, boundedProgram).Modules[0].Functions {
		if r.NoBound != want[r.Name] || (r.Bound == "") == (r.NoBound == "") {
			t.Errorf("%s has the bound %q and the reason %q, want the reason %q", r.Name, r.Bound, r.NoBound, want[r.Name])
		}
	}
}

func TestBoundsOfRecursion(t *testing.T) {
	got := map[string]string{}
	for _, r := range ledgerOf(t, boundedProgram).Modules[0].Functions {
		got[r.Name] = r.Bound
	}
	for name, want := range map[string]string{
		"One": "1", "Fixed": "10", "Guards": "13", "Down": "«n»+1", "Ten down": "23", "Clamped": "7",
		"Tock": "2*«m»+2", "Up": "«n»+2", "Up to eight": "10", "Even": "N+1", "Forks": "2*N",
	} {
		if got[name] != want {
			t.Errorf("%s has the bound %q, want %q", name, got[name], want)
		}
	}
}

func TestBoundsSuffice(t *testing.T) {
	runWithinBounds(t, boundedProgram)
}

// The budget is what fails a call that outruns its bound, so it must be exact.
func TestOneStepFewerFails(t *testing.T) {
	var requests []runner.Request
	for name, steps := range map[string]int64{"Fixed": 10, "Guards": 13, "Ten down": 23} {
		request := runner.Request{Function: name, Arguments: []json.RawMessage{[]byte(`{"l":[]}`)}, Limits: runner.DefaultLimits()}
		request.Steps = steps - 1
		requests = append(requests, request)
	}
	for i, reply := range ask(t, "vm", vm.Target{}, boundedProgram, requests) {
		if reply.Code != "FLANG_RECURSION_LIMIT" {
			t.Errorf("%s in %d steps: %+v", requests[i].Function, requests[i].Steps, reply)
		}
	}
}

// The functions are ordinary, and many never end. Those that get a bound must keep to it.
func TestBoundsOfGeneratedCyclesSuffice(t *testing.T) {
	random := rand.New(rand.NewPCG(*differentialSeed, 0))
	// Each argument comes with the test that makes it fit its parameter.
	type argument struct{ test, text string }
	lists := []argument{{"true", "xs"}, {"true", "xs"}, {"not empty xs", "tail xs"}, {"true", `add "x" to xs`}}
	counts := func(own, other string) []argument {
		return []argument{
			{"true", own}, {"true", own}, {"true", own}, {"true", other}, {"true", "length xs"}, {"true", "3"},
			{own + " is at least 1", own + " minus 1"},
			{own + " is at least 2", own + " minus 2"},
			{other + " is at least 1", other + " minus 1"},
			{own + " is less than " + other, own + " plus 1"},
			{own + " is at most (length xs)", own + " plus 1"},
			{own + " is less than 9", own + " plus 2"},
		}
	}
	work := []string{"0", "0", "«Down» of m", "«Down» of n", "«Down» of (length xs)", "length (map xs as x → x)"}
	var text strings.Builder
	text.WriteString("// surface: en\nmodule «Cycles»\nfunction «Down» accepts n: nat returns number\n")
	text.WriteString("  if n is at most 0 then 0 else «Down» of (n minus 1)\n")
	for cycle := range 150 {
		size := 1 + random.IntN(3)
		for member := range size {
			fmt.Fprintf(&text, "function «F %d %d» accepts xs: list string, m: nat, n: nat returns number\n  ", cycle, member)
			for branch := range 1 + random.IntN(4)/3 {
				var tests, texts []string
				for _, choices := range [][]argument{lists, counts("m", "n"), counts("n", "m")} {
					chosen := choices[random.IntN(len(choices))]
					tests, texts = append(tests, chosen.test), append(texts, "("+chosen.text+")")
				}
				fmt.Fprintf(&text, "if %s then (%s) plus («F %d %d» of %s)\n  else ", strings.Join(tests, " and also "),
					work[random.IntN(len(work))], cycle, (member+1+branch)%size, strings.Join(texts, " and "))
			}
			text.WriteString("0\n")
		}
	}
	if bounded := runWithinBounds(t, saved(t, text.String())); bounded < 30 {
		t.Errorf("only %d functions have a bound", bounded)
	}
}

// A sample is a value as the runner spells it, with its size and, for a nat, its number.
type sample struct {
	text         string
	size, number int64
}

func holding(format string, parts ...sample) sample {
	whole := sample{size: 1}
	var texts []string
	for _, part := range parts {
		whole.size += part.size
		texts = append(texts, part.text)
	}
	whole.text = fmt.Sprintf(format, strings.Join(texts, ","))
	return whole
}

func samplesByParameter() map[string][]sample {
	list := func(items ...sample) sample { return holding(`{"l":[%s]}`, items...) }
	field := func(name string, value sample) sample {
		return sample{text: fmt.Sprintf("[%q,%s]", name, value.text), size: value.size}
	}
	var lists, counts []sample
	for _, texts := range [][]string{
		{}, {""}, {"a,b,,c"}, make([]string, 40), {strings.Repeat(",", 40)}, strings.Fields("one two 😀 four"),
	} {
		var items []sample
		for _, text := range texts {
			items = append(items, sample{text: `{"s":"` + text + `"}`, size: int64(1 + len([]rune(text)))})
		}
		lists = append(lists, list(items...))
	}
	for _, n := range []int64{0, 1, 2, 7, 60} {
		counts = append(counts, sample{fmt.Sprintf(`{"n":"%d"}`, n), 1, n})
	}
	node := func(children ...sample) sample {
		return holding(`{"v":"Node","f":[%s]}`, field("children", list(children...)))
	}
	fork := func(left, right sample) sample {
		return holding(`{"v":"Fork","f":[%s]}`, field("left", left), field("right", right))
	}
	trees := []sample{node()}
	for _, grow := range []func(sample) sample{
		func(tree sample) sample { return fork(tree, tree) },
		func(tree sample) sample { return fork(tree, node()) },
		func(tree sample) sample { return node(tree, tree, tree) },
	} {
		trees = append(trees, grow(grow(grow(grow(grow(node()))))))
	}
	return map[string][]sample{
		"xs": lists, "all": lists, "m": counts, "n": counts, "tree": trees, "trees": {list(), list(trees...)},
	}
}

// runWithinBounds calls each bounded function on every choice of samples, with its bound for a budget.
func runWithinBounds(t *testing.T, file string) (bounded int) {
	t.Helper()
	text, err := os.ReadFile(file)
	must(t, err)
	signatures := map[string]string{}
	for _, found := range regexp.MustCompile(`function «(.*?)» accepts (.*) returns`).FindAllStringSubmatch(string(text), -1) {
		signatures[found[1]] = found[2]
	}
	samples := samplesByParameter()
	var requests []runner.Request
	for _, r := range ledgerOf(t, file).Modules[0].Functions {
		if r.Bound == "" {
			continue
		}
		bounded++
		parameters := strings.Split(signatures[r.Name], ", ")
		choices := 1
		for i, parameter := range parameters {
			parameters[i], _, _ = strings.Cut(parameter, ":")
			choices *= len(samples[parameters[i]])
		}
		if choices == 0 {
			t.Fatalf("%s has a parameter with no samples", r.Name)
		}
		for choice := range choices {
			request := runner.Request{Function: r.Name, Limits: runner.DefaultLimits()}
			variables := map[string]int64{}
			for _, name := range parameters {
				chosen := samples[name][choice%len(samples[name])]
				choice /= len(samples[name])
				request.Arguments = append(request.Arguments, []byte(chosen.text))
				// A bound holds of the largest argument's size, which is less than the promised sum.
				variables["N"], variables["«"+name+"»"] = max(variables["N"], chosen.size), chosen.number
			}
			request.Steps = evaluateBound(t, r.Bound, variables)
			requests = append(requests, request)
		}
	}
	for i, reply := range ask(t, "vm", vm.Target{}, file, requests) {
		if !reply.OK {
			t.Fatalf("%s of %s in %d steps: %+v", requests[i].Function, requests[i].Arguments, requests[i].Steps, reply)
		}
	}
	return bounded
}

func evaluateBound(t *testing.T, polynomial string, variables map[string]int64) (sum int64) {
	t.Helper()
	number := func(text string) int64 {
		if value, ok := variables[text]; ok {
			return value
		}
		value, err := strconv.ParseInt(text, 10, 64)
		must(t, err)
		return value
	}
	for term := range strings.SplitSeq(polynomial, "+") {
		product := int64(1)
		for factor := range strings.SplitSeq(term, "*") {
			base, power, found := strings.Cut(factor, "^")
			if !found {
				power = "1"
			}
			for range number(power) {
				product *= number(base)
			}
		}
		sum += product
	}
	return sum
}
