package cli

import (
	"encoding/json"
	"path/filepath"

	"flang/base/diagnostic"
	"flang/internal/vm"
	plans "flang/runtime/go/host"
	"flang/runtime/go/names"
	"flang/runtime/go/rt"
	"flang/stage1"
)

type ioCommand struct {
	Entry       string   `arg:"" name:"file" help:"The program's entry file."`
	Arguments   []string `arg:"" optional:"" help:"The plan's own arguments, after --."`
	Plan        string   `placeholder:"NAME" help:"The plan to run, if there are several."`
	MaxOrders   limit    `default:"10000" placeholder:"N" help:"Orders allowed, besides those of the standard streams (default: ${default})."`
	Pretty      bool     `help:"Indent the report."`
	LogContents bool     `help:"Put all that was read and written in the report's log."`
	worldFlags
	unprovenFlags
	callLimitFlags
	sourceFlags
}

type worldFlags struct {
	Reach plans.Flags `embed:""`
}

func (f worldFlags) world(h *host, entry string, arguments []string) (plans.World, error) {
	world, err := f.Reach.World(filepath.Dir(entry), arguments)
	world.Stdin, world.Stdout, world.Stderr = h.stdin, h.stdout, h.stderr
	return world, asFailure(err)
}

func (c *ioCommand) Run(h *host) error {
	world, err := c.world(h, c.Entry, c.Arguments)
	if err != nil {
		return err
	}
	input, err := c.program(h, c.Entry, false)
	if err != nil {
		return err
	}
	hosted, found, err := stage1.PrepareHosted(input, "vm")
	if err := h.judge(found, err); err == exitRejected {
		return c.refuse(h, exitRejected, "the program has errors", found)
	} else if err != nil {
		return err
	}
	if err := c.admit(h, c.Entry, hosted.Unproved); err == exitUnproved {
		return c.refuse(h, exitUnproved, "the program has claims that are not proved", hosted.Unproved)
	} else if err != nil {
		return err
	}
	return exit(plans.Command(vm.Load(hosted.Program), plans.Options{
		World:       world,
		Plan:        names.Bare(c.Plan),
		MaxOrders:   int64(c.MaxOrders),
		Limits:      rt.Limits{Steps: int64(c.MaxSteps), Depth: int(min(c.MaxDepth, rt.MaxDepth))},
		Pretty:      c.Pretty,
		LogContents: c.LogContents,
	}))
}

// refuse prints the report of a plan that never started.
func (c *ioCommand) refuse(h *host, code exit, reason string, found []diagnostic.Diagnostic) error {
	report, err := json.Marshal(struct {
		Error       string                  `json:"error"`
		Diagnostics []diagnostic.Diagnostic `json:"diagnostics"`
	}{reason, found})
	if err != nil {
		return err
	}
	if err := plans.PrintJSON(h.stdout, report, c.Pretty); err != nil {
		return err
	}
	return code
}
