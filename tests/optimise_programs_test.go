package tests

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"flang/base/runner"
	"flang/base/source"
	"flang/internal/toolchain"
	"flang/internal/vm"
	"flang/stage1"
)

var generatedPrograms = flag.Int("differential.programs", 1, "generated programs for the optimiser")

const (
	familiesOfAProgram = 48
	familyPrelude      = `// surface: en
module «Generated»
  exports %s
  uses «Lists» only «Range to»
  uses «Maybe»
  uses «Number map» as number-maps
  uses «Sequence» as lists
  uses «Text map» as text-maps

total function «Mix» accepts sum: number, x: number returns number
  (sum times 31 plus x) modulo 1000003
`
)

// A family is one exported function, with types and helpers that no other has: the optimiser judges a type by all
// its uses, so one family that keeps an old version would otherwise turn updates in place off for the rest.
type family struct {
	*generator
	id, names    int
	prefix       string
	declarations strings.Builder
	// leaks is how many more times it may keep an old version.
	leaks int
}

func (f *family) name(word string) string {
	f.names++
	return fmt.Sprintf("«%s %d of %d»", word, f.names, f.id)
}

func (f *family) local(word string) string {
	f.names++
	return fmt.Sprint(word, f.names)
}

func (f *family) entry() string { return fmt.Sprintf("Family %d", f.id) }

func (f *family) declare(format string, parts ...any) {
	fmt.Fprintf(&f.declarations, "\n"+format+"\n", parts...)
}

func (f *family) function(name, parameters, result, body string) {
	if parameters != "" {
		parameters = " accepts " + parameters
	}
	body = strings.ReplaceAll(body, "\n", "\n  ")
	f.declare("%sfunction %s%s returns %s\n  %s", f.prefix, name, parameters, result, body)
}

// A block passes one value through a series of versions.
type block struct {
	*family
	kind    *kind
	lines   []string
	current string
	// numbers are in scope, and turns is a list of them to loop over.
	numbers []string
	turns   string
	depth   int
}

func (b *block) let(word, value string) string {
	name := b.local(word)
	b.lines = append(b.lines, "let "+name+" equals "+value)
	return name
}

func (b *block) number() string { return pick(b.generator, b.numbers...) }

func (b *block) update(value, n string) string {
	return fill(pick(b.generator, b.kind.updates...), value, n)
}

func (b *block) digest(value string) string { return fill(b.kind.digest, value, "") }

func (b *block) advance(value string) { b.current = b.let("s", value) }

// show makes a number a part of the value, and so of the answer.
func (b *block) show(number string) { b.advance(fill(b.kind.mark, b.current, b.let("d", number))) }

// helper declares a function. In its parts, $T is the block's type and $self is the function.
func (b *block) helper(parameters, result, body string) string {
	name := b.name("Helper")
	spell := strings.NewReplacer("$T", b.kind.spelling, "$self", name).Replace
	b.function(name, spell(parameters), spell(result), spell(body))
	return name
}

// step gives a new version of a name: by one update, or by a function that is a block itself.
func (b *block) step(value, n string) string {
	if b.depth == 0 || b.IntN(3) > 0 {
		return b.update(value, n)
	}
	inner := &block{family: b.family, kind: b.kind, current: "s", numbers: []string{"n", "1"}, depth: b.depth - 1}
	inner.turns = pick(b.generator, "[n, 2]", "(«Range to» of 2)")
	inner.write(1 + b.IntN(2))
	return fill(b.call(b.kind, b.kind.spelling, strings.Join(append(inner.lines, inner.current), "\n")), value, n)
}

func (b *block) write(steps int) {
	for range steps {
		if b.leaks > 0 && b.IntN(3) == 0 {
			b.leak()
		} else {
			b.linear()
		}
	}
}

// linear gives up the current version for the next.
func (b *block) linear() {
	s, n := b.current, b.number()
	switch b.IntN(11) {
	case 0:
		b.advance(b.step(s, n))
	case 1:
		other := pick(b.generator, s, b.step(s, n))
		b.advance(fmt.Sprintf("if (%s modulo 2) equals 0 then %s else %s", n, b.step(s, n), other))
	case 2, 3:
		b.advance(fmt.Sprintf("fold %s starting with %s as t and x → %s", b.turns, s, b.step("t", "x")))
	case 4:
		body := "if count is at most 0 then s else $self of (count minus 1) and " + b.step("s", "count")
		b.advance(b.helper("count: nat, s: $T", "$T", body) + " of 3 and " + s)
	case 5:
		body := "if count is at most 0 then s\nelse\n  let t equals $self of (count minus 1) and s\n  " +
			b.step("t", "count")
		b.advance(b.helper("count: nat, s: $T", "$T", body) + " of 2 and " + s)
	case 6:
		bump := b.helper("!s: $T, n: number", "number", "let !s equals "+b.step("s", "n")+"\n"+b.digest("s"))
		seen := b.let("seen", fmt.Sprintf("map %s as x → %s of !%s and x", b.turns, bump, s))
		b.show("fold " + seen + " starting with 0 as sum and x → «Mix» of sum and x")
	case 7:
		apply := b.helper("s: $T, change: function from $T to ($T)", "$T", "change of s")
		b.advance(fmt.Sprintf("%s of %s and (function t → %s)", apply, s, b.step("t", n)))
	case 8:
		b.advance(fill(pick(b.generator, "head [$s]", "(lists::«Pair» {left = $s, right = $n}).left",
			"«Or else» of (if $n equals 1 then «None» else «Some» {value = $s}) and ("+b.kind.fresh+")"), s, n))
	case 9:
		before := b.let("d", b.digest(s))
		b.advance(b.step(s, n))
		b.show(before)
	case 10:
		b.advance(b.step(s, n))
		b.show(fmt.Sprintf("if %s is less than 8 then 0 else item (%[1]s modulo 4) in [4, 5, 6]", n))
	}
}

// leak looks at an old version after a new one has been made.
func (b *block) leak() {
	b.leaks--
	s, n, k := b.current, b.number(), b.kind
	after := func(next, old string) {
		b.advance(next)
		b.show(old)
	}
	switch choice := b.IntN(20); {
	case choice == 0:
		after(b.step(s, n), b.digest(s))
	case choice == 1:
		other := b.let("other", b.step(s, "3"))
		after(b.step(s, n), b.digest(other))
	case choice == 2:
		box := b.let("box", "["+s+"]")
		ways := []string{s, b.let("taken", "head "+box)}
		after(b.step(pick(b.generator, ways...), n), b.digest(pick(b.generator, s, "(head "+box+")")))
	case choice == 3:
		both := b.let("both", fmt.Sprintf("map [%s, %[1]s, %[1]s] as t → %s", s, b.step("t", n)))
		after("head "+both, b.digest("(item 3 in "+both+")"))
	case choice == 4:
		body := "let t equals " + b.step("a", "n") + "\nlet d equals " + b.digest("b") + "\n" + fill(k.mark, "t", "d")
		b.advance(fmt.Sprintf("%s of %s and %[2]s and %s", b.helper("a: $T, b: $T, n: number", "$T", body), s, n))
	case choice == 5:
		look := b.let("look", "function x → x plus "+b.digest(s))
		after(b.step(s, n), b.helper("look: number → number", "number", "look of 1")+" of "+look)
	case choice == 6:
		twice := b.helper("look: number → number", "number", "«Mix» of (look of 1) and (look of 2)")
		after(fill(k.fresh, "", n), twice+" of (function x → "+b.digest(b.step(s, "x"))+")")
	case choice == 7:
		b.advance(fmt.Sprintf("fold %s starting with %s as t and x\n  let u equals %s\n  let d equals %s\n  %s",
			b.turns, s, b.step("t", "x"), b.digest(s), fill(k.mark, "u", "d")))
	case choice == 8:
		each := b.digest(b.step(s, "x"))
		after(fill(k.fresh, "", n), "fold "+b.turns+" starting with 0 as sum and x → «Mix» of sum and "+each)
	case choice == 9:
		const keep = "fold %s starting with [%s] as past and x\n  let t equals head past\n  prepend %s to past"
		history := b.let("history", fmt.Sprintf(keep, b.turns, s, b.step("t", "x")))
		after("head "+history, "fold "+history+" starting with 0 as sum and t → «Mix» of sum and "+b.digest("t"))
	case choice == 10:
		either := b.helper("a: $T, b: $T, n: number", "$T", "if (n modulo 3) equals 0 then a else b")
		chosen := b.let("chosen", fmt.Sprintf("%s of %s and %s and %s", either, fill(k.fresh, "", n), s, n))
		after(b.step(chosen, n), b.digest(s))
	case choice == 11:
		old := b.let("old", s)
		bump := b.helper("!s: $T, n: number", "number", "let !s equals "+b.step("s", "n")+"\nn")
		b.show(fmt.Sprintf("(%s of !%s and %s) plus %s", bump, s, n, b.digest(old)))
	case choice == 12:
		pair := b.let("pair", fmt.Sprintf("lists::«Pair» {left = %s, right = %s}", b.step(s, n), b.digest(s)))
		after(pair+".left", pair+".right")
	case choice == 13:
		body := "let d equals " + b.digest("before") + "\nif count is at most 0 then " + fill(k.mark, "s", "d") +
			"\nelse $self of (count minus 1) and s and " + b.step("s", "d")
		loop := b.helper("count: nat, before: $T, s: $T", "$T", body)
		b.advance(fmt.Sprintf("%s of 3 and %s and %s", loop, fill(k.fresh, "", n), s))
	case choice == 14:
		body := fmt.Sprintf("if count is at most 0 then %s\nelse "+
			"«Mix» of ($self of (count minus 1) and %s) and ($self of (count minus 1) and %s)",
			b.digest("s"), b.update("s", "count"), b.update("s", "5"))
		b.show(b.helper("count: nat, s: $T", "number", body) + " of 3 and " + s)
	case choice == 15:
		constant := b.let("constant", b.helper("", "$T", fill(k.fresh, "", "6")))
		after(b.step(constant, n), b.digest(s))
	case choice == 16 && k.inner != nil:
		part := b.let("part", fill(k.part, s, n))
		after(fill(k.updates[3], b.let("t", b.step(s, n)), n), fill(k.inner.digest, part, ""))
	case choice == 17 && k.inner != nil:
		b.show(fill(k.inner.digest, b.changed(k.inner, fill(k.part, s, n), n), ""))
	default:
		b.advance(fill(pick(b.generator, k.sharings...), s, n))
		b.advance(b.step(b.current, n))
	}
}

func newFamily(random *rand.Rand, id int) *family {
	f := &family{generator: &generator{Rand: random}, id: id}
	f.prefix, f.leaks = pick(f.generator, "", "total "), pick(f.generator, 0, 1, 1, 2)
	k := f.kind(pick(f.generator, 0, 0, 1, 1, 1, 2))
	b := &block{family: f, kind: k, numbers: []string{"a", "a", "b", "2"}, turns: "xs", depth: 1}
	b.advance(fill(k.fresh, "", "a"))
	b.write(2 + f.IntN(3))
	for f.leaks > 0 {
		b.leak()
	}
	b.linear()
	result, answer := "number", b.digest(b.current)
	if f.IntN(6) == 0 {
		result, answer = k.spelling, b.current
	}
	body := strings.Join(append(b.lines, answer), "\n")
	f.function("«"+f.entry()+"»", "a: nat, b: number, xs: list nat", result, body)
	return f
}

func programOf(families ...*family) string {
	var exports []string
	var declarations strings.Builder
	for _, f := range families {
		exports = append(exports, "«"+f.entry()+"»")
		declarations.WriteString(f.declarations.String())
	}
	return fmt.Sprintf(familyPrelude, strings.Join(exports, ", ")) + declarations.String()
}

func newFamilies(seed uint64) (families []*family) {
	random := rand.New(rand.NewPCG(seed, 1))
	for id := range familiesOfAProgram {
		families = append(families, newFamily(random, id))
	}
	return families
}

// The truth is what the VM makes of the program as written. An audit would keep every guard, and so hide what
// the optimiser does with proved code: it serves only to run the IR verifier.
func TestOptimisingGeneratedProgramsChangesNoAnswer(t *testing.T) {
	for i := range uint64(*generatedPrograms) {
		seed := *differentialSeed + i
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			families := newFamilies(seed)
			file := saveProgram(t, programOf(families...))
			requests := familyRequests(t, file)
			options := stage1.EmitOptions{Target: "vm", Runner: true, NoOptimise: true, CountAll: seed%4 == 0}
			want, err := runner.Ask(vm.Target{}, emitProgram(t, file, false, options), requests)
			must(t, err)
			wantVariety(t, want)
			onEach(t, updatingTargets(), func(t *testing.T, target toolchain.Toolchain) {
				options.Target, options.NoOptimise = target.Name, false
				emitProgram(t, file, true, options)
				got, err := runner.Ask(target, emitProgram(t, file, false, options), requests)
				must(t, err)
				reportFamilies(t, families, disagreements(requests, want, got))
			})
		})
	}
}

// updatingTargets are those that change data in place, unless -targets names others.
func updatingTargets() (targets []toolchain.Toolchain) {
	if *onlyTargets != "" {
		return chosenTargets()
	}
	for _, name := range []string{"go", "c", "rust", "java", "csharp", "js"} {
		targets = append(targets, toolchain.Named(name))
	}
	return targets
}

func familyRequests(t *testing.T, file string) (requests []runner.Request) {
	g := newGenerator(t, file)
	for _, request := range g.requests(16) {
		request.Limits = runner.Limits{Steps: 100_000, Depth: runner.DefaultLimits().Depth}
		short, shallow := request, request
		short.Steps, shallow.Depth = 1+g.Int64N(pick[int64](g, 8, 64, 512)), 1+g.Int64N(6)
		requests = append(requests, request, short, shallow)
	}
	return requests
}

func wantVariety(t *testing.T, replies []runner.Reply) {
	codes := map[string]int{}
	for _, reply := range replies {
		codes[reply.Code]++
	}
	if codes[""] < len(replies)/4 || codes["FLANG_RECURSION_LIMIT"] == 0 || codes["FLANG_BUILTIN_ARGS"] == 0 {
		t.Errorf("many calls must give a value, some meet a limit, and some a guard: %v", codes)
	}
}

// reportFamilies prints each family that went wrong as a program of its own, with its first wrong call.
func reportFamilies(t *testing.T, families []*family, found []string) {
	for _, f := range families {
		for _, one := range found {
			if strings.Contains(one, `"`+f.entry()+`"`) {
				t.Errorf("%s\n%s", one, programOf(f))
				break
			}
		}
	}
}

// Without this, the comparison could pass because the optimiser had left the programs alone.
func TestGeneratedProgramsAreUpdatedInPlace(t *testing.T) {
	t.Parallel()
	disk, err := source.NewDisk()
	must(t, err)
	input := stage1.Input{Disk: disk, Entries: []string{saveProgram(t, programOf(newFamilies(1)...))}}
	options := stage1.EmitOptions{Target: "go", API: true, Limits: runner.DefaultLimits()}
	text, found, err := stage1.Dump(input, "uniqueness", true, options)
	if err != nil || text == "" {
		t.Fatal(found, err)
	}
	signs := map[string]int{"Overwrite": 10, "SetField": 50, "Recycle": 2, " slice": 100, " stack": 10, " cells": 10}
	for sign, least := range signs {
		if count := strings.Count(text, sign); count < least {
			t.Errorf("the optimised program has %q %d times, want at least %d", sign, count, least)
		}
	}
}
