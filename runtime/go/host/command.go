package host

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"flang/runtime/go/rt"
)

// The defaults of --max-orders and of --timeout, which is in milliseconds.
const (
	defaultMaxOrders = 10_000
	DefaultTimeout   = 30_000
)

// Main is a built program. With the first argument "io" it runs a plan; with none it is a runner.
func Main(program rt.Program) {
	MuteLibraries()
	rt.Main(func(in io.Reader, out io.Writer) error {
		if len(os.Args) == 1 {
			return rt.Serve(in, out, WithRuns(program))
		}
		options, err := parse(os.Args[1:], out)
		if errors.Is(err, flag.ErrHelp) {
			return nil
		} else if err != nil {
			fmt.Fprintf(os.Stderr, "FLANG_CLI: %v (see io --help)\n", err)
			os.Exit(exitUsage)
		}
		options.Stdin, options.Stdout, options.Stderr = in, out, os.Stderr
		os.Exit(Command(program, options))
		return nil
	})
}

// MuteLibraries is for the main function of a program. Package http would log bytes that a server has sent.
func MuteLibraries() { log.SetOutput(io.Discard) }

// Command is [Run] until a signal asks the process to end. Children have groups of their own, so
// Ctrl-C would otherwise leave them running.
func Command(program rt.Program, options Options) int {
	ctx, stop := UntilSignal(context.Background())
	defer stop()
	return Run(ctx, program, options)
}

// UntilSignal gives a context that ends at SIGTERM, SIGINT or SIGHUP. A second signal ends the process
// at once.
func UntilSignal(parent context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{syscall.SIGTERM}
	for _, one := range []os.Signal{os.Interrupt, syscall.SIGHUP} {
		if !signal.Ignored(one) {
			signals = append(signals, one)
		}
	}
	ctx, stop := signal.NotifyContext(parent, signals...)
	ended, end := context.WithCancel(context.Background())
	context.AfterFunc(ctx, func() {
		again := make(chan os.Signal, 1)
		signal.Notify(again, signals...)
		defer signal.Stop(again)
		stop()
		select {
		case <-ended.Done():
		case second := <-again:
			abort(second)
		}
	})
	return ctx, func() { end(); stop() }
}

// abort kills every child, and ends the process as the signal does where nothing catches it.
func abort(cause os.Signal) {
	for leader := range leaders.Range {
		killGroup(leader.(*os.Process))
	}
	signal.Reset(cause)
	if self, err := os.FindProcess(os.Getpid()); err != nil || self.Signal(cause) != nil {
		os.Exit(1)
	}
}

// milliseconds checks the value of --timeout.
func milliseconds(count int64) (time.Duration, error) {
	if count < 0 || count > greatestLimit {
		return 0, fmt.Errorf("--timeout must be from 0 to %d", int64(greatestLimit))
	}
	return time.Duration(count) * time.Millisecond, nil
}

// parseAmong reads flags up to "--", as `flang io` does. Package flag stops at the first argument, and
// a --no-write after that would forbid nothing.
func parseAmong(flags *flag.FlagSet, args []string) (arguments []string, err error) {
	var last []string
	if end := slices.Index(args, "--"); end >= 0 {
		args, last = args[:end], args[end+1:]
	}
	for err = flags.Parse(args); err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) {
		arguments = append(arguments, flags.Arg(0))
	}
	return append(arguments, last...), err
}

func parse(args []string, help io.Writer) (Options, error) {
	o := Options{World: World{Folder: ".", Denied: map[Permission]bool{}}, MaxOrders: defaultMaxOrders}
	flags := flag.NewFlagSet("io", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&o.Plan, "plan", "", "the `name` of the plan, if there are several")
	flags.BoolVar(&o.Pretty, "pretty", false, "indent the report")
	flags.BoolVar(&o.LogContents, "log-contents", false, "put all that was read and written in the report's log")
	flags.BoolVar(&o.Confined, "in-dir", false, "refuse paths outside the working directory")
	timeout := flags.Int64("timeout", DefaultTimeout, "`milliseconds` for a file order, a child's silence, a request or a dial")
	flags.Func("seed", "repeat the random numbers of this `seed`", func(digits string) error {
		seed, err := strconv.ParseInt(digits, 10, 64)
		o.Seed = &seed
		return err
	})
	limit := func(set func(int64), usage string, names ...string) {
		for _, name := range names {
			flags.Func(name, usage, func(digits string) error {
				n, err := strconv.ParseInt(digits, 10, 54)
				if err != nil || n < 1 {
					return errors.New("must be from 1 to 9007199254740991")
				}
				set(n)
				return nil
			})
		}
	}
	limit(func(n int64) { o.MaxOrders = n }, "the `count` of orders allowed", "max-orders")
	limit(func(n int64) { o.Limits.Steps = n }, "the `count` of steps in one call", "max-steps", "предел-шагов")
	setDepth := func(n int64) { o.Limits.Depth = int(min(n, rt.MaxDepth)) }
	limit(setDepth, "the `count` of nested calls", "max-depth", "предел-глубины")
	for _, group := range []Permission{Read, Write, Net, Spawn, Clock, Random, Env, Args, Screen} {
		flags.BoolFunc("no-"+string(group), "refuse this group of orders", func(value string) (err error) {
			o.Denied[group], err = strconv.ParseBool(value)
			return err
		})
	}
	if args[0] == "io" {
		args = args[1:]
	} else if args[0] != "--help" && args[0] != "-h" {
		return o, fmt.Errorf("the only command is io, not %q", args[0])
	}
	var err error
	o.Arguments, err = parseAmong(flags, args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(help, "Usage: PROGRAM io [flags] [-- arguments]\nWith no command, it answers JSON requests.")
		flags.SetOutput(help)
		flags.PrintDefaults()
	}
	if err != nil {
		return o, err
	}
	o.Plan = strings.TrimSuffix(strings.TrimPrefix(o.Plan, "«"), "»")
	o.Timeout, err = milliseconds(*timeout)
	return o, err
}
