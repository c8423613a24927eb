package cli

import (
	"cmp"
	"os"
	"path/filepath"

	"flang/internal/journal"
	plans "flang/runtime/go/host"
	"flang/runtime/go/output"
	"flang/runtime/go/rt"
)

// save writes the journal and the diagram that were asked for, and gives the run's «Trace».
func (c *simCommand) save(s *simulator, played playing) (*rt.Wire, error) {
	account, err := s.call("sim account", played.finished)
	if err != nil {
		return nil, err
	}
	if c.Journal != "" {
		encoded := journal.Encode(played.header, account, played.answers)
		if err := output.SimJournal.Write(c.Journal, encoded); err != nil {
			return nil, err
		}
	}
	if played.header.Host && !c.LogContents {
		var responses []*rt.Wire
		for _, answer := range played.answers {
			responses = append(responses, answer.Response)
		}
		account = plans.WithoutAnswers(account, responses)
	}
	if c.Diagram != "" {
		// Beyond this many turns a picture is too tall to read.
		const mostDrawn = 200
		turns := account.ListField("turns")
		labels := rt.ListFrom(turns[:min(len(turns), mostDrawn)], func(turn *rt.Wire) *rt.Wire {
			return rt.TextToWire(rt.NewText(brief(turn.Field("message"))))
		})
		title := rt.TextToWire(rt.NewText(heading(played.header)))
		picture, err := s.text("sim diagram", played.finished, title, rt.ListToWire(labels))
		if err != nil {
			return nil, err
		}
		return account, output.Diagram.Write(c.Diagram, []byte(picture))
	}
	return account, nil
}

// checkOutputs comes before the run, which may be long and may perform orders.
func (c *simCommand) checkOutputs() error {
	var journalErr, diagramErr error
	if c.Journal != "" {
		journalErr = output.SimJournal.Check(c.Journal)
	}
	if c.Diagram != "" {
		diagramErr = output.Diagram.Check(c.Diagram)
	}
	if c.Journal != "" && c.Diagram != "" && isSamePlace(c.Journal, c.Diagram) {
		return usage("--journal and --diagram name the same file")
	} else if err := cmp.Or(journalErr, diagramErr); err != nil {
		return usage("%v", err)
	}
	return nil
}

func isSameFile(a, b string) bool {
	first, early := os.Stat(a)
	second, late := os.Stat(b)
	return early == nil && late == nil && os.SameFile(first, second)
}

// isSamePlace also holds of two paths to a file that is yet to be made.
func isSamePlace(a, b string) bool {
	return isSameFile(a, b) || filepath.Base(a) == filepath.Base(b) && isSameFile(filepath.Dir(a), filepath.Dir(b))
}
