package stage1_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flang/base/diagnostic"
	"flang/base/source"
	"flang/stage1"
)

// fuzzSources tries texts as a file. The seeds are the declarations of the corpus, since a short
// input is quick to run and to shrink.
func fuzzSources(f *testing.F, try func(t *testing.T, input stage1.Input)) {
	files, err := filepath.Glob("../corpus/*/[a-c]*.flang")
	if err != nil || len(files) == 0 {
		f.Fatal("no seeds: ", err)
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		for declaration := range strings.SplitSeq(string(data), "\n\n") {
			f.Add(declaration)
		}
	}
	f.Add("\ufeff«и\u0306» `a{1}\\{` \"\\u00e9\" 1e999 （\r\n\t😀 函数")
	path := filepath.Join(f.TempDir(), "fuzzed.flang")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(strings.ReplaceAll(text, "// ", ""), "/") && strings.Contains(text, `"`) {
			t.Skip("it may import a file outside its folder")
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		disk, err := source.NewDisk()
		if err != nil {
			t.Fatal(err)
		}
		try(t, stage1.Input{Disk: disk, Entries: []string{path}})
	})
}

func wantSound(t *testing.T, found []diagnostic.Diagnostic, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range found {
		if d.Code == "FLANG_INTERNAL" || d.Message == "" || d.Span.Line < 1 || d.Span.Column < 1 {
			t.Fatalf("a faulty diagnostic: %+v", d)
		}
	}
}

func FuzzLexer(f *testing.F) {
	fuzzSources(f, func(t *testing.T, input stage1.Input) {
		text, found, err := stage1.Tokens(input, "", true)
		wantSound(t, found, err)
		type token struct {
			Kind string
			Span diagnostic.Span
		}
		var listing struct{ Tokens []token }
		if err := json.Unmarshal([]byte(text), &listing); err != nil {
			t.Fatalf("%v in %s", err, text)
		}
		tokens := listing.Tokens
		if diagnostic.HasErrors(found) {
			return
		}
		depth, line := 0, 1
		for _, token := range tokens {
			depth += map[string]int{"indent": 1, "dedent": -1}[token.Kind]
			if depth < 0 || token.Kind == "invalid" || token.Kind == "name" && token.Span.Line < line {
				t.Fatalf("%+v is out of place", token)
			}
			if token.Kind == "name" {
				line = token.Span.Line
			}
		}
		if depth != 0 || len(tokens) == 0 || tokens[len(tokens)-1].Kind != "end" {
			t.Fatalf("the tokens do not close: %s", text)
		}
	})
}

func FuzzCheck(f *testing.F) {
	fuzzSources(f, func(t *testing.T, input stage1.Input) {
		_, found, err := stage1.Tests(input, "vm", true)
		wantSound(t, found, err)
		tree, unlinked, err := stage1.Tree(input)
		wantSound(t, unlinked, err)
		if diagnostic.HasErrors(unlinked) && !diagnostic.HasErrors(found) {
			t.Fatalf("check accepts what ast rejects: %+v", unlinked)
		}
		if !diagnostic.HasErrors(unlinked) && !json.Valid([]byte(tree)) {
			t.Fatalf("the tree is not JSON: %s", tree)
		}
	})
}
