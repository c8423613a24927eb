package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"
	"unicode/utf8"

	"github.com/alecthomas/kong"

	"flang/runtime/go/actors/engine"
	"flang/runtime/go/host"
	"flang/runtime/go/rt"
)

// Main is a built program with processes. With any first argument but "serve" it is [host.Main].
func Main(program Program) {
	if len(os.Args) < 2 || os.Args[1] != "serve" {
		host.Main(program.Code)
		return
	}
	host.MuteLibraries()
	var command struct {
		Serve struct {
			Flags
			World     host.Flags `embed:""`
			Arguments []string   `arg:"" optional:"" help:"The program's own arguments, after --."`
		} `cmd:"" help:"Run the processes for real."`
	}
	_, err := kong.Must(&command).Parse(os.Args[1:])
	if at := slices.IndexFunc(os.Args[1:], func(argument string) bool { return !utf8.ValidString(argument) }); at >= 0 {
		err = usage("the argument %q is not UTF-8", os.Args[1+at])
	} else if err != nil {
		err = usage("%v (see serve --help)", err)
	} else {
		rt.Main(func(in io.Reader, out io.Writer) error {
			var world host.World
			if world, err = command.Serve.World.World(".", command.Serve.Arguments); err == nil {
				world.Stdin, world.Stdout, world.Stderr = in, out, os.Stderr
				err = Command(program, command.Serve.Flags, world)
			}
			return nil
		})
	}
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, err)
	if engine.Code(err) == "FLANG_CLI" {
		os.Exit(2)
	}
	os.Exit(1)
}

// Command is [Run] until a signal asks the process to end, or nobody reads its output any more.
func Command(program Program, flags Flags, world host.World) error {
	ctx, stop := host.UntilSignal(context.Background())
	defer stop()
	// SIGPIPE would end the node at once, and leave its children running and its lease held.
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, syscall.SIGPIPE)
	defer signal.Stop(caught)
	ctx, hangUp := context.WithCancelCause(ctx)
	defer hangUp(nil)
	overdue := make(chan struct{})
	drain := time.Duration(flags.Drain) * time.Millisecond
	defer context.AfterFunc(ctx, func() { time.AfterFunc(drain, func() { close(overdue) }) })()
	events := &outlet{stream: world.Stderr, hangUp: hangUp, overdue: overdue}
	world.Stdout, world.Stderr = &outlet{stream: world.Stdout, hangUp: hangUp, overdue: overdue}, events
	err := Run(ctx, program, flags, world)
	if events.isStalled.Load() {
		os.Exit(1) // Whoever printed the error would wait for ever.
	}
	if cause := context.Cause(ctx); err == nil && errors.Is(cause, syscall.EPIPE) {
		return cause
	}
	return err
}
