package stage1

import (
	"slices"
	"strings"

	"flang/base/diagnostic"
	"flang/base/runner"
	"flang/base/source"
	compiler "flang/stage1/internal"
)

// Check links, types and proves each entry.
func Check(input Input) ([]diagnostic.Diagnostic, error) {
	_, found, err := perform[compiler.NoProduct](input, compiler.CheckTask{})
	return found, err
}

// LedgerOptions shape a ledger. The zero value asks for text that lists the guarded sites.
type LedgerOptions struct {
	JSON, CSV, HTML bool
	// EverySite lists the proved sites too, and Explain also says what each proof used.
	EverySite, Explain bool
	// Imports counts the modules that are imported but not named.
	Imports bool
	// DemandProofs allows no contract or measure guard, and no unproved statement. DemandPromises also wants a
	// claim, nothing unjudged, and the runs to hold.
	DemandProofs, DemandPromises bool
	// Baseline, unless nil, is a saved JSON ledger than which nothing may be worse.
	Baseline []byte
	// Scripts asks for the solver's proofs in SMT-LIB.
	Scripts bool
	// Try gives the errors of the examples and runs that do not hold. A program that links one has no rows.
	Try func([]Suite) ([]diagnostic.Diagnostic, error)
	// VM tries the unproved claims on boundary values.
	VM runner.Target
}

// Report is a printed ledger and its verdict.
type Report struct {
	Text string
	// Failed says that a file has errors or is worse than in the baseline; Unproved, that a demand is not met.
	Failed, Unproved bool
	// Complaints are lines that say why, and what a baseline is too old to judge.
	Complaints []string
	// Scripts has a file for each goal that the solver proved, if that was asked for.
	Scripts []source.File
}

// Ledger counts the proved and guarded sites of the entries.
func Ledger(input Input, options LedgerOptions) (Report, []diagnostic.Diagnostic, error) {
	wanted := compiler.ReportOptions{
		Format:     options.format(),
		Imports:    options.Imports,
		Strictness: options.strictness(),
		Baseline:   compiler.NoneOfJSON{},
	}
	if options.Baseline != nil {
		saved, err := parseJSON(options.Baseline)
		if err != nil {
			return Report{}, nil, badBaseline(err.Error())
		}
		wanted.Baseline = compiler.SomeOfJSON{Value: saved}
		wanted.Gone = goneFiles(input.Disk, saved)
	}
	product, found, err := triedLedger(input, wanted, options)
	report := Report{Text: product.Report.Text, Complaints: product.Report.Complaints}
	report.Scripts = convert(product.Scripts, fromFile)
	switch product.Report.Verdict.(type) {
	case compiler.Failed:
		report.Failed = true
	case compiler.Unproved:
		report.Unproved = true
	case compiler.BadBaseline:
		return Report{}, found, badBaseline(strings.Join(report.Complaints, "; "))
	}
	return report, found, err
}

// triedLedger tries what comes with a ledger, and asks for it again if something does not hold.
func triedLedger(
	input Input, wanted compiler.ReportOptions, options LedgerOptions,
) (compiler.LedgerProduct, []diagnostic.Diagnostic, error) {
	trying := compiler.ToTry{Settings: executable("vm"), WithRuns: options.DemandPromises}
	task := compiler.LedgerTask{Options: wanted, Trying: trying, WithScripts: options.Scripts}
	product, found, err := perform[compiler.LedgerProduct](input, task)
	if err != nil {
		return product, found, err
	}
	broken, err := options.Try(convert(product.Suites, fromSuite))
	if err != nil {
		return product, found, err
	}
	outcome, err := search(product.Searches, options.VM)
	if err == nil && len(broken)+len(outcome.refuted) > 0 {
		// The second round emits nothing, so it is told of the programs that cannot be lowered.
		broken = append(broken, errorsAmong(found)...)
		task.Trying = compiler.Tried{
			Broken:  convert(broken, toError),
			Refuted: outcome.counterexamples,
			Errors:  convert(errorsAmong(convert(outcome.refuted, fromDiagnostic)), toError),
		}
		product, found, err = perform[compiler.LedgerProduct](input, task)
	}
	return product, append(found, inSourceOrder(outcome.unproved)...), err
}

func errorsAmong(all []diagnostic.Diagnostic) []diagnostic.Diagnostic {
	isWarning := func(d diagnostic.Diagnostic) bool { return d.Severity == diagnostic.Warning }
	return slices.DeleteFunc(slices.Clone(all), isWarning)
}

// goneFiles gives the files of a baseline that have been moved or deleted. The compiler judges its form.
func goneFiles(disk *source.Disk, baseline compiler.JSON) []string {
	var gone []string
	modules, _ := member(baseline, "modules").(compiler.JSONArray)
	for _, module := range modules.Items {
		name, _ := member(module, "file").(compiler.JSONText)
		file := disk.Read(name.Value).File
		if !strings.HasPrefix(name.Value, source.LibraryFolder) && (file == nil || file.Path != name.Value) {
			gone = append(gone, name.Value)
		}
	}
	return gone
}

// member is nil unless the value is an object with that key.
func member(value compiler.JSON, key string) compiler.JSON {
	object, _ := value.(compiler.JSONObject)
	for _, one := range object.Members {
		if one.Key == key {
			return one.Value
		}
	}
	return nil
}

func badBaseline(reason string) error {
	return &Failure{"FLANG_CLI", "the baseline cannot be used: " + reason}
}

func (o LedgerOptions) format() compiler.ReportFormat {
	switch {
	case o.JSON:
		return compiler.AsJSON{}
	case o.CSV:
		return compiler.AsCSV{}
	case o.HTML:
		return compiler.AsHTML{}
	case o.Explain:
		return compiler.AsText{Detail: compiler.EveryProof{}}
	case o.EverySite:
		return compiler.AsText{Detail: compiler.EverySite{}}
	}
	return compiler.AsText{Detail: compiler.GuardedSites{}}
}

func (o LedgerOptions) strictness() compiler.Strictness {
	switch {
	case o.DemandPromises:
		return compiler.RequirePromises{}
	case o.DemandProofs:
		return compiler.RequireProofs{}
	}
	return compiler.Lenient{}
}
