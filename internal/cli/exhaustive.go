package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"

	"flang/base/diagnostic"
	"flang/runtime/go/rt"
	"flang/stage1"
)

type searchFlags struct {
	Exhaustive   bool  `xor:"schedule,hosted" help:"Try every interleaving, and show a shortest one that fails."`
	SearchWorlds limit `default:"200000" placeholder:"N" help:"Distinct worlds that --exhaustive may visit (default: ${default})."`
	SearchTurns  limit `default:"1000" placeholder:"N" help:"Turns to which --exhaustive follows a schedule (default: ${default})."`
}

type searchReport struct {
	OK       bool   `json:"ok"`
	Title    string `json:"title"`
	Finished bool   `json:"finished"`
	// Bound is the one that stopped the search: "worlds" or "turns".
	Bound string `json:"bound,omitzero"`
	// Schedules are those that were followed to their end. Past 2^53-1 the counts are not Exact.
	Schedules   float64                 `json:"schedules"`
	Broken      float64                 `json:"broken"`
	Exact       bool                    `json:"exact"`
	EndStates   int                     `json:"end_states"`
	Worlds      int                     `json:"worlds"`
	Turns       int                     `json:"turns"`
	Failure     *miss                   `json:"failure,omitzero"`
	Schedule    []int                   `json:"schedule,omitzero"`
	Trace       json.RawMessage         `json:"trace,omitzero"`
	Diagnostics []diagnostic.Diagnostic `json:"diagnostics"`
}

// exhaust tries every interleaving of a run, and plays the shortest that fails.
func (c *simCommand) exhaust(h *host, s *simulator, run stage1.Run) error {
	header := c.header(s, run)
	status := newStatusLine(h)
	step, err := s.call("search", rt.Settings(runSettings(header)),
		rt.NumberToWire(float64(c.SearchWorlds)), rt.NumberToWire(float64(c.SearchTurns)))
	for err == nil && rt.WireHas(step, "search") {
		status.show("turn %.0f, %.0f of at most %d worlds",
			step.NumberField("turns"), step.NumberField("worlds"), c.SearchWorlds)
		step, err = s.call("search on", step.Field("search"))
	}
	status.clear()
	if err != nil {
		return err
	}
	judged, err := runTrial(run, []byte(step.TextField("verdict")), nil)
	if err != nil {
		return err
	}
	report := newSearchReport(step.Field("totals"), judged)
	for _, picks := range step.ListField("shortest") {
		header.Schedule = []int{}
		for _, pick := range rt.Items(rt.ListFromWire(picks, "shortest")) {
			header.Schedule = append(header.Schedule, int(rt.NumberFromWire(pick, "shortest")))
		}
		played, err := s.play(header, nil)
		if err != nil {
			return err
		}
		account, err := c.save(s, played)
		if err != nil {
			return err
		}
		if c.JSON {
			report.Schedule, report.Trace = header.Schedule, account.AppendPlain(nil)
		} else if err := printTrace(h.stdout, header, account); err != nil {
			return err
		}
	}
	if header.Schedule == nil && (c.Journal != "" || c.Diagram != "") {
		fmt.Fprintln(h.stderr, "note: no schedule was found to break an expectation, so no file is written")
	}
	if c.JSON {
		return cmp.Or(printTraced(h.stdout, &report, &report.Trace), report.exit())
	}
	h.show(report.Diagnostics)
	fmt.Fprintln(h.stdout, report)
	return report.exit()
}

func newSearchReport(totals *rt.Wire, judged trial) searchReport {
	bound, schedules := totals.TextField("bound"), totals.NumberField("schedules")
	return searchReport{
		OK: judged.failure == nil && bound == "", Title: judged.Title, Finished: bound == "", Bound: bound,
		// JSON has no infinity.
		Schedules:   min(schedules, math.MaxFloat64),
		Broken:      min(totals.NumberField("broken"), math.MaxFloat64),
		Exact:       schedules < 1<<53,
		EndStates:   int(totals.NumberField("end-states")),
		Worlds:      int(totals.NumberField("worlds")),
		Turns:       int(totals.NumberField("turns")),
		Failure:     judged.run.Failure,
		Diagnostics: append([]diagnostic.Diagnostic{}, failures([]trial{judged})...),
	}
}

// exit tells a search that has found a fault from one that has only not finished.
func (r searchReport) exit() error {
	if len(r.Diagnostics) == 0 && !r.Finished {
		return exitUnproved
	}
	return exitUnless(r.OK)
}

func (r searchReport) String() string {
	var out strings.Builder
	if r.Finished {
		out.WriteString("finished: ")
	} else {
		fmt.Fprintf(&out, "not finished, stopped by --search-%s: so far ", r.Bound)
	}
	fmt.Fprintf(&out, "%s, %s, %s, %s deep\n", schedules(r.Schedules),
		counted(r.EndStates, "end state"), counted(r.Worlds, "world"), counted(r.Turns, "turn"))
	switch {
	case r.Broken > 0:
		fmt.Fprintf(&out, "an expectation is broken by %s; a shortest is shown", schedules(r.Broken))
	case r.Failure != nil:
		out.WriteString("a listed value is given by no schedule")
	case r.Finished:
		out.WriteString("every expectation holds on every schedule")
	default:
		out.WriteString("no expectation is broken so far")
	}
	return out.String()
}

func schedules(count float64) string {
	switch {
	case count == math.MaxFloat64:
		return "more than 1e+308 schedules"
	case count >= 1<<53:
		return fmt.Sprintf("about %.3g schedules", count)
	}
	return counted(int(count), "schedule")
}

func printJSON(out io.Writer, report any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}
