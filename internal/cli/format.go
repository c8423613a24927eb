package cli

import (
	"fmt"
	"strings"

	"github.com/natefinch/atomic"

	"flang/internal/diagnostic"
	"flang/stage1"
)

type formatCommand struct {
	Paths []string `arg:"" name:"path" help:"Source files, or folders of them."`
	Check bool     `help:"Write nothing, and exit 1 if a file would change."`
}

// Run goes through every file, whatever is wrong with the ones before it.
func (c *formatCommand) Run(h *host) error {
	paths, err := h.disk.Entries(c.Paths)
	if err != nil {
		return usage("%v", err)
	}
	var outcome error
	for _, path := range paths {
		if h.conclude(c.format(h, path)) != 0 {
			outcome = exitRejected
		}
	}
	return outcome
}

// format names the file if it changes, or would.
func (c *formatCommand) format(h *host, path string) error {
	lookup := h.disk.Read(path)
	if lookup.Refusal != nil {
		return h.judge([]diagnostic.Diagnostic{*lookup.Refusal}, nil)
	}
	file := lookup.File
	if file == nil {
		return fmt.Errorf("%s does not exist", path)
	}
	text, found, err := stage1.Format(file.Path, file.Text)
	if err := h.judge(found, err); err != nil || text == file.Text {
		return err
	}
	if c.Check {
		fmt.Fprintln(h.stdout, file.Path)
		return exitRejected
	}
	// The path is the real one, so a link to the file stays a link.
	if err := atomic.WriteFile(file.Path, strings.NewReader(text)); err != nil {
		return fmt.Errorf("cannot write %s: %w", file.Path, err)
	}
	_, err = fmt.Fprintln(h.stdout, file.Path)
	return err
}
