package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
	"golang.org/x/sync/errgroup"

	"flang/base/diagnostic"
	"flang/base/runner"
	"flang/stage1"
)

// longValue is the length in bytes from which a mismatch is easier to see in a diff.
const longValue = 100

// trial is an example that has been tried, or a run, which has no Function.
type trial struct {
	stage1.Example
	// failure is nil if the example holds.
	failure *diagnostic.Diagnostic
	// sides is set if the call gave a value.
	sides *runner.Trial
	// run is set for a run.
	run *runReport
	// place orders the trials of all the suites.
	place int
}

// examiner checks programs and tries their examples.
type examiner struct {
	target string
	limits runner.Limits
	// replay spells the command that shows one seed of a run. Without it no run is executed.
	replay func(run stage1.Run, seed int64) string
	// refutes looks for counterexamples to unproved claims too. It needs the VM, and no replay.
	refutes bool
}

// examine gives the trials in the order of the entries, and what the static checks found.
func (e examiner) examine(input stage1.Input) ([]trial, []diagnostic.Diagnostic, error) {
	suites, found, err := e.prepare(input)
	if err != nil {
		return nil, found, err
	}
	trials, err := e.tryAll(suites)
	return trials, found, err
}

func (e examiner) tryAll(suites []stage1.Suite) ([]trial, error) {
	trials := make([][]trial, len(suites))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, suite := range suites {
		group.Go(func() (err error) {
			trials[i], err = e.try(suite)
			return err
		})
	}
	err := group.Wait()
	all := slices.Concat(trials...)
	slices.SortFunc(all, func(a, b trial) int { return cmp.Compare(a.place, b.place) })
	return all, err
}

func (e examiner) prepare(input stage1.Input) ([]stage1.Suite, []diagnostic.Diagnostic, error) {
	if e.refutes {
		return stage1.TestsAndRefute(input, target(e.target))
	}
	return stage1.Tests(input, e.target, e.replay != nil)
}

func (e examiner) try(suite stage1.Suite) ([]trial, error) {
	var requests []any
	for _, example := range suite.Examples {
		requests = append(requests, runner.Request{Example: &example.Index, Limits: e.limits})
	}
	for _, run := range suite.Runs {
		requests = append(requests, map[string]string{"run": run.Title, "check": "1"})
	}
	lines := make([][]byte, len(requests))
	for i, request := range requests {
		lines[i], _ = json.Marshal(request) // Strings and numbers always have an encoding.
	}
	replies, err := target(e.target).Exchange(suite.Program, lines)
	if err != nil {
		return nil, err
	}
	trials := make([]trial, len(replies))
	for i, reply := range replies {
		if i < len(suite.Examples) {
			trials[i], err = exampleTrial(suite.Examples[i], reply)
		} else {
			trials[i], err = runTrial(suite.Runs[i-len(suite.Examples)], reply, e.replay)
		}
		if err != nil {
			return nil, err
		}
		trials[i].place = suite.Order[i]
	}
	return trials, nil
}

func exampleTrial(example stage1.Example, line []byte) (trial, error) {
	t := trial{Example: example}
	reply, err := runner.ParseReply(line)
	if err != nil {
		return t, err
	}
	if !reply.OK {
		t.fail(fmt.Sprintf("fails with %s: %s", reply.Code, reply.Message))
		return t, nil
	}
	sides, err := reply.Trial()
	if t.sides = &sides; !sides.Passed {
		t.fail("does not hold\n" + mismatch(sides.Expected, sides.Actual))
	}
	return t, err
}

func (t *trial) fail(how string) {
	t.failure = &diagnostic.Diagnostic{
		Code:     "FLANG_EXAMPLE",
		Severity: diagnostic.Error,
		Message:  fmt.Sprintf("the example «%s» of «%s» %s", t.Title, t.Function, how),
		File:     t.File,
		Span:     t.Span,
	}
}

func failures(trials []trial) []diagnostic.Diagnostic {
	var found []diagnostic.Diagnostic
	for _, t := range trials {
		if t.failure != nil {
			found = append(found, *t.failure)
		}
	}
	return found
}

func mismatch(expected, actual runner.Value) string {
	wanted, got := expected.Plain(), actual.Plain()
	if max(len(wanted), len(got)) < longValue {
		return fmt.Sprintf("  expected %s\n  but got  %s", wanted, got)
	}
	differ := diffmatchpatch.New()
	before, after, lines := differ.DiffLinesToRunes(expected.Lines(), actual.Lines())
	var text strings.Builder
	text.WriteString("  - expected\n  + got\n")
	for _, change := range differ.DiffCharsToLines(differ.DiffMainRunes(before, after, false), lines) {
		shown := slices.Collect(strings.Lines(change.Text))
		if change.Type == diffmatchpatch.DiffEqual && len(shown) > 5 {
			gap := fmt.Sprintf("… %d equal lines\n", len(shown)-4)
			shown = slices.Concat(shown[:2], []string{gap}, shown[len(shown)-2:])
		}
		for _, line := range shown {
			fmt.Fprintf(&text, "  %c %s", "- +"[change.Type+1], line)
		}
	}
	return strings.TrimSuffix(text.String(), "\n")
}
