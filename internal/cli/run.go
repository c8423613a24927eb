package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"flang/base/runner"
	"flang/stage1"
)

type runCommand struct {
	Entry    string `arg:"" name:"file" help:"The program's entry file."`
	Function string `required:"" placeholder:"NAME" help:"The function to call."`
	Args     string `default:"{}" placeholder:"JSON" help:"Its arguments: an object keyed by parameter name, @FILE to read one, or - for standard input."`
	unprovenFlags
	targetFlags
	callLimitFlags
	sourceFlags
}

func (c *runCommand) Run(h *host) error {
	input, err := c.program(h, c.Entry, false)
	if err != nil {
		return err
	}
	arguments, err := c.arguments(h)
	if err != nil {
		return usage("the arguments cannot be read: %v", err)
	}
	call, found, err := stage1.PrepareCall(input, c.Target, c.Function, arguments)
	if err := h.judge(found, err); err != nil {
		return err
	}
	if err := c.admit(h, c.Entry, call.Unproved); err != nil {
		return err
	}
	call.Request.Limits = c.limits()
	replies, err := runner.Ask(target(c.Target), call.Program, []runner.Request{call.Request})
	if err != nil {
		return err
	}
	reply := replies[0]
	if !reply.OK {
		return &stage1.Failure{Code: reply.Code, Message: reply.Message + given(reply, arguments)}
	}
	_, err = fmt.Fprintln(h.stdout, reply.Value.Plain())
	return err
}

// longestShown keeps the quotation of an argument, in characters, to about a line.
const longestShown = 120

// given quotes the argument that a refusal at the entry names. The program's own messages are constants,
// and one that ends with a site is about a call further in.
func given(reply runner.Reply, arguments []byte) string {
	var members map[string]json.RawMessage
	if reply.Code != "FLANG_TYPE" || strings.HasSuffix(reply.Message, " range)") ||
		json.Unmarshal(arguments, &members) != nil {
		return ""
	}
	for name, value := range members {
		if strings.HasPrefix(reply.Message, "the argument "+name+" of «") {
			var line bytes.Buffer
			if json.Compact(&line, value) != nil {
				return ""
			}
			if shown := []rune(line.String()); len(shown) > longestShown {
				return "; given " + string(shown[:longestShown]) + "…"
			}
			return "; given " + line.String()
		}
	}
	return ""
}

func (c *runCommand) arguments(h *host) ([]byte, error) {
	path, isFile := strings.CutPrefix(c.Args, "@")
	switch {
	case path == "-":
		return io.ReadAll(h.stdin)
	case isFile:
		return os.ReadFile(path)
	}
	return []byte(c.Args), nil
}
