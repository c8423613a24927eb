package stage1_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"flang/internal/vm"
	"flang/stage1"
)

var editSeeds = flag.Int("edit-seeds", 1, "how many sequences of edits to try")

// In the texts below # stands for the number of the module, and @ for a function of one of its imports.

// cores are the versions of the function that a module offers to its importers.
var cores = []string{
	"total function «F#» accepts n: nat returns nat\n  n modulo 7\n",
	"total function «F#» accepts n: nat returns number\n  (@ of n) plus 1\n",
	"total function «F#» accepts n: nat returns number\n  ensures «low #» result is at most 2\n  n modulo 3\n",
	"total function «F#» accepts n: nat returns number\n  ensures «low #» result is at most 4\n  n modulo 5\n",
	"total function «F#» accepts n: number returns number\n  if n is less than 3 then 0 else 1\n",
	"total function «F#» accepts n: nat returns number\n  example «of #»\n    given n equals 1\n    expected 1\n  n\n",
}

// declarations are sound wherever they stand.
var declarations = []string{
	"total function «Pick #» accepts n: nat returns number\n  item ((@ of n) plus 1) in [1, 2, 3]\n",
	"total function «Sum #» accepts xs: list number returns number\n  «Sum from #» of xs and 1\n\n" +
		"total function «Sum from #» accepts xs: list number, i: number returns number\n" +
		"  if i is greater than (length xs) then 0 else (item i in xs) plus («Sum from #» of xs and (i plus 1))\n",
	"record «Basket #»\n  items: list number\n  always «full» not empty items\n\n" +
		"total function «Top #» accepts basket: «Basket #» returns number\n  head basket.items\n",
	"statement «twice #»\n  for all n: nat\n  claim (@ of n) equals (@ of n)\n",
	"total function «Both #» accepts xs: list number returns list number\n" +
		"  ensures «longer #» (length result) is at least (length xs)\n  lists::«Concat» of xs and xs\n",
	"total function «Any #» accepts xs: list nat returns boolean\n" +
		"  lists::«Any» of xs and (function x → (@ of x) equals 0)\n",
	"record «Box #»\n  change: number → number\n\n" +
		"total function «Use #» accepts box: «Box #» returns number\n  let {change} equals box\n  change of 1\n",
	"total function «Hidden #» returns «Maybe» of number\n  «None»\n",
	"total function «Count #» accepts xs: list number, !sum: number returns number\n" +
		"  fold xs starting with 0 as n and x\n    let !sum equals sum plus x\n    n plus 1\n",
	"total function «Whole #» accepts n: exact integer returns exact integer\n  n plus n\n",
	"total function «First #» accepts xs: list number returns number\n  head xs\n",
}

// hazards are mistakes, and declarations whose meaning or verdict may depend on the rest of the program.
var hazards = []string{
	"total function «Wrong #» returns number\n  \"text\"\n",
	"total function «Lost #» returns number\n  «F9»\n",
	"total function «Cut #» returns\n",
	"total function «Typed #» accepts x: «Nowhere» returns number\n  1\n",
	"total function «Endless #» accepts n: number returns number\n  «Endless #» of n\n",
	"total function «Unfit #» accepts n: number returns nat\n  n\n",
	"total function «Unmet #» returns number\n  «Wary #» of 0\n\n" +
		"total function «Wary #» accepts n: number returns number\n  requires «big» n is at least 1\n  n\n",
	"total function «Broken #» returns number\n  example «wrong»\n    expected 2\n  1\n",
	"statement «false #»\n  for all b: boolean\n  claim b\n",
	// A module may use a name of its importer, and an importer may hide one of the library.
	"total function «Borrower #» returns number\n  «Lent»\n",
	"total function «Lent» returns number\n  #\n",
	"total function «None» returns number\n  #\n",
	"record «Twin»\n  a#: number\n\ntotal function «Twin #» accepts twin: «Twin» returns number\n  twin.a#\n",
	"total function «Same #» of «Twin» accepts x: «Twin» returns «Twin»\n  x\n",
	// Every stored function value may be the one that «Use #» applies.
	"function «Slow #» accepts n: number returns number\n  «Slow #» of n\n\n" +
		"total function «Stored #» returns list (number → number)\n  [function «Slow #»]\n",
	"total function «Kept #» accepts f: number → number returns number\n" +
		"  ensures «same #» result equals (f of 1)\n  f of 1\n",
	"total function «Risky #» returns number → number\n  function n → item n in [1]\n",
	"total function «Upward #» accepts x: number returns number\n  ensures «grows» result equals x\n  x\n",
	"total function «False #» accepts b: boolean returns boolean\n  ensures «always» result\n  b\n",
	// What a host calls is not private, but only in an entry.
	"type «Stage #» is number\n\nplan «Go #»\n  state «Stage #»\n  starts with «Begin #»\n  handles «Step #»\n\n" +
		"total function «Begin #» returns «Stage #»\n  1\n\n" +
		"total function «Step #» accepts next: «Stage #», response: «Response» returns «Continuation»\n" +
		"  variant «Done» {value = item next in [1]}\n",
	"type «Ring #» is list «Round #»\n\ntype «Round #» is list «Ring #»\n",
	"total function «Grow #» of «A» accepts x: «A», n: nat returns number\n" +
		"  if n is at most 0 then 0 else «Grow #» of [x] and (n minus 1)\n",
}

type use struct {
	target  *module
	isPlain bool
}

type module struct {
	number, core int
	// name is that of the file.
	name      string
	isPrivate bool
	// library is a module of the library that it imports plainly, or nothing.
	library string
	uses    []use
	parts   []string
	hazard  string
}

func (m *module) text() string {
	head := fmt.Sprintf("module «M%d»\n  uses «Maybe»\n  uses «Sequence» as lists\n", m.number)
	if m.library != "" {
		head += "  uses «" + m.library + "»\n"
	}
	if m.isPrivate {
		head += "  exports «F#», «Base #»\n"
	}
	imported := "«Base #»"
	for _, u := range m.uses {
		head += fmt.Sprintf("  uses «M%d»", u.target.number)
		imported = fmt.Sprintf("«F%d»", u.target.number)
		if !u.isPlain {
			head += fmt.Sprintf(" as m%d", u.target.number)
			imported = fmt.Sprintf("m%d::%s", u.target.number, imported)
		}
		head += "\n"
	}
	base := "total function «Base #» accepts n: nat returns number\n  n modulo 2\n"
	text := strings.Join(slices.Concat([]string{head, base, cores[m.core], m.hazard}, m.parts), "\n")
	return strings.ReplaceAll(strings.ReplaceAll(text, "@", imported), "#", fmt.Sprint(m.number))
}

// project is some modules in the working directory, each of which imports only earlier ones.
type project struct {
	*testing.T
	dice    *rand.Rand
	modules []*module
	made    int
}

func pick[T any](p *project, items []T) T { return items[p.dice.IntN(len(items))] }

func (p *project) add() {
	p.made++
	m := &module{number: p.made, name: fmt.Sprintf("m%d.flang", p.made), core: p.dice.IntN(len(cores))}
	p.modules = append(p.modules, m)
	p.rewire(m)
	for range 3 {
		p.toggle(m)
	}
}

func (p *project) rewire(m *module) {
	m.uses, m.isPrivate = nil, p.dice.IntN(2) == 0
	m.library = pick(p, []string{"", "", "Text set", "Number set"})
	earlier := p.modules[:slices.Index(p.modules, m)]
	for _, i := range p.dice.Perm(len(earlier)) {
		if len(m.uses) < 2 {
			m.uses = append(m.uses, use{earlier[i], p.dice.IntN(2) == 0})
		}
	}
}

func (p *project) toggle(m *module) {
	part := pick(p, declarations)
	if i := slices.Index(m.parts, part); i >= 0 {
		m.parts = slices.Delete(m.parts, i, i+1)
	} else {
		m.parts = append(m.parts, part)
	}
}

func (p *project) remove(m *module) {
	if err := os.Remove(m.name); err != nil {
		p.Fatal(err)
	}
}

// edit makes one change, and says which. A mistake is soon mended.
func (p *project) edit() string {
	m := pick(p, p.modules)
	switch n := p.dice.IntN(20); {
	case n < 3:
		m.core = p.dice.IntN(len(cores))
		return "a new body, signature or contract in " + m.name
	case n < 5:
		p.toggle(m)
		return "a declaration more or less in " + m.name
	case n < 7:
		p.rewire(m)
		return "new imports in " + m.name
	case n < 13:
		m.hazard = pick(p, hazards)
		return "a hazard in " + m.name
	case n < 14:
		p.add()
		return "a new file"
	case n < 15:
		p.remove(m)
		m.name = "x" + m.name
		return "a new name for " + m.name
	case n < 16 && len(p.modules) > 3:
		p.remove(m)
		p.modules = slices.DeleteFunc(p.modules, func(other *module) bool { return other == m })
		return "the removal of " + m.name
	}
	for _, m := range p.modules {
		m.hazard = ""
		m.uses = slices.DeleteFunc(m.uses, func(u use) bool { return !slices.Contains(p.modules, u.target) })
	}
	return "mending everything"
}

// save gives the names of the files, in an order of its own.
func (p *project) save() (names []string) {
	for _, i := range p.dice.Perm(len(p.modules)) {
		if err := os.WriteFile(p.modules[i].name, []byte(p.modules[i].text()), 0o666); err != nil {
			p.Fatal(err)
		}
		names = append(names, p.modules[i].name)
	}
	return names
}

func newProject(t *testing.T, seed int) *project {
	t.Chdir(t.TempDir())
	p := &project{T: t, dice: rand.New(rand.NewPCG(uint64(seed), 0))}
	for range 5 {
		p.add()
	}
	return p
}

func checked(t *testing.T, entry string, memory *stage1.Memory) string {
	input := inputOf(t, entry)
	input.Memory = memory
	found, err := stage1.CheckAndRefute(input, vm.Target{})
	return spelled(err, found)
}

func indexed(t *testing.T, entry string, memory *stage1.Memory) string {
	input := inputOf(t, entry)
	input.Memory = memory
	index, err := stage1.IndexOf(input)
	return spelled(err, index)
}

// compare checks three files with the memory, and all of them together, against cold runs. It gives the count of
// modules that were reused.
func compare(t *testing.T, names []string, memory *stage1.Memory, task int) (reused int) {
	t.Helper()
	for _, name := range names[:3] {
		wantSame(t, "the warm check of "+name, checked(t, name, nil), checked(t, name, memory))
		count, _ := memory.Usage()
		reused += count
	}
	wantSame(t, "the warm index of "+names[0], indexed(t, names[0], nil), indexed(t, names[0], memory.Copy()))
	compareTask(t, task, names)
	return reused
}

func TestEditsGiveWhatColdRunsGive(t *testing.T) {
	const steps = 20
	for seed := range *editSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p := newProject(t, seed)
			var memory stage1.Memory
			reused := compare(t, p.save(), &memory, 0)
			for step := range steps {
				t.Logf("step %d: %s", step, p.edit())
				reused += compare(t, p.save(), &memory, step%len(tasks))
			}
			if reused < 2*steps {
				t.Errorf("only %d modules were reused", reused)
			}
		})
	}
}

func TestAMistakeInAnImportIsReportedAsIfEachEntryWereAlone(t *testing.T) {
	for i, mistake := range append([]string{""}, hazards[:7]...) {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Chdir(t.TempDir())
			lower := &module{number: 1, name: "m1.flang", hazard: mistake}
			if mistake == "" {
				lower.library = "Missing"
			}
			p := &project{T: t, dice: rand.New(rand.NewPCG(uint64(i), 0)), modules: []*module{lower}}
			for number := 2; number <= 4; number++ {
				upper := &module{number: number, name: fmt.Sprintf("m%d.flang", number), uses: []use{{lower, number > 2}}}
				p.modules = append(p.modules, upper)
			}
			for task := range 2 {
				compareTask(t, task, p.save())
			}
		})
	}
}

// Each pair is a module and its importer, of which the importer changes what the module means, or what is proved of it.
func TestAnImporterThatMattersIsNotShared(t *testing.T) {
	const find = "total function «Hidden #» returns «Maybe» of number\n  «None»\n"
	pairs := [][2]string{
		{hazards[9], hazards[10]}, {find, hazards[11]}, {hazards[12], hazards[12]}, {hazards[13], hazards[12]},
		{hazards[12], hazards[13]}, {declarations[6], hazards[14]}, {hazards[15], hazards[16]},
		{hazards[17], "theorem «grows»\n  given x: number\n  claim result equals x\n  therefore proved\n"},
	}
	for i, pair := range pairs {
		for _, isPlain := range []bool{true, false} {
			t.Run(fmt.Sprint(i, isPlain), func(t *testing.T) {
				t.Chdir(t.TempDir())
				lower := &module{number: 1, name: "lower.flang", hazard: pair[0], isPrivate: i == 2}
				upper := &module{number: 2, name: "upper.flang", hazard: pair[1], uses: []use{{lower, isPlain}}}
				other := &module{number: 3, name: "other.flang", uses: []use{{lower, isPlain}}}
				p := &project{T: t, dice: rand.New(rand.NewPCG(1, 0)), modules: []*module{lower, upper, other}}
				var memory stage1.Memory
				for task := range 3 {
					compare(t, p.save(), &memory, task)
				}
			})
		}
	}
}

func TestEveryDeclarationIsSoundAndShared(t *testing.T) {
	t.Chdir(t.TempDir())
	lower := &module{number: 1, name: "lower.flang", parts: declarations, isPrivate: true}
	upper := &module{number: 2, name: "upper.flang", parts: declarations, uses: []use{{lower, true}}}
	p := &project{T: t, dice: rand.New(rand.NewPCG(1, 0)), modules: []*module{lower, upper}}
	p.save()
	var memory stage1.Memory
	checked(t, upper.name, &memory)
	found := checked(t, upper.name, &memory)
	if reused, _ := memory.Usage(); reused < 3 || strings.Contains(found, `"error"`) {
		t.Errorf("%d modules were reused, to find %s", reused, found)
	}
}

func TestTheMemoryDoesNotGrowWithEdits(t *testing.T) {
	p := newProject(t, 1)
	var memory stage1.Memory
	var sizes []int
	for _, m := range p.modules {
		// The memory lets a small store grow by some hundred functions, so these must outweigh that.
		m.parts = nil
		for i := range 100 {
			m.parts = append(m.parts, fmt.Sprintf("total function «Filler #.%d» returns number\n  1\n", i))
		}
	}
	for step := range 150 {
		m := p.modules[step%len(p.modules)]
		m.hazard = fmt.Sprintf("total function «Edit #» returns number\n  %d\n", step)
		if step%3 == 2 {
			p.remove(m)
			m.name = fmt.Sprintf("renamed%d.flang", step)
		}
		p.save()
		checked(t, p.modules[len(p.modules)-1].name, &memory)
		_, size := memory.Usage()
		sizes = append(sizes, size)
	}
	if early, late := slices.Max(sizes[:60]), slices.Max(sizes[60:]); late > early+early/4 {
		t.Errorf("it holds %d trees and modules at first, and later %d", early, late)
	}
}
