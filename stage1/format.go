package stage1

import (
	"flang/base/diagnostic"
	compiler "flang/stage1/internal"
)

// Format lays out the text of one file, and reads nothing from disk. The result has the same tree
// and comments. With diagnostics, which are syntax errors, or with an error, it is the text as given.
func Format(path, text string) (string, []diagnostic.Diagnostic, error) {
	task := compiler.FormatTask{File: compiler.File{Path: path, Text: text}}
	product, found, err := perform[compiler.TextProduct](Input{}, task)
	if err != nil || diagnostic.HasErrors(found) {
		return text, found, err
	}
	return product.Text, nil, nil
}
