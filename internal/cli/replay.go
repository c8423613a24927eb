package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"flang/internal/journal"
	"flang/runtime/go/actors/engine"
	"flang/stage1"
)

type replayCommand struct {
	Entry   string `arg:"" name:"file" help:"The program's entry file."`
	Journal string `arg:"" help:"A journal that flang sim or flang serve wrote."`
	sourceFlags
}

func (c *replayCommand) Run(h *host) error {
	file, err := os.Open(c.Journal)
	if err != nil {
		return usage("the journal cannot be read: %v", err)
	}
	defer file.Close()
	rest := bufio.NewReader(file)
	first, err := rest.ReadBytes('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return usage("the journal cannot be read: %v", err)
	}
	content := io.MultiReader(bytes.NewReader(first), rest)
	var header engine.Header
	if json.Unmarshal(bytes.TrimPrefix(first, []byte("\ufeff")), &header) == nil && header.IsReadable() {
		return c.replayWork(h, header, content)
	}
	return c.replaySimulation(h, content)
}

func (c *replayCommand) replaySimulation(h *host, content io.Reader) error {
	text, err := io.ReadAll(content)
	if err != nil {
		return usage("the journal cannot be read: %v", err)
	}
	recorded, err := journal.Decode(text)
	if err != nil {
		return c.reject(err)
	}
	c.IndexBase = cmp.Or(c.IndexBase, recorded.IndexBase)
	s, err := c.loadSimulator(h, c.Entry)
	if err != nil {
		return err
	}
	if recorded.Program != s.hash {
		return c.rejectForeign()
	}
	return c.conclude(h, printable(heading(recorded.Header))+": ", recorded.Counts, s.replay(recorded))
}

func (s *simulator) replay(recorded *journal.Recorded) error {
	plan, err := recorded.Plan()
	if err != nil {
		return err
	}
	played, err := s.playPreempting(plan, recorded.Preempted, recorded.Respond)
	if err != nil {
		return err
	}
	account, err := s.call("sim account", played.finished)
	if err != nil {
		return err
	}
	return recorded.Compare(account, played.answers)
}

func (c *replayCommand) replayWork(h *host, header engine.Header, content io.Reader) error {
	c.IndexBase = cmp.Or(c.IndexBase, header.IndexBase)
	served, err := c.loadServed(h, c.Entry, "")
	if err != nil {
		return err
	}
	if header.Program != served.Hash {
		return c.rejectForeign()
	}
	program, err := engine.Load(served.Code, served.Hash)
	if err != nil {
		return asFailure(err)
	}
	replayed, err := program.Replay(content)
	return c.conclude(h, "", replayed, err)
}

// conclude says how far a journal holds. One that is cut off is not verified, however much of it is.
func (c *replayCommand) conclude(h *host, title string, replayed engine.Replayed, fault error) error {
	_, isCutOff := errors.AsType[engine.CutOff](fault)
	if fault != nil && !isCutOff {
		return c.reject(fault)
	}
	if replayed.Omitted > 0 {
		fmt.Fprintf(h.stdout, "note: %s with a value too deep to record cannot be computed again\n",
			counted(replayed.Omitted, "turn"))
	}
	if replayed.Retuned > 0 {
		fmt.Fprintf(h.stdout, "note: this flang would choose another pause or lease in %s\n",
			counted(replayed.Retuned, "decision"))
	}
	records := counted(replayed.Turns, "turn") + " and " + counted(replayed.Decisions, "decision")
	if isCutOff {
		return c.reject(fmt.Errorf("it is truncated: %s are verified, and %w", records, fault))
	}
	_, err := fmt.Fprintf(h.stdout, "%s%s replayed, and none differs\n", title, records)
	return err
}

func (c *replayCommand) rejectForeign() error {
	return c.reject(fmt.Errorf("it is of another program than %s, or of another version of it", c.Entry))
}

func (c *replayCommand) reject(err error) error {
	reason := err.Error()
	if failure, ok := errors.AsType[*stage1.Failure](err); ok {
		reason = failure.Message
	}
	return &stage1.Failure{Code: "FLANG_JOURNAL", Message: c.Journal + ": " + reason}
}
