package toolchain

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"flang"
	"flang/base/source"
	"flang/runtime/go/output"
)

// ServeModule is the module path that a project for [WithServe] must have.
const ServeModule = output.BuiltModule

// serveFolders are those of runtime/go that working mode adds to rt.
var serveFolders = []string{"host", "names", "output", "actors"}

// WithServe gives a Go project the command `serve`. The project then needs the modules that this
// compiler was built with, at the same versions.
func WithServe(project []source.File, hash string, indexBase *int) ([]source.File, error) {
	module, err := modfile.Parse("go.mod", []byte(flang.GoMod), nil)
	if err != nil {
		return nil, err
	}
	module.AddModuleStmt(ServeModule) // It replaces the one that is there.
	for _, tool := range slices.Clone(module.Tool) {
		module.DropTool(tool.Path) // It is there.
	}
	module.Cleanup()
	base := "nil"
	if indexBase != nil {
		base = fmt.Sprintf("new(%d)", *indexBase)
	}
	project = slices.DeleteFunc(slices.Clone(project), func(file source.File) bool {
		return file.Path == "go.mod" || file.Path == "cmd/runner/main.go" || strings.HasPrefix(file.Path, "internal/host/")
	})
	project = append(project,
		source.File{Path: "go.mod", Text: string(modfile.Format(module.Syntax))},
		source.File{Path: "go.sum", Text: flang.GoSum},
		source.File{Path: "cmd/runner/main.go", Text: fmt.Sprintf(`package main

import program %q
import %q

func main() { serve.Main(serve.Program{Code: program.Program(), Hash: %q, IndexBase: %s}) }
`, ServeModule, ServeModule+"/internal/actors/serve", hash, base)})
	for _, name := range serveFolders {
		for _, file := range source.Runtime("go/" + name) {
			text := strings.ReplaceAll(file.Text, `"flang/runtime/go/`, `"`+ServeModule+"/internal/")
			project = append(project, source.File{Path: "internal/" + name + "/" + file.Path, Text: text})
		}
	}
	return project, nil
}
