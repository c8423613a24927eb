package source

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// Character is what the compiler, which carries no Unicode tables, asks about a code point.
// The JSON keys are the fields of its own record.
type Character struct {
	StartsName    bool   `json:"starts-name"`
	ContinuesName bool   `json:"continues-name"`
	IsUpper       bool   `json:"is-upper"`
	Lower         string `json:"lower"`
	// IsStable says that a text made only of such characters is already in NFC.
	IsStable bool `json:"is-stable"`
}

// Describe gives the facts about a string of one code point. Names follow ID_Start and ID_Continue.
func Describe(character string) Character {
	r, _ := utf8.DecodeRuneInString(character)
	reserved := unicode.In(r, unicode.Pattern_Syntax, unicode.Pattern_White_Space)
	starts := unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start)
	continues := starts || unicode.In(r, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue)
	return Character{
		StartsName:    starts && !reserved,
		ContinuesName: continues && !reserved,
		IsUpper:       unicode.Is(unicode.Lu, r),
		Lower:         cases.Lower(language.Und).String(character),
		IsStable:      norm.NFC.IsNormalString(character) && norm.NFC.PropertiesString(character).BoundaryBefore(),
	}
}

// Normal gives the form in which names are compared, NFC.
func Normal(text string) string { return norm.NFC.String(text) }

// Alphabet is the set of characters that the compiler has been told about. Describing a file's
// characters along with the file spares it a second parse.
type Alphabet map[rune]bool

// Learn adds the characters of a text that are beyond ASCII, and gives those that are new.
func (a Alphabet) Learn(text string) []string {
	var fresh []string
	for _, r := range text {
		if r >= utf8.RuneSelf && !a[r] {
			a[r] = true
			fresh = append(fresh, string(r))
		}
	}
	return fresh
}
