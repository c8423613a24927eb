package tests

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// goLayers orders the top-level folders that hold Go; "" is the package at the root. A file may import
// from its own folder and from earlier layers. Tests are free, since they compile flang programs.
var goLayers = [][]string{
	{"", "docs", "runtime", "self", "std"},
	{"base"},
	{"stage0", "stage1"},
	{"internal"},
	{"bench", "bootstrap", "cmd", "release"},
}

func TestGoImportsPointOneWay(t *testing.T) {
	levelOf := func(folder string) int {
		return slices.IndexFunc(goLayers, func(layer []string) bool { return slices.Contains(layer, folder) })
	}
	repository := os.DirFS(".")
	for _, folder := range slices.Concat(goLayers...)[1:] {
		err := fs.WalkDir(repository, folder, func(file string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go") {
				return err
			}
			parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
			if err != nil {
				return err
			}
			for _, spec := range parsed.Imports {
				imported, _ := strconv.Unquote(spec.Path.Value) // The parser has checked it.
				parts := strings.Split(imported+"/", "/")
				if parts[0] != "flang" || parts[1] == folder {
					continue
				}
				if level := levelOf(parts[1]); level < 0 || level >= levelOf(folder) {
					t.Errorf("%s imports %s, which is not in an earlier layer", file, imported)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
