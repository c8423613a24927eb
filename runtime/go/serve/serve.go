// Package serve is the command that runs a program in working mode: `flang serve FILE`, and `BIN serve`
// of a built one.
package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"flang/runtime/go/host"
	"flang/runtime/go/rt"
	"flang/runtime/go/work"
)

// Flags are the command's own. Those that say what orders may reach are [host.Flags].
type Flags struct {
	RunTitle     string `name:"run" placeholder:"TITLE" help:"Start with the messages that this run gives."`
	UntilIdle    bool   `help:"End when the input has ended and nothing is left to do."`
	Workers      int    `placeholder:"N" help:"Threads that run turns (default: one for each core)."`
	MaxProcesses int    `default:"10000000" placeholder:"N" help:"Processes allowed at once (default: ${default})."`
	Metrics      string `placeholder:"ADDR" help:"Serve /metrics and /samples here; a port alone means loopback."`
	Journal      string `placeholder:"FILE" help:"Record turns, answers and decisions for flang replay."`
	Drain        uint32 `default:"5000" placeholder:"MS" help:"Time to finish work after SIGTERM (default: ${default})."`

	Store     string            `placeholder:"URL" help:"Keep every turn in this PostgreSQL database."`
	Placement string            `placeholder:"FILE" help:"Which node carries which process. It needs --store and --node."`
	Node      string            `placeholder:"NAME" help:"The node of the placement that this one is."`
	Lease     uint32            `default:"20000" placeholder:"MS" help:"How long a silent node keeps its place (default: ${default})."`
	Migrate   map[string]string `placeholder:"PROCESS=FUNCTION" help:"Convert the stored states that no longer fit."`
}

// Validate is called by kong. A variable that is not set must not turn a store or a journal off.
func (Flags) Validate(parsed *kong.Context) error {
	return RefuseBlank(parsed, "store", "journal", "metrics", "placement", "node", "run")
}

// RefuseBlank fails if one of the named flags is given with nothing in it.
func RefuseBlank(parsed *kong.Context, names ...string) error {
	for _, given := range parsed.Path {
		if flag := given.Flag; flag != nil && slices.Contains(names, flag.Name) && strings.TrimSpace(flag.Target.String()) == "" {
			return fmt.Errorf("--%s is empty; give it a value or leave it out", flag.Name)
		}
	}
	return nil
}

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
// the last line of its Stdout is the report. An escalated failure is an error.
func Run(ctx context.Context, served Program, flags Flags, world host.World) (err error) {
	if flags.Workers < 0 || flags.Workers > 1024 || flags.MaxProcesses < 1 {
		return usage("--workers must be from 1 to 1024, and --max-processes at least 1")
	}
	program, err := work.Load(served.Code, served.Hash)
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
		file, createErr := os.Create(flags.Journal)
		if createErr != nil {
			return usage("the journal cannot be written: %v", createErr)
		}
		program.Journal = work.NewJournal(file, served.Hash, served.IndexBase)
		defer func() { err = errors.Join(err, program.Journal.Close(), file.Close()) }()
	}

	input := world.Stdin
	world.Stdin, world.Grace = io.MultiReader(), grace
	h, err := host.New(world)
	if err != nil {
		return err
	}
	defer h.Close()
	running, closeStore, err := newNode(program, flags, work.Options{
		Workers: cmp.Or(flags.Workers, runtime.GOMAXPROCS(0)), MaxProcesses: flags.MaxProcesses, Given: given,
		Perform: h.Perform, Deadline: world.Timeout, Drain: time.Duration(flags.Drain) * time.Millisecond,
	})
	if err != nil {
		return err
	}
	defer closeStore()

	reading, stopReading := context.WithCancel(ctx)
	defer stopReading()
	idle := make(chan struct{})
	go func() {
		if !flags.UntilIdle || !isTerminal(input) {
			readInput(reading, input, running, log, flags.Store != "")
		}
		if flags.UntilIdle && reading.Err() == nil {
			close(idle)
		}
	}()
	report, err := running.Run(ctx, idle)
	if err != nil {
		return err
	}
	return conclude(program, report, world.Stdout)
}

func serveMetrics(address string, telemetry *work.Telemetry) (*http.Server, error) {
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

func conclude(program *work.Program, report work.Report, out io.Writer) (err error) {
	defer rt.Recover(&err)
	states, alive := rt.NewWireRecord(), []*rt.Wire{}
	for _, kind := range program.Kinds {
		if state, isHere := report.States[kind]; isHere {
			rt.WireWith(states, kind.Name, program.Show(state))
		}
		if report.Alive[kind] {
			alive = append(alive, rt.TextToWire(rt.NewText(kind.Name)))
		}
	}
	// Package json would refuse a state that nests deep.
	_, err = fmt.Fprintf(out, `{"outcome":%q,"turns":%d,"states":%s,"alive":%s}`+"\n",
		report.Outcome, report.Turns, states.AppendPlain(nil), rt.ListToWire(rt.ListOf(alive...)).AppendPlain(nil))
	if err == nil && report.Outcome == work.Escalated {
		return &rt.Failure{Code: "FLANG_PROCESS", Message: "a failure passed the top supervisor"}
	}
	return err
}
