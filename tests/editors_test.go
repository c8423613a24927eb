package tests

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"
)

func TestTextMateGrammarIsCurrent(t *testing.T) {
	const file = "editors/flang.tmLanguage.json"
	printed, _ := flang(t, 0, "run", "editors/grammar.flang", "--function", "Grammar", "--trust")
	var compact string
	must(t, json.Unmarshal([]byte(printed), &compact))
	var grammar bytes.Buffer
	must(t, json.Indent(&grammar, []byte(compact+"\n"), "", "  "))
	if *update {
		must(t, os.WriteFile(file, grammar.Bytes(), 0o666))
	}
	if read(t, file) != grammar.String() {
		t.Errorf("%s is not what the keyword table gives (-update rewrites it)", file)
	}
}
