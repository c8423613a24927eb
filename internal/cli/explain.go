package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/sergi/go-diff/diffmatchpatch"

	"flang/base/diagnostic"
)

const codePrefix = "FLANG_"

type explainCommand struct {
	Code string `arg:"" optional:"" help:"A code such as FLANG_TYPE; the prefix and letter case do not matter."`
}

func (c *explainCommand) Run(h *host) error {
	entries := diagnostic.Catalogue()
	if c.Code == "" {
		table := tabwriter.NewWriter(h.stdout, 0, 0, 2, ' ', 0)
		for _, entry := range entries {
			fmt.Fprintf(table, "%s\t%s\n", entry.Code, entry.Summary)
		}
		return table.Flush()
	}
	name := strings.TrimPrefix(strings.ToUpper(strings.ReplaceAll(c.Code, "-", "_")), codePrefix)
	var near []string
	for _, entry := range entries {
		if entry.Code == codePrefix+name {
			_, err := fmt.Fprintf(h.stdout, "%s\n\n%s\n", entry.Code, entry.Text)
			return err
		}
		if resembles(name, strings.TrimPrefix(entry.Code, codePrefix)) {
			near = append(near, entry.Code)
		}
	}
	if len(near) > 0 {
		return usage("there is no code %q; did you mean %s?", c.Code, strings.Join(near, " or "))
	}
	return usage("there is no code %q; flang explain lists them all", c.Code)
}

// resembles reports whether written is a part of name, or at most two slips away from it.
func resembles(written, name string) bool {
	if len(written) < 3 {
		return false
	}
	differ := diffmatchpatch.New()
	return strings.Contains(name, written) || differ.DiffLevenshtein(differ.DiffMain(written, name, false)) <= 2
}
