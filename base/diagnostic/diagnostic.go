// Package diagnostic renders the compiler's messages, as text for people and as JSON for tools.
package diagnostic

import (
	"encoding/json"
	"io"
	"slices"
)

// Diagnostic is a message about a place in a source file.
type Diagnostic struct {
	// Code is stable and starts with FLANG_; the wording is not.
	Code     string   `json:"code"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	File     string   `json:"file"`
	Span     Span     `json:"span"`
	Hint     string   `json:"hint,omitempty"`
}

// Severity says whether a diagnostic rejects the program.
type Severity string

// The severities, as the JSON form spells them.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Span is a stretch of one line. Lines and columns start at 1; columns and widths count code points.
type Span struct {
	Line   int `json:"line"`
	Column int `json:"column"`
	Width  int `json:"-"`
}

// HasErrors reports whether any of the diagnostics rejects the program.
func HasErrors(all []Diagnostic) bool {
	return slices.ContainsFunc(all, func(d Diagnostic) bool { return d.Severity == Error })
}

// WriteJSON writes the verdict and the diagnostics as one line.
func WriteJSON(w io.Writer, all []Diagnostic) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		OK          bool         `json:"ok"`
		Diagnostics []Diagnostic `json:"diagnostics"`
	}{!HasErrors(all), append([]Diagnostic{}, all...)})
}
