package stage1

import (
	"encoding/json"

	"flang/base/diagnostic"
	"flang/base/runner"
	compiler "flang/stage1/internal"
)

// Facts is a question about data.
type Facts struct {
	Claims []string
	// Data is a JSON object with a member for each fact.
	Data []byte
	// VM makes the calls of the claims, each within the Limits.
	VM     runner.Target
	Limits runner.Limits
}

// JudgeFacts gives a JSON report on the claims, which has failed unless all of them hold.
func JudgeFacts(input Input, facts Facts) (Report, []diagnostic.Diagnostic, error) {
	parsed, err := parseJSON(facts.Data)
	if err != nil {
		return Report{}, nil, &Failure{"FLANG_CLI", "the facts are not usable JSON: " + err.Error()}
	}
	object, ok := parsed.(compiler.JSONObject)
	if !ok {
		return Report{}, nil, &Failure{"FLANG_CLI", `the facts must be a JSON object keyed by name, such as {"n": 3}`}
	}
	task := compiler.FactsTask{Settings: executable("vm"), Claims: facts.Claims, Facts: object.Members}
	product, found, err := perform[compiler.FactsProduct](input, task)
	if err == nil && !diagnostic.HasErrors(found) {
		err = facts.makeCalls(product)
	}
	if err != nil {
		return Report{}, found, err
	}
	report, err := compiler.JudgeClaims(product.Claims)
	return Report{Text: report.Text, Failed: !report.AllHold}, found, err
}

// makeCalls puts the outcome of each call in its place.
func (f Facts) makeCalls(product compiler.FactsProduct) error {
	var sides []*compiler.ClaimSide
	var requests []runner.Request
	for _, claim := range product.Claims {
		for i, side := range claim.Sides {
			if call, ok := side.State.(compiler.CalledSide); ok {
				tagged := convert(call.Arguments, func(text string) json.RawMessage { return json.RawMessage(text) })
				sides = append(sides, &claim.Sides[i])
				requests = append(requests, runner.Request{Function: call.Callee, Arguments: tagged, Limits: f.Limits})
			}
		}
	}
	replies, err := runner.Ask(f.VM, convert(product.Files, fromFile), requests)
	for i, reply := range replies {
		if !reply.OK {
			sides[i].State = compiler.FailedSide{Code: reply.Code, Message: reply.Message}
		} else if value, err := parseJSON([]byte(reply.Value.Plain())); err != nil {
			sides[i].State = compiler.FailedSide{Code: "FLANG_TYPE", Message: "the result cannot be compared: " + err.Error()}
		} else {
			sides[i].State = compiler.KnownSide{Value: value}
		}
	}
	return err
}
