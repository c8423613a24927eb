package stage1

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"flang/base/diagnostic"
	"flang/base/runner"
	compiler "flang/stage1/internal"
)

// CheckAndRefute is [Check] of one entry, and reports each of its own claims that the VM shows false. A statement,
// or the goal of a theorem, that is neither false nor proved gets a warning.
func CheckAndRefute(input Input, vm runner.Target) ([]diagnostic.Diagnostic, error) {
	_, found, err := refuting(input, compiler.SearchTask{Settings: executable("vm")}, vm)
	return found, err
}

// TestsAndRefute is [Tests] for the VM and without runs, with such reports for the entries and their imports.
func TestsAndRefute(input Input, vm runner.Target) ([]Suite, []diagnostic.Diagnostic, error) {
	return refuting(input, compiler.TestTask{Settings: executable("vm"), WithSearches: true}, vm)
}

func refuting(input Input, task compiler.Task, vm runner.Target) ([]Suite, []diagnostic.Diagnostic, error) {
	product, found, err := perform[compiler.TestProduct](input, task)
	if err != nil {
		return nil, found, err
	}
	outcome, err := search(product.Searches, vm)
	return convert(product.Suites, fromSuite), append(found, outcome.diagnostics()...), err
}

// searched is what came of some searches.
type searched struct {
	counterexamples   []compiler.Counterexample
	refuted, unproved []compiler.Diagnostic
}

func (s searched) diagnostics() []diagnostic.Diagnostic {
	return inSourceOrder(slices.Concat(s.refuted, s.unproved))
}

// inSourceOrder hides which search found what.
func inSourceOrder(found []compiler.Diagnostic) []diagnostic.Diagnostic {
	all := convert(found, fromDiagnostic)
	slices.SortStableFunc(all, func(a, b diagnostic.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Span.Line, b.Span.Line))
	})
	return all
}

func search(searches []compiler.Search, vm runner.Target) (outcome searched, err error) {
	for _, one := range searches {
		replies, err := attempt(one, vm)
		if err != nil {
			return outcome, err
		}
		for _, probe := range one.Probes {
			outcome.add(probe, replies[:len(probe.Attempts)])
			replies = replies[len(probe.Attempts):]
		}
	}
	return outcome, nil
}

// attempt gives a reply for each attempt of each probe.
func attempt(search compiler.Search, vm runner.Target) ([]runner.Reply, error) {
	var requests []runner.Request
	for _, probe := range search.Probes {
		for _, one := range probe.Attempts {
			arguments := convert(one.Arguments, func(text string) json.RawMessage { return json.RawMessage(text) })
			limits := runner.Limits{Steps: int64(one.Steps), Depth: int64(one.Steps)}
			requests = append(requests, runner.Request{Function: probe.Name, Arguments: arguments, Limits: limits})
		}
	}
	if len(requests) == 0 {
		return nil, nil
	}
	return runner.Ask(vm, convert(search.Files, fromFile), requests)
}

// add takes the first attempt that shows the claim false. Claims that share a place, as the laws of a monoid do,
// share a diagnostic.
func (s *searched) add(probe compiler.Probe, replies []runner.Reply) {
	doubt := probe.Doubt
	i := slices.IndexFunc(replies, func(reply runner.Reply) bool { return showsFalse(reply, doubt.Marks) })
	if i < 0 {
		s.unproved = append(s.unproved, doubt.Otherwise...)
		return
	}
	found := compiler.Counterexample{Span: doubt.Refuted.Span, Title: doubt.Title, Arguments: probe.Attempts[i].Shown}
	isSame := func(one compiler.Counterexample) bool { return one.Span == found.Span && one.Title == found.Title }
	if slices.ContainsFunc(s.counterexamples, isSame) {
		return // A loop's invariant is owed at several sites.
	}
	s.counterexamples = append(s.counterexamples, found)
	doubt.Refuted.Message += " for " + found.Arguments
	if last := len(s.refuted) - 1; last >= 0 && s.refuted[last].Span == found.Span {
		s.refuted[last].Message += "\n  " + doubt.Refuted.Message
	} else {
		s.refuted = append(s.refuted, doubt.Refuted)
	}
}

func showsFalse(reply runner.Reply, marks []string) bool {
	if reply.OK {
		return reply.Value.Plain() == "false"
	}
	lacks := func(mark string) bool { return !strings.Contains(reply.Message, mark) }
	return len(marks) > 0 && !slices.ContainsFunc(marks, lacks)
}
