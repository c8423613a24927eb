// Package journal writes and verifies the record of a run: JSON lines, of which the first is a header,
// the last an end record, and the rest turns, answers to orders, and supervisors' decisions.
package journal

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"flang/runtime/go/rt"
)

const (
	format  = "flang-journal"
	version = 1
	// simulated is the mode of a run on the virtual clock.
	simulated = "sim"
)

// Header is all that it takes to play a run again, given the program and the answers to its orders.
type Header struct {
	// Program is the [Hash] of its sources.
	Program   string `json:"program"`
	IndexBase *int   `json:"index_base,omitzero"`
	Run       string `json:"run"`
	// Without a Seed, each turn goes to the ready process whose position, from 1, is next in Schedule.
	Seed     *int64 `json:"seed,omitzero"`
	Schedule []int  `json:"schedule,omitzero"`
	Host     bool   `json:"host,omitzero"`
	Limits   Limits `json:"limits"`
}

// Limits bound a run. A Quantum of 0 is no preemption.
type Limits struct {
	Turns     int64 `json:"turns"`
	Processes int64 `json:"processes"`
	Quantum   int64 `json:"quantum"`
}

// label opens the header of every version and mode.
type label struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Mode    string `json:"mode"`
}

// Answer is a host's response to an order that was given in a turn.
type Answer struct {
	Turn            float64
	Order, Response *rt.Wire
}

// Hash identifies a program by the texts of its modules, whatever their line endings.
func Hash(sources []string) string {
	hash := sha256.New()
	for _, text := range sources {
		text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
		fmt.Fprintf(hash, "%d:%s", len(text), text)
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

// Encode writes the journal of an «Account» of self/scheduler/account.flang. The end record has a
// checksum of the lines above it, because an edit to the header or an answer may change no turn.
func Encode(header Header, account *rt.Wire, answers []Answer) []byte {
	out, _ := json.Marshal(struct { // Strings and numbers always have an encoding.
		label
		Header
	}{label{format, version, simulated}, header})
	out = append(out, '\n')
	record := func(kind string, fields *rt.Wire, more string) {
		object := fields.AppendPlain(nil)
		out = fmt.Appendf(out, `{"record":%q,%s%s}`+"\n", kind, object[1:len(object)-1], more)
	}
	decisions := account.ListField("decisions")
	for _, turn := range account.ListField("turns") {
		number := turn.NumberField("turn")
		for ; len(answers) > 0 && answers[0].Turn == number; answers = answers[1:] {
			asked := rt.WireWith(rt.WireWith(rt.NewWireRecord(), "turn", turn.Field("turn")), "order", answers[0].Order)
			record("answer", asked, `,"response":`+string(answers[0].Response.AppendTagged(nil)))
		}
		record("turn", turn, "")
		for ; len(decisions) > 0 && decisions[0].NumberField("turn") == number; decisions = decisions[1:] {
			record("decision", decisions[0], "")
		}
	}
	record("end", account.Field("end"), fmt.Sprintf(`,"checksum":"sha256:%x"`, sha256.Sum256(out)))
	return out
}

// Recorded is a journal that has been read, and not yet compared with its program.
type Recorded struct {
	Header
	lines [][]byte
	// unread is the first line that [Recorded.Respond] has not passed.
	unread int
}

func split(content []byte) (lines [][]byte) {
	for line := range bytes.Lines(content) {
		lines = append(lines, bytes.TrimRight(line, "\r\n"))
	}
	return lines
}

func isRecord(line []byte, kind string) bool {
	return bytes.HasPrefix(line, []byte(`{"record":"`+kind+`",`))
}

// Decode reads a journal's header, and makes sure that it has an end.
func Decode(content []byte) (*Recorded, error) {
	if len(bytes.TrimSpace(content)) == 0 {
		return nil, errors.New("it is empty")
	}
	r := &Recorded{lines: split(content)}
	var found label
	last := r.lines[len(r.lines)-1]
	switch err := json.Unmarshal(r.lines[0], &found); {
	case err != nil || found.Format != format || found.Version < 1:
		return nil, errors.New("its first line is not the header of a flang journal")
	case found.Version > version:
		return nil, fmt.Errorf("it has version %d, and this flang reads version %d", found.Version, version)
	case found.Mode != simulated:
		return nil, fmt.Errorf("this flang cannot replay the mode %q", found.Mode)
	case json.Unmarshal(r.lines[0], &r.Header) != nil || !r.isSound():
		return nil, errors.New("its header is damaged")
	case !isRecord(last, "end") || !bytes.HasSuffix(last, []byte(`"}`)):
		return nil, errors.New("it is truncated: its last line is not a whole end record")
	}
	return r, nil
}

func (h Header) isSound() bool {
	hasBase := h.IndexBase == nil || *h.IndexBase == 0 || *h.IndexBase == 1
	return hasBase && h.Limits.Turns > 0 && h.Limits.Processes > 0 && (h.Seed == nil || h.Schedule == nil)
}

// Respond gives the next recorded response, in place of a host.
func (r *Recorded) Respond(order *rt.Wire) (response *rt.Wire, err error) {
	for r.unread < len(r.lines) {
		line := r.lines[r.unread]
		if r.unread++; isRecord(line, "answer") {
			if response, err = parseResponse(line); err != nil {
				return nil, fmt.Errorf("line %d is damaged: %w", r.unread, err)
			}
			return response, nil
		}
	}
	return nil, fmt.Errorf("it has no answer to the order %s", order.AppendPlain(nil))
}

func parseResponse(line []byte) (_ *rt.Wire, err error) {
	defer rt.Recover(&err)
	var answer struct{ Response any }
	if err := json.Unmarshal(line, &answer); err != nil {
		return nil, err
	}
	return rt.ParseTagged(answer.Response), nil
}

// Compare names the first record that is not as in the recomputed journal.
func (r *Recorded) Compare(recomputed []byte) error {
	lines := split(recomputed)
	for i, line := range r.lines {
		if i == len(lines) {
			return fmt.Errorf("line %d comes after the end of the run", i+1)
		}
		if !bytes.Equal(line, lines[i]) {
			return fmt.Errorf("line %d differs\n  recorded   %s\n  recomputed %s", i+1, line, lines[i])
		}
	}
	if len(r.lines) < len(lines) {
		return errors.New("it is truncated")
	}
	return nil
}
