package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/natefinch/atomic"

	"flang/base/diagnostic"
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
	// The path is the real one, so a symbolic link to the file stays a link.
	if err := rewrite(file.Path, text); err != nil {
		return fmt.Errorf("cannot write %s: %w", file.Path, err)
	}
	_, err = fmt.Fprintln(h.stdout, file.Path)
	return err
}

// rewrite puts a new file in the place of the old. That needs only the folder's permission, so it
// asks for the file's itself.
func rewrite(path, text string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case info.Mode().Perm()&0o222 == 0:
		return errors.New("it is read-only")
	}
	old, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return errors.Unwrap(err)
	}
	old.Close()
	if err := atomic.WriteFile(path, strings.NewReader(text)); err != nil {
		return err
	}
	restoreOwner(path, info)
	return nil
}
