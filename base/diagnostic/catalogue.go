package diagnostic

import (
	"strings"

	"flang/docs"
)

// Entry says what one code means.
type Entry struct {
	Code string
	// Summary is the first line of Text.
	Summary string
	// Text is prose, with examples indented by four spaces.
	Text string
}

// Catalogue gives an entry for every code, in the manual's order.
func Catalogue() []Entry {
	var entries []Entry
	for _, section := range strings.Split(strings.ReplaceAll(docs.Errors, "\r\n", "\n"), "\n## ")[1:] {
		code, text, _ := strings.Cut(section, "\n")
		text = strings.TrimSpace(text)
		summary, _, _ := strings.Cut(text, "\n")
		entries = append(entries, Entry{code, summary, text})
	}
	return entries
}
