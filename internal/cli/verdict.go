package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"flang/base/diagnostic"
	"flang/base/runner"
	"flang/stage1"
)

// runReport is what checking a run over its seeds found.
type runReport struct {
	Title   string   `json:"title"`
	Seeds   int64    `json:"seeds"`
	Results int64    `json:"results"`
	Newest  int64    `json:"newest"`
	Notes   []string `json:"notes"`
	Failure *miss    `json:"failure,omitzero"`
}

// miss is a broken expectation. It has no seed and no actual value if what it lists never came.
type miss struct {
	Line     int               `json:"line"`
	Message  string            `json:"message"`
	Seed     *int64            `json:"seed,omitzero"`
	Expected []json.RawMessage `json:"expected"`
	Actual   json.RawMessage   `json:"actual,omitzero"`
	Replay   string            `json:"replay,omitzero"`
}

// runTrial reads a runner's verdict on a run. replay spells the command that shows one seed.
func runTrial(run stage1.Run, reply []byte, replay func(stage1.Run, int64) string) (trial, error) {
	v, err := runner.ParseVerdict(reply)
	if err != nil {
		return trial{}, err
	}
	t := trial{
		Example: stage1.Example{Title: run.Title, File: run.File, Span: run.Span},
		run:     &runReport{run.Title, v.Seeds, v.Results, v.Newest, append([]string{}, v.Notes...), nil},
	}
	if v.Passed {
		return t, nil
	}
	t.failure = &diagnostic.Diagnostic{Code: "FLANG_EXAMPLE", Severity: diagnostic.Error, File: run.File, Span: run.Span}
	if !v.OK {
		t.failure.Message = fmt.Sprintf("the run «%s» fails with %s: %s", run.Title, v.Code, v.Message)
		return t, nil
	}
	if v.Expectation < 1 || v.Expectation > int64(len(run.Expectations)) {
		return t, fmt.Errorf("the runner's verdict names no expectation of the run «%s»", run.Title)
	}
	t.failure.Span = run.Expectations[v.Expectation-1]
	broken := &miss{Line: t.failure.Span.Line, Message: v.Message, Seed: v.Seed}
	where := ""
	if v.Seed != nil {
		where = fmt.Sprintf(" at seed %d", *v.Seed)
		if broken.Replay = replay(run, *v.Seed); broken.Replay != "" {
			t.failure.Hint = "replay it with: " + broken.Replay
		}
	}
	for _, value := range v.Expected {
		broken.Expected = append(broken.Expected, []byte(value.Plain()))
	}
	for _, value := range v.Actual {
		broken.Actual = []byte(value.Plain())
	}
	t.run.Failure = broken
	t.failure.Message = fmt.Sprintf("the run «%s» does not hold%s: %s\n%s", run.Title, where, v.Message, bothSides(v))
	return t, nil
}

func bothSides(v runner.Verdict) string {
	if len(v.Expected) == 1 && len(v.Actual) == 1 {
		return mismatch(v.Expected[0], v.Actual[0])
	}
	var listed []string
	for _, value := range v.Expected {
		listed = append(listed, value.Plain())
	}
	if len(v.Actual) == 0 {
		return "  no seed gives " + strings.Join(listed, "\n            nor ")
	}
	return fmt.Sprintf("  expected %s\n  but got  %s", strings.Join(listed, "\n        or "), v.Actual[0].Plain())
}

// remarks are the notes, and how soon a grid with several results stopped giving new ones.
func (r *runReport) remarks() []string {
	if r.Results < 2 || r.Failure != nil && r.Failure.Seed != nil {
		return r.Notes
	}
	const form = "%d seeds gave %d results; the last new one came at seed %d"
	return append(slices.Clip(r.Notes), fmt.Sprintf(form, r.Seeds, r.Results, r.Newest))
}

// simCommandLine spells, for a POSIX shell, the command that shows one seed of a run.
func (f sourceFlags) simCommandLine(run stage1.Run, seed int64, more ...string) string {
	words := []string{"flang", "sim", run.File}
	if strings.HasPrefix(run.File, "-") {
		words[2] = "./" + run.File
	}
	option := func(flag, value string) {
		if strings.HasPrefix(value, "-") {
			words = append(words, flag+"="+value)
		} else {
			words = append(words, flag, value)
		}
	}
	option("--run", run.Title)
	option("--seed", strconv.FormatInt(seed, 10))
	if f.IndexBase != nil {
		option("--index-base", strconv.Itoa(*f.IndexBase))
	}
	if f.Uncovered != nil {
		option("--uncovered", *f.Uncovered)
	}
	return shellescape.QuoteCommand(append(words, more...))
}
