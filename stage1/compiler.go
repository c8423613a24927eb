// Package stage1 is the flang compiler as a Go library. The compiler is written in flang; internal/
// is the Go that it emits for itself, and the files here are the only ones that know its types.
package stage1

import (
	"fmt"

	"flang/base/diagnostic"
	"flang/base/source"
	compiler "flang/stage1/internal"
)

// Input says which programs to compile.
type Input struct {
	Disk *source.Disk
	// Entries are files, each the entry of a program of its own.
	Entries []string
	// IndexBase is the position of a list's first item; nil leaves it to the sources.
	IndexBase *int
	// Fast stops after termination. Nothing else is proved, so every other guard stays.
	Fast bool
	// Audit keeps the guards of proved sites, where a failure is FLANG_UNSOUND.
	Audit bool
	// Uncovered is "warn" or "error" to give every unsupervised failure that severity. Otherwise its kind decides.
	Uncovered string
	// Placement, unless nil, is a JSON file that says which node carries which processes.
	Placement *source.File
	// Separately analyses each entry alone. That is slower than sharing their modules, and finds the same.
	Separately bool
	// Memory, unless nil, spares the work that earlier calls with it have done.
	Memory *Memory
}

func (i Input) policy() (compiler.Policy, error) {
	policy := compiler.Policy{Uncovered: compiler.UncoveredByKind{}, Placement: compiler.NoneOfPlacement{}}
	switch i.Uncovered {
	case "warn":
		policy.Uncovered = compiler.UncoveredWarns{}
	case "error":
		policy.Uncovered = compiler.UncoveredRejects{}
	}
	if i.Placement != nil {
		content, err := parseJSON([]byte(i.Placement.Text))
		if err != nil {
			return policy, &Failure{"FLANG_CLI", "the placement cannot be used: " + err.Error()}
		}
		placement := compiler.Placement{File: i.Placement.Path, Content: asNames(content)}
		policy.Placement = compiler.SomeOfPlacement{Value: placement}
	}
	return policy, nil
}

// Failure is a coded refusal of a request, or a fault of the compiler itself (FLANG_INTERNAL).
// Mistakes in the sources are diagnostics, never errors.
type Failure struct {
	Code, Message string
}

func (f *Failure) Error() string { return f.Code + ": " + f.Message }

// perform calls the compiler and answers its needs until it is done. The product is the zero value
// when a diagnostic is in its way.
func perform[P compiler.Product](
	input Input, task compiler.Task,
) (product P, found []diagnostic.Diagnostic, err error) {
	request := compiler.Request{
		Task:    task,
		Entries: input.Entries,
		Library: convert(source.Library(), toFile),
		Base:    compiler.NoneOfNumber{},
		Fast:    input.Fast,
		Audits:  input.Audit,
	}
	if input.IndexBase != nil {
		request.Base = compiler.SomeOfNumber{Value: float64(*input.IndexBase)}
	}
	if request.Policy, err = input.policy(); err != nil {
		return product, nil, err
	}
	world := newWorld(input.Disk)
	response, err := input.start(request)
	for err == nil {
		switch r := response.(type) {
		case compiler.Needs:
			answers := world.answer(r.Needs)
			if len(answers) == 0 {
				return product, nil, &Failure{"FLANG_INTERNAL", fmt.Sprintf("the compiler asks again for %v", r.Needs)}
			}
			response, err = compiler.Resume(r.Resume, answers)
		case compiler.Recompiled:
			input.Memory.keep(r)
			response = compiler.Done{Diagnostics: r.Diagnostics, Product: r.Product}
		case compiler.Done:
			if refusal, ok := r.Product.(compiler.Refusal); ok {
				err = &Failure{refusal.Code, refusal.Message}
			}
			product, _ = r.Product.(P)
			return product, convert(r.Diagnostics, fromDiagnostic), err
		}
	}
	return product, nil, &Failure{"FLANG_INTERNAL", "the compiler failed: " + err.Error()}
}

func (i Input) start(request compiler.Request) (compiler.Response, error) {
	switch {
	case i.Memory != nil:
		return i.Memory.recompile(request)
	case i.Separately:
		return compiler.CompileSeparately(request)
	}
	return compiler.Compile(request)
}

func convert[A, B any](items []A, each func(A) B) []B {
	converted := make([]B, len(items))
	for i, item := range items {
		converted[i] = each(item)
	}
	return converted
}

func toFile(file source.File) compiler.File { return compiler.File(file) }

func fromFile(file compiler.File) source.File { return source.File(file) }

func fromSpan(span compiler.Span) diagnostic.Span {
	return diagnostic.Span{Line: int(span.Line), Column: int(span.Column), Width: int(span.Width)}
}

func fromDiagnostic(d compiler.Diagnostic) diagnostic.Diagnostic {
	severity := diagnostic.Error
	if _, ok := d.Severity.(compiler.Advisory); ok {
		severity = diagnostic.Warning
	}
	return diagnostic.Diagnostic{
		Code: d.Code, Severity: severity, Message: d.Message, File: d.Span.File, Span: fromSpan(d.Span), Hint: d.Hint,
	}
}

func toError(d diagnostic.Diagnostic) compiler.Diagnostic {
	span := compiler.Span{
		File: d.File, Line: float64(d.Span.Line), Column: float64(d.Span.Column), Width: float64(d.Span.Width),
	}
	return compiler.Diagnostic{Code: d.Code, Severity: compiler.Fatal{}, Span: span, Message: d.Message, Hint: d.Hint}
}
