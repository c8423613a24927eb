package stage1

import (
	"strings"

	"flang/base/diagnostic"
	"flang/base/source"
	compiler "flang/stage1/internal"
)

// Tree gives the JSON of one entry, linked but not checked.
func Tree(input Input) (string, []diagnostic.Diagnostic, error) {
	product, found, err := perform[compiler.TextProduct](input, compiler.TreeTask{})
	return product.Text, found, err
}

// Tokens lists the tokens of the first entry, as lines or as JSON. A keyword, unless it is empty,
// selects its own uses.
func Tokens(input Input, keyword string, asJSON bool) (string, []diagnostic.Diagnostic, error) {
	query := compiler.TokenQuery{Path: input.Entries[0], Keyword: phrase(keyword), AsJson: asJSON}
	input.Entries = nil
	product, found, err := perform[compiler.TextProduct](input, compiler.TokensTask{Query: query})
	return product.Text, found, err
}

// IsKeyword tells whether any surface has the phrase as a keyword.
func IsKeyword(text string) (bool, error) { return compiler.IsKeyword(phrase(text)) }

func phrase(text string) string {
	return strings.Join(strings.Fields(source.Normal(strings.ToLower(text))), " ")
}
