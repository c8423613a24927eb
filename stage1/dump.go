package stage1

import (
	"flang/base/diagnostic"
	compiler "flang/stage1/internal"
)

// Stages names what [Dump] can print, in the order of the pipeline.
func Stages() ([]string, error) { return compiler.Stages() }

// Dump prints one entry as a stage leaves it. Unless all is set, it leaves out the library and generated helpers.
func Dump(input Input, stage string, all bool, options EmitOptions) (string, []diagnostic.Diagnostic, error) {
	if stage == "tokens" {
		return Tokens(input, "", false)
	}
	query := compiler.DumpQuery{Stage: stage, ShowsAll: all, Emission: options.emission()}
	product, found, err := perform[compiler.TextProduct](input, compiler.DumpTask{Query: query})
	return product.Text, found, err
}
