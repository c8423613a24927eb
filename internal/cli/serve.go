package cli

import (
	"errors"

	"flang/internal/journal"
	"flang/internal/vm"
	"flang/runtime/go/actors/serve"
	"flang/runtime/go/rt"
	"flang/stage1"
)

type serveCommand struct {
	Entry     string   `arg:"" name:"file" help:"The program's entry file."`
	Arguments []string `arg:"" optional:"" help:"The program's own arguments, after --."`
	serve.Flags
	worldFlags
	sourceFlags
}

func (c *serveCommand) Run(h *host) error {
	world, err := c.world(h, c.Entry, c.Arguments)
	if err != nil {
		return err
	}
	program, err := c.loadServed(h, c.Entry, c.Placement)
	if err != nil {
		return err
	}
	return asFailure(serve.Command(program, c.Flags, world))
}

func (f sourceFlags) loadServed(h *host, file, placement string) (serve.Program, error) {
	input, err := f.program(h, file, false)
	if err == nil {
		input.Placement, err = readPlacement(placement)
	}
	if err != nil {
		return serve.Program{}, err
	}
	project, found, err := stage1.EmitProject(input, stage1.EmitOptions{Target: "vm", Runner: true, Work: true})
	if err := h.judge(found, err); err != nil {
		return serve.Program{}, err
	}
	return serve.Program{Code: vm.Load(project.Files), Hash: journal.Hash(project.Sources), IndexBase: f.IndexBase}, nil
}

// asFailure keeps the code of a runtime's failure, which decides the exit code.
func asFailure(err error) error {
	if failure, ok := errors.AsType[*rt.Failure](err); ok {
		return &stage1.Failure{Code: failure.Code, Message: failure.Message}
	}
	return err
}
