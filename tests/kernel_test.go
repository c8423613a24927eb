package tests

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"flang/base/runner"
	"flang/base/source"
	"flang/internal/vm"
	"flang/stage1"
)

func TestKernelIsSmallAndStandsAlone(t *testing.T) {
	homes := map[string]string{}
	for _, file := range programs(t, "std", "self", "proof") {
		homes[moduleLine.FindStringSubmatch(read(t, file))[1]] = file
	}
	reached, lines := programs(t, "proof/kernel"), 0
	for at := 0; at < len(reached); at++ {
		file, text := reached[at], read(t, reached[at])
		if strings.HasPrefix(file, "proof/kernel/") || strings.HasPrefix(file, "proof/logic/") {
			lines += strings.Count(text, "\n")
		} else if strings.HasPrefix(file, "proof/") {
			t.Errorf("the kernel imports %s", file)
		}
		for _, uses := range usesLine.FindAllStringSubmatch(text, -1) {
			if !slices.Contains(reached, homes[uses[1]]) {
				reached = append(reached, homes[uses[1]])
			}
		}
	}
	if lines > 1500 {
		t.Errorf("the kernel and its logic have %d lines, which is too many to audit in an hour", lines)
	}
}

// A prover is the solver and the kernel on the VM, with the claims of testdata/certificates.flang.
type prover struct {
	*testing.T
	image []source.File
}

// A replacement is a function that takes the place of the one of its name in a file under proof/.
// It can call that one as «Name as written».
type replacement struct{ file, name, text string }

func newProver(t *testing.T, replacements ...replacement) prover {
	root := t.TempDir()
	write := func(path, text string) { must(t, os.WriteFile(filepath.Join(root, path), []byte(text), 0o666)) }
	for _, folder := range []string{"self", "proof"} {
		must(t, os.CopyFS(filepath.Join(root, folder), os.DirFS(folder)))
	}
	write("flang.toml", `roots = ["self", "proof"]`)
	write("proof/entry.flang", read(t, "tests/testdata/certificates.flang"))
	for _, r := range replacements {
		head := "\ntotal function «" + r.name + "»"
		before, after, isFound := strings.Cut(read(t, filepath.Join(root, "proof", r.file)), head)
		if !isFound {
			t.Fatalf("proof/%s has no «%s»", r.file, r.name)
		}
		write("proof/"+r.file, before+head+r.text+"\n\ntotal function «"+r.name+" as written»"+after)
	}
	disk, err := source.NewDisk()
	must(t, err)
	input := stage1.Input{Disk: disk, Entries: []string{filepath.Join(root, "proof/entry.flang")}}
	options := stage1.EmitOptions{Target: "vm", Runner: true, Unmetered: true, Limits: runner.DefaultLimits()}
	image, found, err := stage1.Emit(input, options)
	if err != nil || len(image) == 0 {
		t.Fatal(found, err)
	}
	return prover{t, image}
}

// call makes one call for each list of tagged arguments, and gives the tagged items of each result.
// No call may fail.
func (p prover) call(function string, arguments ...[]any) (results [][]any) {
	var lines [][]byte
	for _, one := range arguments {
		line, err := json.Marshal(tagged{"fn": function, "args": one})
		must(p.T, err)
		lines = append(lines, line)
	}
	replies, err := vm.Target{}.Exchange(p.image, lines)
	must(p.T, err)
	for at, line := range replies {
		reply := decode[struct {
			OK    bool
			Value struct{ L []any }
		}](p.T, string(line))
		if !reply.OK {
			p.Fatalf("%s\nfor %s", line, lines[at])
		}
		results = append(results, reply.Value.L)
	}
	return results
}

func (p prover) titles() (titles []string) {
	for _, title := range p.call("Titles", []any{})[0] {
		titles = append(titles, title.(map[string]any)["s"].(string))
	}
	return titles
}

func spelledNumber(text string) any { return map[string]any{"n": text} }

// A submission is a certificate for a claim of the family at this index.
type submission struct {
	family      int
	certificate any
}

func (p prover) certify(families []int, ofFalse bool) (found []submission) {
	var arguments [][]any
	for _, family := range families {
		arguments = append(arguments, []any{spelledNumber(strconv.Itoa(family + 1)), ofFalse})
	}
	for at, certificates := range p.call("Certificates", arguments...) {
		for _, certificate := range certificates {
			found = append(found, submission{families[at], certificate})
		}
	}
	return found
}

// judge tells whether each certificate proves the true claim of its family. None may prove a false one.
func (p prover) judge(submissions []submission) (accepted []bool) {
	var arguments [][]any
	for _, one := range submissions {
		arguments = append(arguments, []any{spelledNumber(strconv.Itoa(one.family + 1)), one.certificate})
	}
	for at, verdicts := range p.call("Verdicts", arguments...) {
		if slices.Contains(verdicts[1:], any(true)) {
			p.Errorf("the kernel accepts a false neighbour of %q: %s", p.titles()[submissions[at].family],
				asJSON(p.T, submissions[at].certificate))
		}
		accepted = append(accepted, verdicts[0] == true)
	}
	return accepted
}

func asJSON(t *testing.T, value any) json.RawMessage {
	text, err := json.Marshal(value)
	must(t, err)
	return text
}

func TestKernelRejectsDamagedCertificates(t *testing.T) {
	c := newCampaign(t)
	p := newProver(t)
	titles := p.titles()
	families := make([]int, len(titles))
	for at := range families {
		families[at] = at
	}
	originals := p.certify(families, false)
	if len(originals) < len(titles) || slices.Contains(p.judge(originals), false) {
		t.Fatalf("only %d of %d true claims have a certificate, or one is refused", len(originals), len(titles))
	}
	if got := p.call("Forgeries", []any{})[0]; !slices.Equal(got, []any{true, false, true, false}) {
		t.Errorf("the verdicts on honest and forged certificates in turn are %v", got)
	}
	v := newVandal(c, originals)
	c.demand(1, "Instance", "Hypothesis", "Mention", "Expand", "Rule out", "Cycle", "Combine", "On parts", "On measure",
		"Added", "Scaled", "Times node", "Multiplied", "Tightened")
	for range *soundnessScale {
		var damaged []submission
		var damages []damage
		for _, original := range originals {
			for range 120 {
				certificate, done := v.damage(original.certificate)
				damaged, damages = append(damaged, submission{original.family, certificate}), append(damages, done)
			}
		}
		// A step may be needless, so some damage leaves a proof.
		for at, isAccepted := range p.judge(damaged) {
			done := damages[at]
			c.counts["damaged"]++
			if !isAccepted {
				c.counts["rejected"]++
				c.counts["rejected for "+done.field]++
			} else if done.isFatal {
				t.Errorf("seed %d: the kernel accepts %q with %s in %s: %s",
					*soundnessSeed, titles[damaged[at].family], done.change, done.field, damaged[at].certificate)
			}
		}
	}
	for _, field := range []string{"steps", "lemmas", "lemma", "nodes", "node", "factor", "relation", "path",
		"induction", "measure", "instance", "sort", "symbol", "value", "position"} {
		c.demand(1, "rejected for "+field)
	}
	c.demand(c.counts["damaged"]/2, "rejected")
}

// Each defect is put into a copy of the sources. The solver takes its steps through the kernel, so that copy's
// kernel has the defect too. The real one then gets the certificates.
var defects = []struct {
	name, family string
	replacements []replacement
}{
	{"an induction hypothesis without a smaller case", "addition commutes", []replacement{
		{"solver/induction.flang", "Smaller cases", `
  accepts attempt: «Attempt», branch: branches::«Branch», near: list number returns list «Smaller»
  [«Smaller» {assignment = kernel::«Variable nodes» of attempt.claim, path = []}]`},
		{"kernel/kernel.flang", "Is part", `
  accepts graph: graphs::«Graph», whole: number, path: list number, part: number returns boolean
  empty path or «Is part as written» of graph and whole and path and part`},
	}},
	{"a measure that need not fall", "a fold copies", []replacement{
		{"solver/induction.flang", "Smaller cases", `
  accepts attempt: «Attempt», branch: branches::«Branch», near: list number returns list «Smaller»
  [«Smaller» {assignment = kernel::«Variable nodes» of attempt.claim, path = []}]`},
		{"kernel/kernel.flang", "If smaller", ` returns terms::«Term»
  formulas::«Variable» of 3 and sorts::«Boolean»`},
	}},
	{"a guessed lemma taken unproved", "addition commutes", []replacement{
		{"solver/search.flang", "Prove", `
  accepts theory: theories::«Theory», !fuel: number, claim: terms::«Lemma», companions: list number
  accepts all: list schemes::«Scheme»
  returns «Result»
  let unproved equals certificates::«Proof» {induction = certificates::«On parts» {variable = 1}, steps = []}
  if empty companions then «Found» {proof = unproved}
  else «Prove as written» of theory and !fuel and claim and companions and all`},
	}},
	{"a wrong rounding", "rounding", []replacement{
		{"kernel/polynomial.flang", "Reduced", ` accepts a: «Polynomial» returns «Polynomial»
  «Sum» of («Reduced as written» of a) and («Constant» of 1)`},
	}},
	{"a split with one side skipped", "two of three agree", []replacement{
		{"solver/branch.flang", "Suppose", ` accepts branch: «Branch», node: number, value: boolean returns «Branch»
  let supposed equals «Suppose as written» of branch and node and value
  {supposed | graph = {supposed.graph | is-absurd = value or supposed.graph.is-absurd}}`},
	}},
	{"a subtraction that commutes", "commuting", []replacement{
		{"kernel/graph.flang", "Is commutative", ` accepts symbol: terms::«Symbol» returns boolean
  symbol is variant terms::«Rounded» or «Is commutative as written» of symbol`},
	}},
}

// withoutSamples keeps a defective solver from seeing that its claim is false.
var withoutSamples = []replacement{
	{"solver/trial.flang", "Try", `
  accepts theory: theories::«Theory», !fuel: number, lemma: terms::«Lemma», count: nat returns «Trial»
  «Upheld»`},
	{"solver/trial.flang", "Try harshly", `
  accepts theory: theories::«Theory», !fuel: number, lemma: terms::«Lemma» returns «Trial»
  «Upheld»`},
}

func TestDefectiveSolversProveNothingFalse(t *testing.T) {
	t.Parallel()
	sound := newProver(t)
	titles := sound.titles()
	for _, defect := range defects {
		t.Run(defect.name, func(t *testing.T) {
			defective := newProver(t, slices.Concat(defect.replacements, withoutSamples)...)
			found := defective.certify([]int{slices.Index(titles, defect.family)}, true)
			if len(found) == 0 {
				t.Fatal("the defect gives no certificate for a false claim, so it tests nothing")
			}
			prover{t, sound.image}.judge(found)
		})
	}
}
