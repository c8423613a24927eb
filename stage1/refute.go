package stage1

import (
	"encoding/json"

	"flang/internal/diagnostic"
	"flang/internal/runner"
	compiler "flang/stage1/internal"
)

// searchedLedger runs the searches that come with a ledger, and asks for it again if they refute a promise.
func searchedLedger(
	input Input, task compiler.LedgerTask, vm runner.Target,
) (compiler.LedgerProduct, []diagnostic.Diagnostic, error) {
	task.Refuting = compiler.ToSearch{Settings: executable("vm")}
	product, found, err := perform[compiler.LedgerProduct](input, task)
	var refuted []compiler.Counterexample
	for _, search := range product.Searches {
		more, err := counterexamples(search, vm)
		if err != nil {
			return product, found, err
		}
		refuted = append(refuted, more...)
	}
	if len(refuted) == 0 {
		return product, found, err
	}
	task.Refuting = compiler.Searched{Refuted: refuted}
	return perform[compiler.LedgerProduct](input, task)
}

// counterexamples gives the first of each claim that has one. An attempt that fails shows nothing.
func counterexamples(search compiler.Search, vm runner.Target) ([]compiler.Counterexample, error) {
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
	var refuted []compiler.Counterexample
	for _, claim := range search.Claims {
		for i, attempt := range claim.Attempts {
			if replies[i].OK && replies[i].Value.Plain() == "false" {
				refuted = append(refuted, compiler.Counterexample{Span: claim.Span, Arguments: attempt.Shown})
				break
			}
		}
		replies = replies[len(claim.Attempts):]
	}
	return refuted, nil
}
