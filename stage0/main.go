// Stage0 compiles the bootstrap subset of flang to untyped Go. It exists to build the real
// compiler from source, and to run its examples before there is one.
package main

import (
	"embed"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"testing/fstest"

	"github.com/alecthomas/kong"

	"flang/runtime"
	"flang/stage0/internal/generate"
)

//go:embed internal/dynamic
var dynamic embed.FS

type commands struct {
	Check checkCommand `cmd:"" help:"Check names, arity, fields and variant coverage."`
	Test  testCommand  `cmd:"" help:"Run the examples of the named files."`
	Build buildCommand `cmd:"" help:"Build a binary: BIN FUNCTION reads JSON arguments and prints the result."`
}

type checkCommand struct {
	Files []string `arg:""`
}

type testCommand checkCommand

type buildCommand struct {
	File   string `arg:""`
	Output string `short:"o" required:"" type:"path" placeholder:"BIN"`
}

func main() {
	context := kong.Parse(&commands{}, kong.Name("stage0"))
	context.FatalIfErrorf(context.Run())
}

func (c *checkCommand) Run() error {
	_, _, err := translate(c.Files...)
	return err
}

func (c *buildCommand) Run() error {
	modules, packages, err := translate(c.File)
	if err != nil {
		return err
	}
	return goTool(packages, generate.ServingMain(modules[0]), "build", "-ldflags=-w", "-o", c.Output)
}

func (c *testCommand) Run() error {
	modules, packages, err := translate(c.Files...)
	if err != nil {
		return err
	}
	return goTool(packages, generate.TestingMain(modules), "run")
}

// translate gives the named modules, and the Go packages of all that they reach.
func translate(files ...string) ([]*generate.Module, map[string]string, error) {
	program := generate.Program{}
	var modules []*generate.Module
	for _, file := range files {
		module, err := program.Load(filepath.Clean(file))
		if err != nil {
			return nil, nil, err
		}
		modules = append(modules, module)
	}
	packages, err := program.Packages(modules)
	return modules, packages, err
}

// goTool runs a go command on the program, laid out as a module with the two runtimes it imports.
func goTool(packages map[string]string, main string, args ...string) error {
	folder, err := os.MkdirTemp("", "stage0")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	files := fstest.MapFS{
		"go.mod":                 {Data: []byte("module flang\n\ngo 1.26\n")},
		"stage0/program/main.go": {Data: []byte(main)},
	}
	for name, text := range packages {
		files[path.Join("stage0/program", name)] = &fstest.MapFile{Data: []byte(text)}
	}
	err = errors.Join(
		os.CopyFS(folder, files),
		os.CopyFS(filepath.Join(folder, "stage0"), dynamic),
		os.CopyFS(filepath.Join(folder, "runtime"), runtime.Files),
	)
	if err != nil {
		return err
	}
	// The program runs once, which would not pay for inlining.
	const quickly = "-gcflags=flang/stage0/program/...=-l -dwarf=false"
	command := exec.Command("go", append(args, "-trimpath", quickly, "./stage0/program")...)
	command.Dir, command.Env = folder, append(os.Environ(), "GOWORK=off")
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	return command.Run()
}
