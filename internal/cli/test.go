package cli

import (
	"encoding/json"
	"fmt"

	"flang/base/diagnostic"
	"flang/stage1"
)

type testCommand struct {
	Paths   []string `arg:"" name:"path" help:"Source files, folders to search, or quoted globs (** matches any depth)."`
	NoCheck bool     `help:"Prove only termination, and keep every other guard."`
	JSON    bool     `help:"Print JSON."`
	Ledger  bool     `help:"List every example and run with its verdict."`
	targetFlags
	callLimitFlags
	sourceFlags
}

func (c *testCommand) Run(h *host) error {
	input, err := c.programs(h, c.Paths, c.NoCheck)
	if err != nil {
		return err
	}
	replay := func(run stage1.Run, seed int64) string { return c.simCommandLine(run, seed) }
	trials, found, err := examiner{target: c.Target, limits: c.limits(), replay: replay}.examine(input)
	if err != nil {
		return h.judge(found, err)
	}
	if c.JSON {
		err = c.printJSON(h, trials, found)
	} else {
		err = c.print(h, trials, found)
	}
	if len(failures(trials)) > 0 || diagnostic.HasErrors(found) {
		return exitRejected
	}
	return err
}

func (c *testCommand) print(h *host, trials []trial, found []diagnostic.Diagnostic) error {
	failed := failures(trials)
	h.show(append(found, failed...))
	for _, t := range trials {
		if c.Ledger {
			verdict := map[bool]string{true: "ok  ", false: "FAIL"}[t.failure == nil]
			owner := "«" + t.Function + "»"
			if t.run != nil {
				owner = "run"
			}
			fmt.Fprintf(h.stdout, "%s %s:%d %s «%s»\n", verdict, t.File, t.Span.Line, owner, t.Title)
		}
		if t.run != nil {
			for _, note := range t.run.remarks() {
				fmt.Fprintf(h.stdout, "note: the run «%s»: %s\n", t.Title, note)
			}
		}
	}
	summary := fmt.Sprintf("%d passed, %d failed", len(trials)-len(failed), len(failed))
	if diagnostic.HasErrors(found) {
		summary += "; programs with errors were not run"
	}
	_, err := fmt.Fprintln(h.stdout, summary)
	return err
}

type testReport struct {
	OK          bool                    `json:"ok"`
	Total       int                     `json:"total"`
	Passed      int                     `json:"passed"`
	Failed      int                     `json:"failed"`
	Results     []testResult            `json:"results"`
	Diagnostics []diagnostic.Diagnostic `json:"diagnostics"`
}

type testResult struct {
	File     string          `json:"file"`
	Line     int             `json:"line"`
	Function string          `json:"function,omitzero"`
	Example  string          `json:"example"`
	Passed   bool            `json:"passed"`
	Expected json.RawMessage `json:"expected,omitzero"`
	Actual   json.RawMessage `json:"actual,omitzero"`
	Run      *runReport      `json:"run,omitzero"`
}

func (c *testCommand) printJSON(h *host, trials []trial, found []diagnostic.Diagnostic) error {
	failed := failures(trials)
	report := testReport{
		OK:    len(failed) == 0 && !diagnostic.HasErrors(found),
		Total: len(trials), Passed: len(trials) - len(failed), Failed: len(failed),
		Results:     []testResult{},
		Diagnostics: append(append([]diagnostic.Diagnostic{}, found...), failed...),
	}
	for _, t := range trials {
		result := testResult{
			File: t.File, Line: t.Span.Line, Function: t.Function, Example: t.Title, Passed: t.failure == nil, Run: t.run,
		}
		if t.failure != nil && t.sides != nil {
			result.Expected, result.Actual = []byte(t.sides.Expected.Plain()), []byte(t.sides.Actual.Plain())
		}
		report.Results = append(report.Results, result)
	}
	encoder := json.NewEncoder(h.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}
