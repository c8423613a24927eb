package stage1

import (
	"encoding/json"
	"fmt"

	"flang/base/diagnostic"
	"flang/base/runner"
	compiler "flang/stage1/internal"
)

// CheckAndRefute is [Check] of one entry, with a warning for each of its own promises that the VM shows false.
func CheckAndRefute(input Input, vm runner.Target) ([]diagnostic.Diagnostic, error) {
	_, found, err := refuting(input, compiler.SearchTask{Settings: executable("vm")}, vm)
	return found, err
}

// TestsAndRefute is [Tests] for the VM and without runs, with such a warning for the entries and their imports.
func TestsAndRefute(input Input, vm runner.Target) ([]Suite, []diagnostic.Diagnostic, error) {
	return refuting(input, compiler.TestTask{Settings: executable("vm"), WithSearches: true}, vm)
}

func refuting(input Input, task compiler.Task, vm runner.Target) ([]Suite, []diagnostic.Diagnostic, error) {
	product, found, err := perform[compiler.TestProduct](input, task)
	if err != nil {
		return nil, found, err
	}
	refuted, err := refutations(product.Searches, vm)
	return convert(product.Suites, fromSuite), append(found, convert(refuted, refutation.warning)...), err
}

// refutation is a promise, and arguments at which it is false.
type refutation struct {
	claim     compiler.Claim
	arguments string
}

func (r refutation) warning() diagnostic.Diagnostic {
	return diagnostic.Diagnostic{
		Code: "FLANG_REFUTED", Severity: diagnostic.Warning, File: r.claim.Span.File, Span: fromSpan(r.claim.Span),
		Message: fmt.Sprintf("«%s» of «%s» is false for %s", r.claim.Title, r.claim.Owner, r.arguments),
		Hint:    "correct the function or the promise, or rule such arguments out with a type or `requires`",
	}
}

func (r refutation) counterexample() compiler.Counterexample {
	return compiler.Counterexample{Span: r.claim.Span, Arguments: r.arguments}
}

// searchedLedger runs the searches that come with a ledger, and asks for it again if they refute a promise.
func searchedLedger(
	input Input, task compiler.LedgerTask, vm runner.Target,
) (compiler.LedgerProduct, []diagnostic.Diagnostic, error) {
	task.Refuting = compiler.ToSearch{Settings: executable("vm")}
	product, found, err := perform[compiler.LedgerProduct](input, task)
	if err != nil {
		return product, found, err
	}
	refuted, err := refutations(product.Searches, vm)
	if len(refuted) == 0 {
		return product, found, err
	}
	task.Refuting = compiler.Searched{Refuted: convert(refuted, refutation.counterexample)}
	return perform[compiler.LedgerProduct](input, task)
}

func refutations(searches []compiler.Search, vm runner.Target) ([]refutation, error) {
	var refuted []refutation
	for _, search := range searches {
		more, err := counterexamples(search, vm)
		if err != nil {
			return nil, err
		}
		refuted = append(refuted, more...)
	}
	return refuted, nil
}

// counterexamples gives the first of each claim that has one. An attempt that fails shows nothing.
func counterexamples(search compiler.Search, vm runner.Target) ([]refutation, error) {
	var requests []runner.Request
	for _, claim := range search.Claims {
		for _, attempt := range claim.Attempts {
			arguments := convert(attempt.Arguments, func(text string) json.RawMessage { return json.RawMessage(text) })
			limits := runner.Limits{Steps: int64(attempt.Steps), Depth: int64(attempt.Steps)}
			requests = append(requests, runner.Request{Function: claim.Probe, Arguments: arguments, Limits: limits})
		}
	}
	replies, err := runner.Ask(vm, convert(search.Files, fromFile), requests)
	if err != nil {
		return nil, err
	}
	var refuted []refutation
	for _, claim := range search.Claims {
		for i, attempt := range claim.Attempts {
			if replies[i].OK && replies[i].Value.Plain() == "false" {
				refuted = append(refuted, refutation{claim, attempt.Shown})
				break
			}
		}
		replies = replies[len(claim.Attempts):]
	}
	return refuted, nil
}
