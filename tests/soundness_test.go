package tests

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"flang/base/diagnostic"
	"flang/base/runner"
	"flang/base/source"
	"flang/internal/vm"
	"flang/stage1"
)

var (
	soundnessSeed  = flag.Uint64("soundness.seed", 1, "the seed of the generated and mutated programs")
	soundnessScale = flag.Int("soundness.scale", 1, "how many times the usual number of programs to audit")
)

// campaign audits programs, and counts what they put to the test.
type campaign struct {
	*testing.T
	*rand.Rand
	counts map[string]int
}

func newCampaign(t *testing.T) campaign {
	t.Parallel()
	c := campaign{t, rand.New(rand.NewPCG(*soundnessSeed, 0)), map[string]int{}}
	t.Cleanup(func() { t.Log(c.counts) })
	return c
}

// demand keeps a campaign from passing because it tested nothing.
func (c campaign) demand(least int, counters ...string) {
	for _, counter := range counters {
		if c.counts[counter] < least {
			c.Errorf("%s: %d, want at least %d", counter, c.counts[counter], least)
		}
	}
}

// siteGroup is the sites of one kind on one line. A mutation keeps lines but moves columns.
type siteGroup struct {
	line int
	kind string
}

// verdicts tell of an accepted program where every site is proved, and where a guard fired.
type verdicts struct {
	proved, fired map[siteGroup]bool
}

var failedSite = regexp.MustCompile(`\.flang:(\d+):\d+ ([a-z-]+)`)

// audit runs a program with the guards of its proved sites on. It gives false if it is refused.
func (c campaign) audit(program draft) (verdicts, bool) {
	file := saveProgram(c.T, program.text)
	replies, isAccepted := c.ask(file, program, true)
	if !isAccepted {
		return verdicts{}, false
	}
	plain, _ := c.ask(file, program, false)
	c.counts["programs"]++
	c.counts["calls"] += len(replies)
	seen := verdicts{c.provedIn(file), map[siteGroup]bool{}}
	for at, reply := range replies {
		isEndless := reply.Code == "FLANG_RECURSION_LIMIT" && program.mustEnd != nil && program.mustEnd[at]
		// An audited promise keeps a call from being a tail call, so only the limits may differ.
		differs := reply.Code != plain[at].Code && reply.Code != "FLANG_RECURSION_LIMIT"
		if isEndless || differs || reply.Code == "FLANG_UNSOUND" || reply.Code == "FLANG_INTERNAL" || reply.Code == "CLI" {
			request, _ := json.Marshal(program.requests[at]) // It was sent as JSON.
			c.Errorf("seed %d: %s: %s (with no audit %q)\n%s\n%s",
				*soundnessSeed, reply.Code, reply.Message, plain[at].Code, request, program.text)
			break
		}
		if reply.OK {
			c.counts["values"]++
		} else if place := failedSite.FindStringSubmatch(reply.Message); place != nil {
			line, _ := strconv.Atoi(place[1]) // It is digits.
			seen.fired[siteGroup{line, place[2]}] = true
			c.counts["fired "+place[2]]++
		}
	}
	return seen, true
}

// ask makes the program's calls on the VM. It gives false if the program is refused.
func (c campaign) ask(file string, program draft, isAudited bool) ([]runner.Reply, bool) {
	disk, err := source.NewDisk()
	must(c.T, err)
	options := stage1.EmitOptions{Target: "vm", Runner: true, CountAll: true, Limits: runner.DefaultLimits()}
	image, found, err := stage1.Emit(stage1.Input{Disk: disk, Entries: []string{file}, Audit: isAudited}, options)
	if err != nil {
		c.Fatalf("%v in\n%s", err, program.text)
	}
	for _, d := range found {
		if d.Code == "FLANG_INTERNAL" {
			c.Fatalf("%s in\n%s", d.Message, program.text)
		}
		if d.Severity == diagnostic.Error {
			c.counts["refused with "+d.Code]++
			return nil, false
		}
	}
	replies, err := runner.Ask(vm.Target{}, image, program.requests)
	if err != nil {
		c.Fatalf("%v in\n%s", err, program.text)
	}
	return replies, true
}

func (c campaign) provedIn(file string) map[siteGroup]bool {
	proved := map[siteGroup]bool{}
	for _, function := range ledgerOf(c.T, file).Modules[0].Functions {
		c.counts["carrier "+function.carrier()]++
		for _, site := range function.Sites {
			group := siteGroup{site.Line, site.Kind}
			others, isKnown := proved[group]
			proved[group] = site.Status == "proved" && (others || !isKnown)
			c.counts[site.Status]++
			if site.Status == "proved" {
				c.counts["proved "+site.Kind]++
				c.counts["proved by "+site.Reason]++
			}
		}
	}
	return proved
}

// auditMutants audits a program and some mutants of it. A mutant is exposed if a site that was proved
// now has a guard and the guard fires: had the proof stayed, the audit would have caught it.
func (c campaign) auditMutants(program draft, count int) {
	original, isAccepted := c.audit(program)
	if !isAccepted {
		return
	}
	for range count {
		mutant := program
		mutant.text = c.mutate(program.text)
		changed, _ := c.audit(mutant)
		for group := range changed.fired {
			if original.proved[group] {
				c.counts["exposed mutants"]++
				break
			}
		}
	}
}

var (
	bodyLine = regexp.MustCompile(
		`(?m)^ +(?:if|then|else|let|case|item|char|substring|fold|requires|ensures|assert|invariant|always|[(«]).*`)
	smallBound = regexp.MustCompile(` \d\b`)
	orderWords = regexp.MustCompile(`is (?:less than|at most|greater than|at least)`)
	plusOrLess = regexp.MustCompile(`\b(?:plus|minus)\b`)
	operand    = regexp.MustCompile(`\b(?:i|j|n|k|low|high|left|right)\b`)
	comparison = regexp.MustCompile(`\w+ ` + orderWords.String() + ` (?:\w+|\(length \w+\))|empty \w+`)
)

// mutate shifts a bound, swaps a name or drops a condition, on one line of a body or a contract.
func (c campaign) mutate(text string) string {
	edits := []struct {
		pattern      *regexp.Regexp
		replacements []string
	}{
		{smallBound, []string{" 0", " 1", " 2"}},
		{orderWords, []string{"is less than", "is at most", "is greater than", "is at least"}},
		{plusOrLess, []string{"plus", "minus"}},
		{operand, operand.FindAllString(text, -1)},
		{comparison, []string{"true", "false"}},
	}
	type change struct {
		start, end  int
		replacement string
	}
	var changes []change
	for _, line := range bodyLine.FindAllStringIndex(text, -1) {
		for _, edit := range edits {
			for _, span := range edit.pattern.FindAllStringIndex(text[line[0]:line[1]], -1) {
				one := change{line[0] + span[0], line[0] + span[1], edit.replacements[c.IntN(len(edit.replacements))]}
				if text[one.start:one.end] != one.replacement {
					changes = append(changes, one)
				}
			}
		}
	}
	if len(changes) == 0 {
		return text
	}
	chosen := changes[c.IntN(len(changes))]
	return text[:chosen.start] + chosen.replacement + text[chosen.end:]
}

func TestGeneratedProofsPassTheAudit(t *testing.T) {
	c := newCampaign(t)
	for range 25 * *soundnessScale {
		c.auditMutants((&author{Rand: c.Rand}).indexing(), 1)
	}
	c.demand(30, "programs")
	c.demand(1000, "values")
	c.demand(5, "proved item", "proved head", "proved by condition", "proved by inferred", "proved by unreachable")
}

func TestGeneratedTotalFunctionsEnd(t *testing.T) {
	c := newCampaign(t)
	for range 60 * *soundnessScale {
		c.audit((&author{Rand: c.Rand}).descending())
	}
	c.demand(3, "carrier size-change", "carrier structure", "refused with FLANG_NOT_TOTAL")
}

func TestGeneratedRewritesEnd(t *testing.T) {
	c := newCampaign(t)
	for range 60 * *soundnessScale {
		c.audit((&author{Rand: c.Rand}).rewriting())
	}
	c.demand(5, "carrier size-change", "refused with FLANG_NOT_TOTAL")
}

func TestGeneratedClaimsPassTheAudit(t *testing.T) {
	c := newCampaign(t)
	for range 25 * *soundnessScale {
		c.auditMutants((&author{Rand: c.Rand}).claiming(), 1)
	}
	c.demand(30, "programs")
	c.demand(2, "proved assert", "proved invariant", "proved always", "proved divisor")
	c.demand(2, "fired assert", "fired invariant", "fired always", "fired divisor")
}

func TestGeneratedRangesPassTheAudit(t *testing.T) {
	c := newCampaign(t)
	for range 40 * *soundnessScale {
		c.audit((&author{Rand: c.Rand}).ranging())
	}
	c.demand(25, "programs")
	c.demand(50, "values", "fired range", "proved by type")
	c.demand(2, "proved range", "fired requires")
}

func TestGeneratedContractsPassTheAudit(t *testing.T) {
	c := newCampaign(t)
	for range 80 * *soundnessScale {
		c.audit((&author{Rand: c.Rand}).contracting())
	}
	c.demand(15, "programs", "refused with FLANG_NOT_TOTAL")
	c.demand(5, "proved requires", "fired requires", "fired ensures", "fired head")
}

func TestGeneratedProcessesFailAsListed(t *testing.T) {
	c := newCampaign(t)
	for range 15 * *soundnessScale {
		text := (&author{Rand: c.Rand}).communicating()
		file := saveProgram(t, text)
		possible := failureSets(t, file)
		// A reply does not tell the kind of a spawned process.
		possible["new"] = slices.Concat(possible["Counter"], possible["Reader"])
		for _, report := range newStage(t, "vm", vm.Target{}, file).reports(t, overSeeds(8, "all", "journal", "0")...) {
			for _, failure := range report.Failures {
				name, code := failure[0], failure[1]
				if !slices.Contains(possible[name], code) {
					t.Fatalf("seed %d: «%s» fails with %s, outside %v\n%s", *soundnessSeed, name, code, possible[name], text)
				}
				c.counts[name+" failed"]++
			}
		}
	}
	c.demand(3, "Source failed", "Worker failed", "Servant failed", "Counter failed")
}

var exampleLine = regexp.MustCompile(`(?m)^  example .*\n(?:    .*\n)*`)

func TestMutatedProofsPassTheAudit(t *testing.T) {
	c := newCampaign(t)
	for _, file := range programs(t, conformance+"prover") {
		text := read(t, file)
		if !strings.HasPrefix(text, "// surface: en") || errorMarker.MatchString(text) {
			continue
		}
		arguments := newGenerator(t, file)
		arguments.Rand = c.Rand
		// A mutant need not pass the examples.
		text = exampleLine.ReplaceAllString(text, "")
		c.auditMutants(draft{text: text, requests: arguments.requests(40)}, 5**soundnessScale)
	}
	c.demand(40, "programs")
	c.demand(5, "exposed mutants")
}
