package stage1

import (
	"flang/internal/diagnostic"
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
