package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/mattn/go-isatty"

	"flang/internal/journal"
	"flang/runtime/go/actors/serve"
	plans "flang/runtime/go/host"
	"flang/runtime/go/rt"
	"flang/stage1"
)

type simCommand struct {
	Entry       string        `arg:"" name:"file" help:"The program's entry file."`
	Title       string        `name:"run" placeholder:"TITLE" help:"The run, if there are several."`
	Seed        *int64        `xor:"schedule" placeholder:"N" help:"Play this seed, in place of the run's own."`
	Seeds       *seedRange    `xor:"schedule,swaps" placeholder:"A..B" help:"Try these seeds, and show the first that fails."`
	Turns       limit         `default:"10000" placeholder:"N" help:"Turns allowed (default: ${default})."`
	Processes   limit         `default:"100000" placeholder:"N" help:"Processes allowed (default: ${default})."`
	Quantum     *limit        `placeholder:"Q" help:"Preempt a turn after Q steps, and try it again with twice as many."`
	Host        bool          `xor:"hosted" help:"Perform the orders of requests for real. Needs a single seed."`
	Journal     string        `xor:"journalled" placeholder:"OUT" help:"Write a journal, for flang replay."`
	Diagram     string        `placeholder:"OUT.svg" help:"Draw a sequence diagram."`
	JSON        bool          `help:"Print JSON."`
	Swap        []swapRequest `xor:"swaps,journalled,hosted" sep:"none" placeholder:"turn=N,process=P,file=F" help:"Swap new code into a process after N turns. May be repeated; also takes handler-bound, migration and migration-bound."`
	LogContents bool          `help:"With --host, show all that was read in the trace."`
	searchFlags
	sourceFlags
}

// largestSeed is the largest whole number that a flang number holds exactly.
const largestSeed = 1<<53 - 1

type seedRange struct{ first, last int64 }

func (r *seedRange) UnmarshalText(text []byte) error {
	first, last, _ := strings.Cut(string(text), "..")
	var early, late error
	r.first, early = strconv.ParseInt(first, 10, 54)
	r.last, late = strconv.ParseInt(last, 10, 54)
	if early != nil || late != nil || r.first > r.last {
		return errors.New("must be two whole numbers in order, such as 1..200")
	}
	return nil
}

func (c *simCommand) Validate(parsed *kong.Context) error {
	for _, given := range parsed.Path {
		if given.Flag != nil && strings.HasPrefix(given.Flag.Name, "search-") && !c.Exhaustive {
			return fmt.Errorf("--%s needs --exhaustive", given.Flag.Name)
		}
	}
	return serve.RefuseBlank(parsed, "journal", "diagram")
}

func (c *simCommand) Run(h *host) error {
	if c.Seed != nil && (*c.Seed > largestSeed || *c.Seed < -largestSeed) {
		return usage("--seed must be from -%d to %[1]d", int64(largestSeed))
	}
	var tools []string
	if c.Diagram != "" {
		tools = append(tools, "diagram")
	}
	if c.Exhaustive {
		tools = append(tools, "search")
	} else if c.Swap != nil {
		tools = append(tools, "swap")
	}
	s, err := c.loadSimulator(h, c.Entry, tools...)
	if err != nil {
		return err
	}
	run, err := s.choose(c.Title)
	if err != nil {
		return err
	}
	if err := c.checkOutputs(); err != nil {
		return err
	}
	switch {
	case c.Exhaustive:
		return c.exhaust(h, s, run)
	case c.Swap != nil:
		return c.swap(h, s, run, tools)
	}
	return c.bySeed(h, s, run)
}

// bySeed lets seeds choose the turns.
func (c *simCommand) bySeed(h *host, s *simulator, run stage1.Run) error {
	seeds := seedRange{run.FirstSeed, run.LastSeed}
	if c.Seed != nil {
		seeds = seedRange{*c.Seed, *c.Seed}
	} else if c.Seeds != nil {
		seeds = *c.Seeds
	}
	if seeds.first < seeds.last {
		return c.sweep(h, s, run, seeds)
	}
	played, err := c.playSeed(h, s, run, seeds.first)
	if err != nil {
		return err
	}
	verdict, err := s.text("sim verdict", played.finished)
	if err != nil {
		return err
	}
	judged, err := runTrial(run, []byte(verdict), func(stage1.Run, int64) string { return "" })
	if err != nil {
		return err
	}
	return c.present(h, s, &played, judged)
}

// header describes a run under the command's limits. It still needs a seed or a schedule.
func (c *simCommand) header(s *simulator, run stage1.Run) journal.Header {
	header := journal.Header{Program: s.hash, IndexBase: c.IndexBase, Run: run.Title, Host: c.Host}
	header.Limits = journal.Limits{Turns: int64(c.Turns), Processes: int64(c.Processes)}
	if c.Quantum != nil {
		header.Limits.Quantum = int64(*c.Quantum)
	}
	return header
}

func (c *simCommand) playSeed(h *host, s *simulator, run stage1.Run, seed int64) (playing, error) {
	header := c.header(s, run)
	header.Seed = &seed
	if !c.Host {
		return s.play(header, nil)
	}
	world, err := worldFlags{plans.Flags{Timeout: plans.DefaultTimeout, Seed: &seed}}.world(h, c.Entry, nil)
	if err != nil {
		return playing{}, err
	}
	// Standard output is the report's.
	world.Stdout, world.CountsFromOne = h.stderr, true
	performer, err := plans.New(world)
	if err != nil {
		return playing{}, err
	}
	defer performer.Close()
	defer performer.Flush(context.Background())
	return s.play(header, func(order *rt.Wire) (*rt.Wire, error) { return performer.Attend(context.Background(), order) })
}

// sweep tries a range of seeds. It shows the first that fails, or the first of all if a file is wanted.
func (c *simCommand) sweep(h *host, s *simulator, run stage1.Run, seeds seedRange) error {
	if c.Host {
		return usage("--host would repeat its orders for every seed; choose one with --seed")
	}
	settings := runSettings(c.header(s, run))
	maps.Copy(settings, map[string]string{"seed": fmt.Sprint(seeds.first), "last": fmt.Sprint(seeds.last)})
	const stretch = 16
	status := newStatusLine(h)
	step, err := s.call("sim seeds", rt.Settings(settings))
	for err == nil && rt.WireHas(step, "sweep") {
		status.show("%.0f of %d seeds", step.NumberField("tried"), seeds.last-seeds.first+1)
		step, err = s.call("sim more seeds", step.Field("sweep"), rt.NumberToWire(stretch))
	}
	status.clear()
	if err != nil {
		return err
	}
	judged, err := runTrial(run, []byte(step.TextField("reply")), c.replayLine)
	if err != nil {
		return err
	}
	shown := seeds.first
	if broken := judged.run.Failure; broken != nil && broken.Seed != nil {
		shown = *broken.Seed
	} else if c.Journal == "" && c.Diagram == "" {
		return c.present(h, s, nil, judged)
	}
	played, err := c.playSeed(h, s, run, shown)
	if err != nil {
		return err
	}
	return c.present(h, s, &played, judged)
}

func (c *simCommand) replayLine(run stage1.Run, seed int64) string {
	var limits []string
	if c.Turns != 10_000 {
		limits = append(limits, "--turns", fmt.Sprint(c.Turns))
	}
	if c.Processes != 100_000 {
		limits = append(limits, "--processes", fmt.Sprint(c.Processes))
	}
	if c.Quantum != nil {
		limits = append(limits, "--quantum", fmt.Sprint(*c.Quantum))
	}
	return c.simCommandLine(run, seed, limits...)
}

// statusLine shows progress on a terminal, once the work has lasted long enough to be waited for.
type statusLine struct {
	terminal *os.File
	last     time.Time
	isShown  bool
}

func newStatusLine(h *host) *statusLine {
	line := &statusLine{last: time.Now()}
	if file, ok := h.stderr.(*os.File); ok && isatty.IsTerminal(file.Fd()) && os.Getenv("TERM") != "dumb" {
		line.terminal = file
	}
	return line
}

func (l *statusLine) show(format string, args ...any) {
	if l.terminal != nil && time.Since(l.last) > 200*time.Millisecond {
		fmt.Fprintf(l.terminal, "\r%s\x1b[K", fmt.Sprintf(format, args...))
		l.last, l.isShown = time.Now(), true
	}
}

func (l *statusLine) clear() {
	if l.isShown {
		fmt.Fprint(l.terminal, "\r\x1b[K")
	}
}
