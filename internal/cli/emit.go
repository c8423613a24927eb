package cli

import (
	"errors"
	"fmt"
	"go/token"
	"io"
	"strings"

	"golang.org/x/mod/module"

	"flang/internal/source"
	"flang/internal/toolchain"
	"flang/stage1"
)

// codeFlags shape generated code, whether it is written out or built.
type codeFlags struct {
	NoPostconditions bool `help:"Leave out the ensures clauses that are not proved."`
	NoCheck          bool `help:"Prove only termination, and keep every other guard."`
	NoOptimise       bool `help:"Inline and rewrite nothing: slower code that is closer to the source."`
	Unmetered        bool `help:"Count neither steps nor depth: faster, but runaway recursion crashes."`
	limitFlags
	sourceFlags
}

func (f codeFlags) emit(h *host, file string, options stage1.EmitOptions) ([]source.File, error) {
	input, err := f.program(h, file, f.NoCheck)
	if err != nil {
		return nil, err
	}
	options.NoPostconditions, options.Unmetered, options.Limits = f.NoPostconditions, f.Unmetered, f.limits()
	options.NoOptimise = f.NoOptimise
	project, found, err := stage1.Emit(input, options)
	return project, h.judge(found, err)
}

type buildCommand struct {
	Entry  string `arg:"" name:"file" help:"The program's entry file."`
	Output string `short:"o" required:"" placeholder:"BIN" help:"The binary to write."`
	codeFlags
}

func (c *buildCommand) Run(h *host) error {
	if isFolder(c.Output) {
		return usage("%s is a folder; name the binary to write", c.Output)
	}
	project, err := c.emit(h, c.Entry, stage1.EmitOptions{Target: "go", Runner: true})
	if err != nil {
		return err
	}
	if err := toolchain.Go.Missing(); err != nil {
		return err
	}
	return toolchain.BuildGo(project, c.Output)
}

type emitCommand struct {
	Entry    string `arg:"" name:"file" help:"The program's entry file."`
	Target   string `enum:"${targets}" required:"" help:"The language to write: ${enum}."`
	Out      string `xor:"destination" placeholder:"DIR" help:"The folder to write the project in."`
	File     string `xor:"destination" placeholder:"NAME" help:"Print this file of the project instead."`
	Package  string `placeholder:"NAME" help:"The Go package's name (default: after the flang module)."`
	Module   string `placeholder:"PATH" help:"The Go module's path (default: flang.local/PACKAGE)."`
	Runtime  string `placeholder:"PATH" help:"Import the runtime from this Go package, and write no go.mod and no runner."`
	CLI      bool   `negatable:"" default:"true" help:"Include cmd/runner, which answers JSON requests."`
	NoFormat bool   `help:"Do not pass the code through gofmt."`
	KeepAll  bool   `help:"Keep unused code and optimise nothing, so that the guards are exactly the ledger's."`
	codeFlags
}

func (c *emitCommand) Validate() error {
	if c.Out == "" && c.File == "" {
		return errors.New("give --out DIR or --file NAME")
	}
	if c.Package != "" && !isLibraryName(c.Package) {
		return fmt.Errorf("%q cannot name a Go library", c.Package)
	}
	for _, importPath := range []string{c.Module, c.Runtime} {
		if err := module.CheckImportPath(importPath); importPath != "" && err != nil {
			return err
		}
	}
	return nil
}

func (c *emitCommand) Run(h *host) error {
	project, err := c.emit(h, c.Entry, stage1.EmitOptions{
		Target:  c.Target,
		Package: c.Package,
		Module:  c.Module,
		Runtime: c.Runtime,
		API:     true,
		Runner:  c.CLI && c.Runtime == "",
		KeepAll: c.KeepAll,
	})
	if err == nil && !c.NoFormat {
		project, err = toolchain.Format(project)
	}
	if err != nil {
		return err
	}
	if c.File == "" {
		return toolchain.Write(c.Out, project)
	}
	var names []string
	for _, file := range project {
		if file.Path == c.File {
			_, err := io.WriteString(h.stdout, file.Text)
			return err
		}
		names = append(names, file.Path)
	}
	return usage("the project has no file %s; it has %s", c.File, strings.Join(names, ", "))
}

func isLibraryName(name string) bool {
	return token.IsIdentifier(name) && name != "_" && name != "main" && name != "init"
}
