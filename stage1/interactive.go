package stage1

import (
	"encoding/json"

	"flang/internal/diagnostic"
	"flang/internal/runner"
	"flang/internal/source"
	compiler "flang/stage1/internal"
)

// Progress says whether more lines may follow a text that was typed into a session.
type Progress struct {
	IsDeclaration, IsUnfinished bool
}

// ProgressOf reads a text without checking it.
func ProgressOf(disk *source.Disk, text string) (Progress, error) {
	task := compiler.ProgressTask{Typed: compiler.File{Path: "<input>", Text: text}}
	product, _, err := perform[compiler.ProgressProduct](Input{Disk: disk}, task)
	return Progress(product), err
}

// Prepared is an input that is ready for the VM.
type Prepared struct {
	// Call is set for an expression.
	Call *Call
	// Suites hold the examples of the session, if the input is no expression.
	Suites []Suite
}

// PrepareInput readies the latest input of a session. It extends the entry, if there is one, and
// the earlier inputs, which are declarations.
func PrepareInput(input Input, earlier []source.File, latest source.File) (Prepared, []diagnostic.Diagnostic, error) {
	task := compiler.InputTask{Settings: executable("vm"), Earlier: convert(earlier, toFile), Latest: toFile(latest)}
	product, found, err := perform[compiler.Product](input, task)
	var prepared Prepared
	switch p := product.(type) {
	case compiler.RunProduct:
		prepared.Call = &Call{Program: convert(p.Files, fromFile)}
		prepared.Call.Request.Function, err = compiler.InputFunction()
	case compiler.TestProduct:
		prepared.Suites = convert(p.Suites, fromSuite)
	}
	return prepared, found, err
}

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
