package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"flang/internal/journal"
	"flang/runtime/go/rt"
)

// save writes the journal and the diagram that were asked for, and gives the run's «Account».
func (c *simCommand) save(s *simulator, played playing) (*rt.Wire, error) {
	account, err := s.call("sim account", played.finished)
	if err != nil {
		return nil, err
	}
	if c.Journal != "" {
		encoded := journal.Encode(played.header, account, played.answers)
		if err := atomic.WriteFile(c.Journal, bytes.NewReader(encoded)); err != nil {
			return nil, err
		}
	}
	if c.Diagram != "" {
		// Beyond this many turns a picture is too tall to read.
		const mostDrawn = 200
		turns := account.ListField("turns")
		labels := rt.ListFrom(turns[:min(len(turns), mostDrawn)], func(turn *rt.Wire) *rt.Wire {
			return rt.TextToWire(rt.NewText(brief(turn.Field("message"))))
		})
		title := rt.TextToWire(rt.NewText(heading(played.header)))
		picture, err := s.text("sim diagram", played.finished, title, rt.ListToWire(labels))
		if err != nil {
			return nil, err
		}
		return account, os.WriteFile(c.Diagram, []byte(picture), 0o666)
	}
	return account, nil
}

// checkOutputs comes before the run, which may be long and may perform orders.
func (c *simCommand) checkOutputs(s *simulator) error {
	if c.Journal != "" && c.Diagram != "" && isSamePlace(c.Journal, c.Diagram) {
		return usage("--journal and --diagram name the same file")
	}
	for _, path := range []string{c.Journal, c.Diagram} {
		if path == "" {
			continue
		}
		if reason := c.obstacle(s, path); reason != "" {
			return usage("%s cannot be written: %s", path, reason)
		}
	}
	return nil
}

// obstacle says why path must not be written, or is empty. Sources, devices and folders are never replaced.
func (c *simCommand) obstacle(s *simulator, path string) string {
	out, err := os.Stat(path)
	switch {
	case err != nil && !isFolder(filepath.Dir(path)):
		return "there is no folder " + filepath.Dir(path)
	case err != nil:
		return ""
	case !out.Mode().IsRegular():
		return "it is not a regular file"
	case isSameFile(path, c.Entry):
		return "it is the program itself"
	case slices.ContainsFunc(c.Swap, func(swap swapRequest) bool { return isSameFile(path, swap.file) }):
		return "it is the new text of a swap"
	}
	if text, err := os.ReadFile(path); err == nil && s.hasModule(string(text)) {
		return "it holds a module of the program"
	}
	return ""
}

func isSameFile(a, b string) bool {
	first, early := os.Stat(a)
	second, late := os.Stat(b)
	return early == nil && late == nil && os.SameFile(first, second)
}

// isSamePlace also holds of two paths to a file that is yet to be made.
func isSamePlace(a, b string) bool {
	return isSameFile(a, b) || filepath.Base(a) == filepath.Base(b) && isSameFile(filepath.Dir(a), filepath.Dir(b))
}
