// Package serve is the command that runs a program in working mode: `flang serve FILE`, and `BIN serve`
// of a built one.
package serve

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"time"

	"flang/runtime/go/actors/engine"
	"flang/runtime/go/host"
	"flang/runtime/go/output"
	"flang/runtime/go/rt"
)

// Program is what is served.
type Program struct {
	Code rt.Program
	// Hash identifies its sources, and IndexBase is the flag that it was compiled with, if any.
	Hash      string
	IndexBase *int
}

// grace is how long a child program has between SIGTERM and SIGKILL.
const grace = 3 * time.Second

func usage(format string, args ...any) error {
	return &rt.Failure{Code: "FLANG_CLI", Message: fmt.Sprintf(format, args...)}
}

// Run serves until the context ends. Input comes from the world's Stdin, events go to its Stderr, and
// the last line of its Stdout is the report. An escalated failure is an error, and so is any loss.
func Run(ctx context.Context, served Program, flags Flags, world host.World) (err error) {
	if flags.Workers < 0 || flags.Workers > 1024 || flags.MaxProcesses < 1 {
		return usage("--workers must be from 1 to 1024, and --max-processes at least 1")
	}
	if flags.Journal != "" {
		if err := output.WorkJournal.Check(flags.Journal); err != nil {
			return usage("--journal: %v", err)
		}
	}
	flags = flags.normal()
	program, err := engine.Load(served.Code, served.Hash)
	if err != nil {
		return err
	}
	given, isRun := program.Runs[flags.RunTitle]
	if !isRun && flags.RunTitle != "" {
		titles := strings.Join(slices.Sorted(maps.Keys(program.Runs)), "», «")
		return usage("there is no run «%s»; the program has «%s»", flags.RunTitle, titles)
	}
	log := slog.New(slog.NewJSONHandler(world.Stderr, nil))
	program.Observe(log, flags.Metrics != "")
	if flags.Metrics != "" {
		server, err := serveMetrics(flags.Metrics, program.Telemetry)
		if err != nil {
			return err
		}
		defer server.Close()
	}
	if flags.Journal != "" {
		program.Journal = engine.NewJournal(served.Hash, served.IndexBase, log)
	}

	input, out := world.Stdin, &lineKeeper{stream: world.Stdout}
	world.Stdin, world.Stdout, world.Grace = io.MultiReader(), out, grace
	h, err := host.New(world)
	if err != nil {
		return err
	}
	defer h.Close()
	drain := time.Duration(flags.Drain) * time.Millisecond
	running, closeStore, err := newNode(program, flags, engine.Options{
		Workers: cmp.Or(flags.Workers, runtime.GOMAXPROCS(0)), MaxProcesses: flags.MaxProcesses, Given: given,
		Perform: h.Perform, Deadline: world.Timeout, Drain: drain,
	})
	if err != nil {
		return err
	}
	defer closeStore()
	if flags.Journal != "" {
		file, aside, beginErr := output.WorkJournal.Begin(flags.Journal)
		if beginErr != nil {
			return usage("--journal: %v", beginErr)
		} else if aside != "" {
			log.Info("journal moved", "to", aside)
		}
		defer file.Close() // Every write has been checked by then.
		if err := program.Journal.Start(file); err != nil {
			return err
		}
		defer func() { err = cmp.Or(err, program.Journal.Close()) }()
	}

	if flags.UntilIdle && isTerminal(input) {
		input = io.MultiReader()
	}
	lines := &intake{
		source: input, node: running, program: program, acknowledges: flags.Store != "", ended: make(chan struct{}),
	}
	// Replies that are still on their way have until the time to drain is over.
	draining, endDrain := context.WithCancel(context.Background())
	defer endDrain()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(drain, endDrain) })()
	report, err := feed(ctx, lines, flags.UntilIdle)
	if err != nil {
		return err
	}
	h.Flush(draining)
	return conclude(program, report, out)
}

// feed runs a node on its input.
func feed(ctx context.Context, lines *intake, untilIdle bool) (engine.Report, error) {
	taking, stopTaking := context.WithCancel(ctx)
	idle := make(chan struct{})
	go func() {
		if lines.run(taking); untilIdle && taking.Err() == nil {
			close(idle)
		}
	}()
	report, err := lines.node.Run(ctx, idle)
	stopTaking()
	report.Lost.Refused = lines.refused()
	return report, err
}

func serveMetrics(address string, telemetry *engine.Telemetry) (*http.Server, error) {
	if !strings.Contains(address, ":") || strings.HasPrefix(address, ":") {
		address = "127.0.0.1:" + strings.TrimPrefix(address, ":")
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, usage("--metrics: %v", err)
	}
	telemetry.Log.Info("metrics", "address", listener.Addr().String())
	server := &http.Server{Handler: telemetry.Handler(), ReadHeaderTimeout: 10 * time.Second}
	go server.Serve(listener) // It ends with the server.
	return server, nil
}
