package cli

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"flang/base/diagnostic"
	"flang/internal/vm"
	"flang/runtime/go/names"
	"flang/runtime/go/rt"
	"flang/stage1"
)

const (
	swapRefused = "FLANG_HOTSWAP_REFUSED"
	swapMissed  = "FLANG_HOTSWAP_MISSED"
)

// swapRequest is the value of one --swap: comma-separated KEY=VALUE pairs, quoted as in CSV.
type swapRequest struct {
	stage1.Swap
	turn int64
	file string
}

func (r *swapRequest) UnmarshalText(text []byte) error {
	pairs, err := csv.NewReader(strings.NewReader(string(text))).Read()
	if err != nil {
		return fmt.Errorf("expected KEY=VALUE pairs with commas between: %w", err)
	}
	texts := map[string]*string{"process": &r.Process, "file": &r.file, "migration": &r.Migration}
	counts := map[string]*int64{"turn": &r.turn, "handler-bound": &r.HandlerBound, "migration-bound": &r.MigrationBound}
	given := map[string]bool{}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		switch {
		case given[key]:
			return fmt.Errorf("%s is given twice", key)
		case texts[key] == nil && counts[key] == nil:
			return fmt.Errorf("%q is none of turn, process, file, handler-bound, migration and migration-bound", key)
		case value == "":
			return fmt.Errorf("%s needs a value", key)
		case texts[key] != nil:
			*texts[key] = value
		default:
			count, err := strconv.ParseUint(value, 10, 53)
			if err != nil {
				return fmt.Errorf("%s must be a whole number from 0 to 2^53-1", key)
			} else if count == 0 && key != "turn" {
				return fmt.Errorf("%s must be at least 1", key)
			}
			*counts[key] = int64(count)
		}
		given[key] = true
	}
	if !given["turn"] || !given["process"] || !given["file"] {
		return errors.New("turn, process and file are all needed")
	}
	if given["migration-bound"] && !given["migration"] {
		return errors.New("migration-bound needs a migration")
	}
	r.Process, r.Migration = names.Bare(r.Process), names.Bare(r.Migration)
	return nil
}

type swapReport struct {
	OK    bool            `json:"ok"`
	Seed  int64           `json:"seed"`
	Swaps []swapResult    `json:"swaps"`
	Trace json.RawMessage `json:"trace"`
}

type swapResult struct {
	// Turn is how many turns were done when the request was served; for a turn that was never
	// reached, how many were asked for.
	Turn     int64  `json:"turn"`
	Process  string `json:"process"`
	Accepted bool   `json:"accepted"`
	// HeldMail says that a postponed or continued message was waiting, which both versions handle.
	HeldMail bool   `json:"held_mail"`
	Code     string `json:"code,omitempty"`
	Reason   string `json:"reason,omitempty"`
}

func (r swapResult) String() string {
	subject := fmt.Sprintf("swap of «%s» at turn %d", r.Process, r.Turn)
	switch {
	case !r.Accepted:
		return fmt.Sprintf("%s: %s: %s", subject, r.Code, r.Reason)
	case r.HeldMail:
		return subject + ": accepted; a postponed or continued message is handled by both versions"
	}
	return subject + ": accepted"
}

// swapper is a run between two turns. The entries of its input are the program and the accepted texts.
type swapper struct {
	*simulator
	input stage1.Input
	tools []string
	// step is the scheduler's last «Swap step».
	step *rt.Wire
}

// swap plays one seed, and serves the requests on the way.
func (c *simCommand) swap(h *host, first *simulator, run stage1.Run, tools []string) error {
	seed := run.FirstSeed
	if c.Seed != nil {
		seed = *c.Seed
	}
	for _, request := range c.Swap {
		if _, err := c.program(h, request.file, false); err != nil {
			return err
		}
	}
	input, err := c.program(h, c.Entry, false)
	if err != nil {
		return err
	}
	header := c.header(first, run)
	header.Seed = &seed
	s := swapper{simulator: first, input: input, tools: append(tools, "simulate")}
	if s.step, err = s.call("swap begin", rt.Settings(runSettings(header))); err != nil {
		return err
	}
	report := swapReport{OK: true, Seed: seed}
	for _, request := range c.Swap {
		if err := s.playUntil(run.Title, float64(request.turn)); err != nil {
			return err
		}
		result, err := s.serve(h, request)
		if err != nil {
			return err
		}
		report.OK, report.Swaps = report.OK && result.Accepted, append(report.Swaps, result)
	}
	if err := s.playUntil(run.Title, math.Inf(1)); err != nil {
		return err
	}
	account, err := c.save(s.simulator, playing{header: header, finished: s.step.Field("finished")})
	if err != nil {
		return err
	}
	if c.JSON {
		report.Trace = account.AppendPlain(nil)
		return cmp.Or(printTraced(h.stdout, &report, &report.Trace), exitUnless(report.OK))
	}
	if err := printTrace(h.stdout, header, account); err != nil {
		return err
	}
	for _, result := range report.Swaps {
		fmt.Fprintln(h.stdout, printable(result.String()))
	}
	return exitUnless(report.OK)
}

func (s *swapper) isOver() bool { return rt.WireHas(s.step, "finished") }

func (s *swapper) playUntil(title string, turns float64) (err error) {
	if !s.isOver() {
		s.step, err = s.call("swap play", s.step.Field("world"), rt.TextToWire(rt.NewText(title)), rt.NumberToWire(turns))
	}
	return err
}

// serve changes the swapper only if the request is accepted.
func (s *swapper) serve(h *host, request swapRequest) (swapResult, error) {
	result := swapResult{Turn: request.turn, Process: request.Process}
	fail := func(code, reason string) (swapResult, error) {
		result.Code, result.Reason = code, reason
		return result, nil
	}
	if s.isOver() {
		return fail(swapMissed, "the run ended before that turn")
	}
	result.Turn = int64(s.step.NumberField("turns"))
	name := rt.TextToWire(rt.NewText(request.Process))
	handover, err := s.call("swap export", s.step.Field("world"), name)
	if err != nil {
		return result, err
	} else if !rt.WireHas(handover, "world") {
		return fail(swapMissed, "the program declares no such process")
	}
	result.HeldMail = rt.BooleanFromWire(handover.Field("holds-mail"), "holds-mail")
	states := slices.Clone(handover.ListField("states"))
	for _, state := range states {
		request.States = append(request.States, state.AppendTagged(nil))
	}

	input := s.input
	input.Entries = append(slices.Clone(input.Entries), request.file)
	hosted, found, err := stage1.PrepareSwap(input, request.Swap, s.tools...)
	if failure, ok := errors.AsType[*stage1.Failure](err); ok && failure.Code == swapRefused {
		h.show(slices.DeleteFunc(found, func(d diagnostic.Diagnostic) bool { return d.Severity != diagnostic.Error }))
		return fail(swapRefused, failure.Message)
	} else if err != nil {
		return result, err
	}
	program := vm.Load(hosted.Program)
	if request.Migration != "" {
		if err := migrate(program, request.Migration, states); err != nil {
			return fail(swapRefused, fmt.Sprintf("the migration «%s» fails: %v", request.Migration, err))
		}
	}
	step, err := program.CallService("swap import", handover.Field("world"), name, rt.ListToWire(rt.ListOf(states...)))
	if err != nil {
		return fail(swapRefused, fmt.Sprintf("a state or a message does not fit the new program: %v", err))
	} else if rt.WireHas(step, "code") {
		return fail(swapRefused, step.TextField("message"))
	}
	*s, result.Accepted = swapper{&simulator{program: program}, input, s.tools, step}, true
	return result, nil
}

// migrate replaces each state. The function is total, so only the depth of its calls is limited.
func migrate(program rt.Program, function string, states []*rt.Wire) (err error) {
	defer rt.Recover(&err)
	for i, state := range states {
		meter := rt.NewMeter(rt.Limits{Steps: math.MaxInt64, Depth: rt.MaxDepth})
		states[i] = program.Functions[function](rt.ListOf(state), meter)
	}
	return nil
}
