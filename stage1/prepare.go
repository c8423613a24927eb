package stage1

import (
	"encoding/json"

	"flang/base/diagnostic"
	"flang/base/runner"
	"flang/base/source"
	"flang/runtime/go/names"
	compiler "flang/stage1/internal"
)

// executable is the same for every call and test, whose limits travel in their requests, so that
// they share a build.
func executable(target string) compiler.Settings {
	return EmitOptions{Target: target, Limits: runner.DefaultLimits()}.settings()
}

// Suite is a program with a runner, and the examples and runs to ask it for.
type Suite struct {
	Program  []source.File
	Examples []Example
	Runs     []Run
	// Order has the place of each example, and then of each run, among those of all the suites.
	Order []int
}

// Run is a run of processes, which its runner knows by its title.
type Run struct {
	Title, File         string
	Span                diagnostic.Span
	FirstSeed, LastSeed int64
	Expectations        []diagnostic.Span
}

func fromRun(run compiler.RunTrial) Run {
	return Run{
		Title: run.Title, File: run.Span.File, Span: fromSpan(run.Span),
		FirstSeed: int64(run.FirstSeed), LastSeed: int64(run.LastSeed),
		Expectations: convert(run.Expectations, fromSpan),
	}
}

// Example is known to its runner by Index.
type Example struct {
	Index           int
	Function, Title string
	File            string
	Span            diagnostic.Span
}

// Tests gives suites that hold each example of the entries and their imports once, and if
// asked the runs of the entries.
func Tests(input Input, target string, withRuns bool) ([]Suite, []diagnostic.Diagnostic, error) {
	task := compiler.TestTask{Settings: executable(target), WithRuns: withRuns}
	product, found, err := perform[compiler.TestProduct](input, task)
	return convert(product.Suites, fromSuite), found, err
}

func fromSuite(suite compiler.Suite) Suite {
	return Suite{
		Program: convert(suite.Files, fromFile), Examples: convert(suite.Trials, fromTrial),
		Runs: convert(suite.Runs, fromRun), Order: convert(suite.Order, func(place float64) int { return int(place) }),
	}
}

func fromTrial(trial compiler.Trial) Example {
	return Example{int(trial.Index), trial.Owner, trial.Title, trial.Span.File, fromSpan(trial.Span)}
}

// Call is a program with a runner, and a request for it that has no limits yet.
type Call struct {
	Program []source.File
	Request runner.Request
	// Unproved has a warning for each claim that is only checked at run time.
	Unproved []diagnostic.Diagnostic
}

// PrepareCall readies a function of one entry. The arguments are a plain JSON object, keyed by
// parameter name.
func PrepareCall(input Input, target, function string, arguments []byte) (Call, []diagnostic.Diagnostic, error) {
	parsed, err := parseJSON(arguments)
	if err != nil {
		return Call{}, nil, &Failure{"FLANG_CLI", "the arguments are not usable JSON: " + err.Error()}
	}
	object, ok := parsed.(compiler.JSONObject)
	if !ok {
		const message = `the arguments must be a JSON object keyed by parameter name, such as {"n": 3}`
		return Call{}, nil, &Failure{"FLANG_CLI", message}
	}
	function = names.Bare(function)
	task := compiler.RunTask{Settings: executable(target), Callee: function, Arguments: object.Members}
	product, found, err := perform[compiler.RunProduct](input, task)
	tagged := convert(product.Arguments, func(text string) json.RawMessage { return json.RawMessage(text) })
	request := runner.Request{Function: function, Arguments: tagged}
	return Call{convert(product.Files, fromFile), request, convert(product.Unproved, fromDiagnostic)}, found, err
}

// Hosted is a program whose services a host calls.
type Hosted struct {
	Program []source.File
	// Unproved has a warning for each claim that is only checked at run time.
	Unproved []diagnostic.Diagnostic
}

// PrepareHosted readies one entry for a host.
func PrepareHosted(input Input, target string) (Hosted, []diagnostic.Diagnostic, error) {
	product, found, err := perform[compiler.RunProduct](input, compiler.HostTask{Settings: executable(target)})
	return Hosted{convert(product.Files, fromFile), convert(product.Unproved, fromDiagnostic)}, found, err
}

// Simulator is an image for the VM that offers the services of the simulator.
type Simulator struct {
	Program []source.File
	Runs    []Run
	// Sources are the texts of the user's modules, each after those that it imports.
	Sources []string
}

// PrepareSimulator readies one entry. The tools are files of self/scheduler/services, without their endings,
// whose exported functions become services.
func PrepareSimulator(input Input, tools ...string) (Simulator, []diagnostic.Diagnostic, error) {
	product, found, err := perform[compiler.SimProduct](input, compiler.SimTask{Settings: executable("vm"), Tools: tools})
	return Simulator{convert(product.Files, fromFile), convert(product.Runs, fromRun), product.Sources}, found, err
}
