package syntax

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// Parse reads one file, and stops at the first thing that is outside the subset.
func Parse(path, text string) (*File, error) {
	file, err := parser.ParseString(path, text)
	if unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		return nil, explain(unexpected)
	}
	return file, err
}

// participle quotes the rest of the grammar rule. Only a word or a sign at its start helps a reader.
var expectedPattern = regexp.MustCompile(`\(expected ("[^"]+")[ )]`)

func explain(err *participle.UnexpectedTokenError) error {
	token := err.Unexpected
	if token.Type == keywordToken && foreign[strings.ToLower(token.Value)] {
		return participle.Errorf(token.Pos, "the keyword %q is outside the bootstrap subset", token.Value)
	}
	if expected := expectedPattern.FindStringSubmatch(err.Message()); expected != nil {
		return participle.Errorf(token.Pos, "expected %s, found %s", expected[1], describe(token))
	}
	return participle.Errorf(token.Pos, "the bootstrap subset does not allow %s here", describe(token))
}

func describe(token lexer.Token) string {
	switch token.Type {
	case lexer.EOF:
		return "the end of the file"
	case newlineToken, dedentToken:
		return "the " + token.Value
	case indentToken:
		return "an " + token.Value
	case keywordToken:
		return "the keyword " + strconv.Quote(token.Value)
	case quotedToken:
		return token.Value + "»"
	case stringToken:
		return "a string"
	}
	return strconv.Quote(token.Value)
}
