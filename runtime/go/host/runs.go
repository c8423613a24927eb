package host

import (
	"context"
	"io"
	"os"
	"strconv"
	"time"

	"flang/runtime/go/rt"
)

// WithRuns makes a program perform the orders of the runs that ask for a host. The runner's own
// streams carry its protocol, so such a run reads no input and writes to standard error.
func WithRuns(program rt.Program) rt.Program {
	if program.Services["run with host"] == nil {
		return program
	}
	program.Run = func(settings map[string]string) ([]byte, error) {
		seed, _ := strconv.ParseInt(settings["seed"], 10, 64) // The scheduler refuses a bad one.
		return runProcesses(program, settings, World{
			Folder: ".", Seed: &seed, CountsFromOne: true, Timeout: DefaultTimeout * time.Millisecond,
			Stdin: io.MultiReader(), Stdout: os.Stderr, Stderr: os.Stderr,
		})
	}
	return program
}

func runProcesses(program rt.Program, settings map[string]string, world World) ([]byte, error) {
	h, err := New(world)
	if err != nil {
		return nil, asFailure(err, "PATH")
	}
	defer h.Close()
	progress, err := program.CallService("run with host", rt.Settings(settings))
	for err == nil && nameOf(progress) == "Waiting" {
		var responses []*rt.Wire
		for _, order := range progress.ListField("orders") {
			response, err := h.Attend(context.Background(), order)
			if err != nil {
				// The signal was meant for the runner, not for one request.
				h.Close()
				os.Exit(exitUnchecked)
			}
			responses = append(responses, response)
		}
		progress, err = program.CallService("answer", progress.Field("session"), rt.ListToWire(rt.ListOf(responses...)))
	}
	h.Flush(context.Background())
	if err != nil {
		return nil, err
	}
	return []byte(progress.TextField("reply")), nil
}

// Attend is [Host.Perform] that fails if a signal asks the process to end meanwhile, so that the
// caller can close the host and leave no child running.
func (h *Host) Attend(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	ctx, stop := UntilSignal(ctx)
	defer stop()
	response := h.Perform(ctx, order)
	if ctx.Err() != nil {
		return nil, fault("INTERRUPTED", "the run was interrupted")
	}
	return response, nil
}
