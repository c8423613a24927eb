package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"flang/internal/journal"
	"flang/internal/toolchain"
	"flang/runtime/go/output"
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

// apply gives the options with the choices of the flags.
func (f codeFlags) apply(options stage1.EmitOptions) stage1.EmitOptions {
	options.NoPostconditions, options.Unmetered, options.Limits = f.NoPostconditions, f.Unmetered, f.limits()
	options.NoOptimise = f.NoOptimise
	return options
}

func (f codeFlags) emit(h *host, file string, options stage1.EmitOptions) (stage1.Project, error) {
	input, err := f.program(h, file, f.NoCheck)
	if err != nil {
		return stage1.Project{}, err
	}
	project, found, err := stage1.EmitProject(input, f.apply(options))
	return project, h.judge(found, err)
}

type buildCommand struct {
	Entry  string `arg:"" name:"file" help:"The program's entry file."`
	Output string `short:"o" required:"" placeholder:"BIN" help:"The binary to write."`
	codeFlags
}

func (c *buildCommand) Run(h *host) error {
	// Go is given the clean path, so that is the one to check. It makes a folder that is missing.
	binary := filepath.Clean(c.Output)
	if place, _, err := output.Binary.Place(binary); err == nil {
		binary = place
	} else if !errors.Is(err, output.ErrNoFolder) {
		return usage("%v", err)
	}
	options := stage1.EmitOptions{Target: "go", Module: toolchain.ServeModule, Runner: true, Work: true}
	project, err := c.emit(h, c.Entry, options)
	if err == nil && len(project.Sources) > 0 {
		project.Files, err = toolchain.WithServe(project.Files, journal.Hash(project.Sources), c.IndexBase)
	}
	if err != nil {
		return err
	}
	if err := toolchain.Go.Missing(); err != nil {
		return err
	}
	return toolchain.BuildGo(project.Files, binary)
}

type emitCommand struct {
	Entry    string  `arg:"" name:"file" help:"The program's entry file."`
	Target   *string `enum:"${targets}" help:"The language to write: ${enum}. Only --dump has a default, go."`
	Out      string  `xor:"destination" placeholder:"DIR" help:"The folder to write the project in."`
	File     string  `xor:"destination" placeholder:"NAME" help:"Print this file of the project instead."`
	Dump     *string `xor:"destination" enum:"${stages}" placeholder:"STAGE" help:"Print the program as this stage leaves it instead: ${enum}."`
	DumpAll  bool    `help:"With --dump, print the library and the generated helpers too."`
	Package  string  `placeholder:"NAME" help:"The package's name (default: after the flang module)."`
	Module   string  `placeholder:"PATH" help:"The Go module's path (default: flang.local/PACKAGE)."`
	Runtime  string  `placeholder:"PATH" help:"Import the runtime from this Go package, and write no go.mod and no runner."`
	CLI      bool    `negatable:"" default:"true" help:"Include the runner, which answers JSON requests."`
	NoFormat bool    `help:"Do not pass Go code through gofmt."`
	KeepAll  bool    `help:"Keep unused code and optimise nothing, so that the guards are exactly the ledger's."`
	JSON     bool    `help:"Print the project's files and the target's abilities as JSON."`
	codeFlags
}

func (c *emitCommand) Validate() error {
	switch {
	case c.Dump != nil && c.JSON:
		return errors.New("--dump and --json can't be used together")
	case c.Dump != nil:
	case c.DumpAll:
		return errors.New("--dump-all needs --dump STAGE")
	case c.Target == nil:
		return fmt.Errorf("give --target, one of %s", strings.Join(toolchain.Names(), ", "))
	case c.Out == "" && c.File == "" && !c.JSON:
		return errors.New("give --out DIR or --file NAME")
	case c.File != "" && c.JSON:
		return errors.New("--file and --json can't be used together")
	}
	return c.checkNames()
}

func (c *emitCommand) target() string {
	if c.Target == nil {
		return "go"
	}
	return *c.Target
}

func (c *emitCommand) options() stage1.EmitOptions {
	return stage1.EmitOptions{
		Target:  c.target(),
		Package: c.Package,
		Module:  c.Module,
		Runtime: c.Runtime,
		API:     true,
		Runner:  c.CLI && c.Runtime == "",
		KeepAll: c.KeepAll,
	}
}

func (c *emitCommand) dump(h *host) error {
	input, err := c.program(h, c.Entry, c.NoCheck)
	if err != nil {
		return err
	}
	text, found, err := stage1.Dump(input, *c.Dump, c.DumpAll, c.apply(c.options()))
	if err := h.judge(found, err); err != nil {
		return err
	}
	_, err = fmt.Fprintln(h.stdout, text)
	return err
}

func (c *emitCommand) Run(h *host) error {
	if c.Dump != nil {
		return c.dump(h)
	}
	project, err := c.emit(h, c.Entry, c.options())
	if err == nil && !c.NoFormat {
		project.Files, err = toolchain.Format(project.Files)
	}
	if err != nil {
		return err
	}
	project.Files = toolchain.Seal(project.Files)
	if c.Out != "" {
		aside, err := toolchain.Replace(c.Out, project.Files)
		for _, name := range aside {
			fmt.Fprintf(h.stderr, "note: a generated file had been edited, and is kept as %s\n", name)
		}
		if err != nil || !c.JSON {
			return err
		}
	}
	var names []string
	for _, file := range project.Files {
		if file.Path == c.File {
			_, err := io.WriteString(h.stdout, file.Text)
			return err
		}
		names = append(names, file.Path)
	}
	if c.JSON {
		return printJSON(h.stdout, describeProject(c.target(), names, project))
	}
	return usage("the project has no file %s; it has %s", c.File, strings.Join(names, ", "))
}

// describeProject also has the table under the Russian keys that other flang compilers print.
func describeProject(target string, files []string, project stage1.Project) any {
	parallelism, reason := "нет", "its processes take turns in one thread, chosen by a seed"
	if project.Works {
		parallelism, reason = "есть", "its processes run from a seed, or for real on every core"
	}
	return map[string]any{
		"version": 1, "target": target, "files": files,
		"abilities": map[string]bool{
			"seeded_runs": true, "working_mode": project.Works, "plans": project.Hosts, "requests": project.Hosts,
		},
		"возможности": map[string]string{
			"конкурентность": "есть", "параллелизм": parallelism, "причина": reason,
			"проверка": "flang test --target " + target,
		},
	}
}
