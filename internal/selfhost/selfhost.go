// Package selfhost has a build of the compiler emit the compiler, by way of plain JSON.
package selfhost

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"flang/base/diagnostic"
	"flang/base/runner"
	"flang/base/source"
)

// What the snapshot is made of, and how it is named.
const (
	Entry       = "self/compiler.flang"
	PackageName = "compiler"
	ModulePath  = "flang/stage1/internal"
	RuntimePath = "flang/runtime/go/rt"
)

// object is a flang record, or the wrapper of a variant, in the JSON that stage0's binaries read.
type object = map[string]any

func variant(name string, fields object) object { return object{"variant": name, "fields": fields} }

// response is the part of the compiler's «Response» that the bootstrap reads.
type response struct {
	Fields struct {
		Needs []struct {
			Variant string
			Fields  struct{ Path, Character, Text string }
		}
		Diagnostics []struct {
			Code, Message, Hint string
			Severity            struct{ Variant string }
			Span                struct {
				File                string
				Line, Column, Width int
			}
		}
		Product struct{ Fields struct{ Files []source.File } }
	}
}

// Compile gives the compiler's Go, unformatted; call answers «Compile» for arguments keyed by name.
// A function value cannot cross JSON, so a response with needs cannot be resumed: all sources go up
// front, and a need means starting over.
func Compile(call func(arguments []byte) ([]byte, error)) ([]source.File, error) {
	disk, err := source.NewDisk()
	if err != nil {
		return nil, err
	}
	answers, err := foreseenAnswers(disk)
	if err != nil {
		return nil, err
	}
	for {
		input, err := json.Marshal(object{"request": request(answers)})
		if err != nil {
			return nil, err
		}
		printed, err := call(input)
		if err != nil {
			return nil, err
		}
		var r response
		if err := json.Unmarshal(printed, &r); err != nil {
			return nil, err
		}
		if len(r.Fields.Needs) == 0 {
			return r.files(disk)
		}
		for _, need := range r.Fields.Needs {
			switch need.Variant {
			case "Need character":
				answers = append(answers, describe(need.Fields.Character))
			case "Need normal form":
				text := need.Fields.Text
				answers = append(answers, variant("Normal form answer", object{"text": text, "normal": source.Normal(text)}))
			default:
				return nil, fmt.Errorf("the compiler imports what is not among its sources: %s %s", need.Variant, need.Fields.Path)
			}
		}
	}
}

func foreseenAnswers(disk *source.Disk) ([]object, error) {
	paths, err := disk.Entries([]string{"std", "self", "proof", "ledger", "emit"})
	if err != nil {
		return nil, err
	}
	// The project's roots are the only place to search: no two of their modules share a name.
	const roots = "roots"
	var answers []object
	var files []*source.File
	alphabet := source.Alphabet{}
	for _, name := range paths {
		// A file that is no text is missed only if it is imported, and then it is named.
		if file := disk.Read(name).File; file != nil {
			files = append(files, file)
			answers = append(answers,
				variant("File answer", object{"path": name, "lookup": variant("Found", object{"file": file})}),
				variant("Search path answer", object{"folder": path.Dir(name), "names": []string{roots}}))
			for _, character := range alphabet.Learn(file.Text) {
				answers = append(answers, describe(character))
			}
		}
	}
	return append(answers, variant("Place answer", object{"name": roots, "files": files})), nil
}

func describe(character string) object {
	return variant("Character answer", object{"character": character, "facts": source.Describe(character)})
}

// request asks for what stage 2 is asked for on its command line.
func request(answers []object) object {
	limits := runner.DefaultLimits()
	emission := object{
		"settings": object{
			"target":      "go",
			"package":     PackageName,
			"module-path": ModulePath,
			"runtime":     variant("Imported", object{"path": RuntimePath}),
			"max-steps":   limits.Steps,
			"max-depth":   limits.Depth,
		},
		"metering":       variant("Unmetered", object{}),
		"optimises":      true,
		"keep-all":       false,
		"postconditions": true,
		"with-api":       true,
		"with-runner":    false,
		"with-work":      false,
	}
	return object{
		"task":    variant("Emit task", object{"emission": emission}),
		"entries": []string{Entry},
		"answers": answers,
		"library": source.Library(),
		"base":    variant("None", object{}),
		"audits":  false,
		"fast":    false,
		"policy":  object{"uncovered": variant("Uncovered by kind", object{}), "placement": variant("None", object{})},
	}
}

func (r response) files(disk *source.Disk) ([]source.File, error) {
	var errs []diagnostic.Diagnostic
	for _, d := range r.Fields.Diagnostics {
		if d.Severity.Variant == "Fatal" {
			span := diagnostic.Span{Line: d.Span.Line, Column: d.Span.Column, Width: d.Span.Width}
			errs = append(errs, diagnostic.Diagnostic{
				Code: d.Code, Severity: diagnostic.Error, Message: d.Message, File: d.Span.File, Span: span, Hint: d.Hint,
			})
		}
	}
	if len(errs) > 0 {
		var text strings.Builder
		diagnostic.Printer{Out: &text, Source: disk.Text}.Print(errs)
		return nil, errors.New("the source has errors\n" + text.String())
	}
	return r.Fields.Product.Fields.Files, nil
}
