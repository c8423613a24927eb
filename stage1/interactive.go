package stage1

import (
	"slices"

	"flang/base/diagnostic"
	"flang/base/runner"
	"flang/base/source"
	compiler "flang/stage1/internal"
)

// Progress says whether more lines may follow a text that was typed into a session.
type Progress struct {
	IsDeclaration bool
	Lack          Lack
}

// Lack is what a text waits for.
type Lack int

// The lacks, the least pressing first.
const (
	LacksNothing Lack = iota
	LacksCode
	LacksBracket
	// LacksEndOfText is true of an open comment or text block.
	LacksEndOfText
)

// ProgressOf reads a text without checking it.
func ProgressOf(disk *source.Disk, text string) (Progress, error) {
	task := compiler.ProgressTask{Typed: compiler.File{Path: "<input>", Text: text}}
	product, _, err := perform[compiler.ProgressProduct](Input{Disk: disk}, task)
	progress := Progress{IsDeclaration: product.IsDeclaration}
	switch product.Lack.(type) {
	case compiler.MoreCode:
		progress.Lack = LacksCode
	case compiler.ClosingBracket:
		progress.Lack = LacksBracket
	case compiler.EndOfText:
		progress.Lack = LacksEndOfText
	}
	return progress, err
}

// Prepared is an input that is ready for the VM.
type Prepared struct {
	// Call is set for an expression.
	Call *Call
	// Suites hold the examples of the session, if the input is no expression.
	Suites []Suite
}

// PrepareInput readies the latest input of a session. It extends the entry, if there is one, and
// the earlier inputs, which are declarations. The VM tries the unproved claims of these inputs.
func PrepareInput(
	input Input, earlier []source.File, latest source.File, vm runner.Target,
) (Prepared, []diagnostic.Diagnostic, error) {
	task := compiler.InputTask{Settings: executable("vm"), Earlier: convert(earlier, toFile), Latest: toFile(latest)}
	product, found, err := perform[compiler.Product](input, task)
	var prepared Prepared
	switch p := product.(type) {
	case compiler.RunProduct:
		prepared.Call = &Call{Program: convert(p.Files, fromFile)}
		prepared.Call.Request.Function, err = compiler.InputFunction()
	case compiler.TestProduct:
		prepared.Suites = convert(p.Suites, fromSuite)
		var outcome searched
		outcome, err = search(p.Searches, vm)
		for _, d := range outcome.diagnostics() {
			if d.File == latest.Path || slices.ContainsFunc(earlier, func(f source.File) bool { return f.Path == d.File }) {
				found = append(found, d)
			}
		}
	}
	return prepared, found, err
}
