package cli

import (
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"flang/internal/diagnostic"
	"flang/internal/runner"
	"flang/stage1"
)

type testCommand struct {
	Paths   []string `arg:"" name:"path" help:"Source files, or folders to search."`
	NoCheck bool     `help:"Prove only termination, and keep every other guard."`
	targetFlags
	limitFlags
	sourceFlags
}

func (c *testCommand) Run(h *host) error {
	input, err := c.programs(h, c.Paths, c.NoCheck)
	if err != nil {
		return err
	}
	suites, found, err := stage1.Tests(input)
	h.show(found)
	if err != nil {
		return err
	}
	examples := 0
	bySuite := make([][]diagnostic.Diagnostic, len(suites))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, suite := range suites {
		examples += len(suite.Examples)
		group.Go(func() (err error) {
			bySuite[i], err = c.try(suite)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	failures := slices.Concat(bySuite...)
	h.show(failures)
	summary := fmt.Sprintf("%d passed, %d failed", examples-len(failures), len(failures))
	if diagnostic.HasErrors(found) {
		summary += "; programs with errors were not run"
	}
	_, err = fmt.Fprintln(h.stdout, summary)
	if len(failures) > 0 || diagnostic.HasErrors(found) {
		return exitRejected
	}
	return err
}

// try gives a diagnostic for each example that does not hold.
func (c *testCommand) try(suite stage1.Suite) ([]diagnostic.Diagnostic, error) {
	var requests []runner.Request
	for _, example := range suite.Examples {
		requests = append(requests, runner.Request{Example: &example.Index, Limits: c.limits()})
	}
	replies, err := c.target().Ask(suite.Program, requests)
	if err != nil {
		return nil, err
	}
	var failures []diagnostic.Diagnostic
	for i, reply := range replies {
		example := suite.Examples[i]
		if !reply.OK {
			failures = append(failures, broken(example, fmt.Sprintf("fails with %s: %s", reply.Code, reply.Message)))
			continue
		}
		trial, err := reply.Trial()
		if err != nil {
			return nil, err
		}
		if !trial.Passed {
			sides := fmt.Sprintf("does not hold\n  expected %s\n  but got  %s", trial.Expected.Plain(), trial.Actual.Plain())
			failures = append(failures, broken(example, sides))
		}
	}
	return failures, nil
}

func broken(example stage1.Example, how string) diagnostic.Diagnostic {
	return diagnostic.Diagnostic{
		Code:     "FLANG_EXAMPLE",
		Severity: diagnostic.Error,
		Message:  fmt.Sprintf("the example «%s» of «%s» %s", example.Title, example.Function, how),
		File:     example.File,
		Span:     example.Span,
	}
}
