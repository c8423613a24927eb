package cli

import (
	"encoding/json"
	"io"
	"os"

	"flang/base/runner"
	"flang/stage1"
)

type factsCommand struct {
	Entry    string `arg:"" name:"file" help:"The program's entry file."`
	Claims   string `required:"" placeholder:"JSON" help:"An array of strings, each a comparison."`
	Facts    string `placeholder:"FILE" help:"A JSON object with a member for each fact, or - for standard input."`
	Steps    limit  `default:"${steps}" aliases:"max-steps" placeholder:"N" help:"Steps allowed to one call (default: ${default})."`
	MaxDepth limit  `default:"${depth}" placeholder:"N" help:"Nested calls allowed (default: ${default})."`
	Pretty   bool   `help:"Indent the JSON."`
	sourceFlags
}

func (c *factsCommand) Run(h *host) error {
	input, err := c.program(h, c.Entry, false)
	if err != nil {
		return err
	}
	facts := stage1.Facts{VM: target("vm"), Limits: runner.Limits{Steps: int64(c.Steps), Depth: int64(c.MaxDepth)}}
	if json.Unmarshal([]byte(c.Claims), &facts.Claims) != nil || facts.Claims == nil {
		return usage(`the claims must be a JSON array of strings, such as ["n is at most 3"]`)
	}
	if facts.Data, err = c.data(h); err != nil {
		return usage("the facts cannot be read: %v", err)
	}
	report, found, err := stage1.JudgeFacts(input, facts)
	if err := h.judge(found, err); err != nil {
		return err
	}
	if err := h.printText(report.Text, c.Pretty); err != nil || !report.Failed {
		return err
	}
	return exitRejected
}

func (c *factsCommand) data(h *host) ([]byte, error) {
	switch c.Facts {
	case "":
		return []byte("{}"), nil
	case "-":
		return io.ReadAll(h.stdin)
	}
	return os.ReadFile(c.Facts)
}
