package cli

import (
	"fmt"

	"flang/internal/runner"
	"flang/stage1"
)

type runCommand struct {
	Entry    string `arg:"" name:"file" help:"The program's entry file."`
	Function string `required:"" placeholder:"NAME" help:"The function to call, without guillemets."`
	Args     string `default:"{}" placeholder:"JSON" help:"Its arguments: an object keyed by parameter name."`
	targetFlags
	limitFlags
	sourceFlags
}

func (c *runCommand) Run(h *host) error {
	input, err := c.program(h, c.Entry, false)
	if err != nil {
		return err
	}
	call, found, err := stage1.PrepareCall(input, c.Function, []byte(c.Args))
	if err := h.judge(found, err); err != nil {
		return err
	}
	call.Request.Limits = c.limits()
	replies, err := c.target().Ask(call.Program, []runner.Request{call.Request})
	if err != nil {
		return err
	}
	reply := replies[0]
	if !reply.OK {
		return &stage1.Failure{Code: reply.Code, Message: reply.Message}
	}
	_, err = fmt.Fprintln(h.stdout, reply.Value.Plain())
	return err
}
