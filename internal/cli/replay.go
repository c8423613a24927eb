package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"flang/internal/journal"
	"flang/runtime/go/work"
	"flang/stage1"
)

type replayCommand struct {
	Entry   string `arg:"" name:"file" help:"The program's entry file."`
	Journal string `arg:"" help:"A journal that flang sim or flang serve wrote."`
	sourceFlags
}

func (c *replayCommand) Run(h *host) error {
	content, err := os.ReadFile(c.Journal)
	if err != nil {
		return usage("the journal cannot be read: %v", err)
	}
	var header work.Header
	first, _, _ := bytes.Cut(bytes.TrimPrefix(content, []byte("\ufeff")), []byte("\n"))
	if json.Unmarshal(first, &header) == nil && header.IsCurrent() {
		return c.replayWork(h, header, content)
	}
	recorded, err := journal.Decode(content)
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
	recorded.IndexBase = c.IndexBase
	played, err := s.play(recorded.Header, recorded.Respond)
	if err != nil {
		return c.reject(err)
	}
	account, err := s.call("sim account", played.finished)
	if err != nil {
		return err
	}
	if err := recorded.Compare(journal.Encode(played.header, account, played.answers)); err != nil {
		return c.reject(err)
	}
	_, err = fmt.Fprintf(h.stdout, "%s: %s and %s replayed, and none differs\n", printable(heading(played.header)),
		counted(len(account.ListField("turns")), "turn"), counted(len(account.ListField("decisions")), "decision"))
	return err
}

func (c *replayCommand) replayWork(h *host, header work.Header, content []byte) error {
	c.IndexBase = cmp.Or(c.IndexBase, header.IndexBase)
	served, err := c.loadServed(h, c.Entry, "")
	if err != nil {
		return err
	}
	if header.Program != served.Hash {
		return c.rejectForeign()
	}
	program, err := work.Load(served.Code, served.Hash)
	if err != nil {
		return asFailure(err)
	}
	turns, decisions, err := program.Replay(bytes.NewReader(content))
	if err != nil {
		return c.reject(err)
	}
	_, err = fmt.Fprintf(h.stdout, "%s and %s replayed, and none differs\n", counted(turns, "turn"), counted(decisions, "decision"))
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
