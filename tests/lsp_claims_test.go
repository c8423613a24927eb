package tests

import (
	"testing"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

// The functions that are made for laws and `always` lines stay out of sight.
func TestEditorOnClaims(t *testing.T) {
	const name = "claims.flang"
	e := startEditor(t)
	e.open(name, read(t, editorFolder+name))
	var symbols []protocol.DocumentSymbol
	var names []string
	e.call("textDocument/documentSymbol", e.at(name, ""), &symbols)
	for _, one := range symbols {
		names = append(names, one.Name)
	}
	e.expect(names, "Claims", "Range", "Count", "Both", "is natural", "is above minus one")
	e.hovers(name, map[string]string{
		"low is at most":              "low: nat",
		"items) is at least":          "items: list string",
		"seen)":                       "seen: list string",
		"«is natural»":                "«is natural»(size: nat)\n«is natural»: claim proved",
		"«is natural» // A citation":  "«is natural»(size: nat)",
		"count is at least 0 by":      "count: nat",
		"«is above minus one» // The": "«is above minus one»(count: nat)",
	})
	for text, place := range map[string]string{
		"high\n":                          "4:2-6",
		"seen)":                           "10:29-33",
		"«Both»\n":                        "13:15-21",
		"size is at least":                "22:10-14",
		"«is above minus one» // The":     "25:10-30",
		"count is greater than -1 // The": "30:8-13",
		"«is natural» // A citation":      "21:10-22",
	} {
		e.expect(e.locations("definition", name, text), name+" "+place)
	}
}
