package journal

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"flang/runtime/go/actors/engine"
	"flang/runtime/go/rt"
)

// Recorded is a journal that has been read, and not yet compared with its program.
type Recorded struct {
	Header
	// Counts are those of its records, and Preempted has the numbers of the turns that were.
	Counts    engine.Replayed
	Preempted []int
	// lines are whole, and the last is the end record unless the journal is cut off.
	lines    [][]byte
	isCutOff bool
	version  int
	// answers are the positions in lines of those that [Recorded.Respond] has not given.
	answers []int
}

func split(content []byte) (lines [][]byte) {
	for line := range bytes.Lines(bytes.TrimSpace(bytes.TrimPrefix(content, []byte("\ufeff")))) {
		lines = append(lines, bytes.TrimRight(line, "\r\n"))
	}
	return lines
}

// Decode reads a journal, as far as it goes.
func Decode(content []byte) (*Recorded, error) {
	r := &Recorded{lines: split(content), isCutOff: true}
	if len(r.lines) == 0 {
		return nil, errors.New("it is empty")
	}
	var found label
	switch err := json.Unmarshal(r.lines[0], &found); {
	case err != nil || found.Format != format || found.Version < 1:
		return nil, errors.New("its first line is not the header of a flang journal")
	case found.Version > version:
		return nil, fmt.Errorf("it has version %d, and this flang reads version %d", found.Version, version)
	case found.Mode != simulated:
		return nil, fmt.Errorf("this flang cannot replay the mode %q", found.Mode)
	case json.Unmarshal(r.lines[0], &r.Header) != nil || !r.isSound():
		return nil, errors.New("its header is damaged")
	}
	r.version = found.Version
	if last := r.lines[len(r.lines)-1]; decodeRecord(last) == nil {
		r.lines = r.lines[:len(r.lines)-1]
	}
	// A line may hold a whole file, so it is decoded only if need be.
	for at, line := range r.lines {
		switch {
		case isRecord(line, "turn"):
			if r.Counts.Turns++; r.Limits.Quantum > 0 && decodeRecord(line)["outcome"] == "preempted" {
				r.Preempted = append(r.Preempted, r.Counts.Turns)
			}
		case isRecord(line, "decision"):
			r.Counts.Decisions++
		case isRecord(line, "answer"):
			r.answers = append(r.answers, at)
		case isRecord(line, "end"):
			r.isCutOff = false
		case at > 0:
			return nil, fmt.Errorf("line %d is damaged", at+1)
		}
	}
	// An answer comes before its turn.
	for len(r.answers) > 0 && r.answers[len(r.answers)-1] == len(r.lines)-1 {
		r.answers, r.lines = r.answers[:len(r.answers)-1], r.lines[:len(r.lines)-1]
	}
	return r, nil
}

func isRecord(line []byte, kind string) bool {
	return bytes.HasPrefix(line, []byte(`{"record":"`+kind+`",`))
}

// decodeRecord is nil for a line that is none.
func decodeRecord(line []byte) map[string]any {
	decoded, _ := rt.DecodeJSON(line) // What is not JSON is no record.
	record, _ := decoded.(map[string]any)
	return record
}

func (h Header) isSound() bool {
	hasBase := h.IndexBase == nil || *h.IndexBase == 0 || *h.IndexBase == 1
	return hasBase && h.Limits.Turns > 0 && h.Limits.Processes > 0 && (h.Seed == nil || h.Schedule == nil)
}

// Plan is the header of the run that replays it. That has no quantum, since [Recorded.Preempted] stands for
// one, and it ends where a journal is cut off.
func (r *Recorded) Plan() (Header, error) {
	plan := r.Header
	plan.Limits.Quantum = 0
	if r.isCutOff && r.Counts.Turns == 0 {
		return plan, engine.CutOff{Line: len(r.lines)}
	} else if r.isCutOff {
		plan.Limits.Turns, plan.Schedule = int64(r.Counts.Turns), plan.Schedule[:min(len(plan.Schedule), r.Counts.Turns)]
	}
	return plan, nil
}

// Respond gives the next recorded response, in place of a host.
func (r *Recorded) Respond(order *rt.Wire) (*rt.Wire, error) {
	if len(r.answers) == 0 {
		return nil, fmt.Errorf("it has no answer to the order %s", order.AppendPlain(nil))
	}
	at := r.answers[0]
	r.answers = r.answers[1:]
	response, err := parseResponse(r.lines[at])
	if err != nil {
		return nil, fmt.Errorf("line %d is damaged: %w", at+1, err)
	}
	return response, nil
}

// parseResponse reads the last member of an answer.
func parseResponse(line []byte) (*rt.Wire, error) {
	_, response, _ := bytes.Cut(line, []byte(`,"response":`))
	return rt.DecodeTagged(bytes.TrimSuffix(response, []byte("}")))
}

var checksum = regexp.MustCompile(`,"checksum":"sha256:([0-9a-f]*)"\}$`)

// Compare names the first record that does not [engine.Agree] with the run as it was played again.
func (r *Recorded) Compare(account *rt.Wire, answers []Answer) error {
	lines, sum := split(encode(r.version, r.Header, account, answers)), sha256.New()
	unsealed := func(line []byte) []byte {
		if isRecord(line, "end") {
			return checksum.ReplaceAllLiteral(line, []byte("}"))
		}
		return line
	}
	for at, line := range r.lines {
		if at == len(lines) {
			return fmt.Errorf("line %d comes after the end of the run", at+1)
		} else if old, fresh := unsealed(line), unsealed(lines[at]); !engine.Agree(old, fresh) {
			return engine.Differs(fmt.Sprintf("line %d", at+1), old, fresh)
		} else if at < len(r.lines)-1 {
			sum.Write(line)
			sum.Write([]byte("\n"))
		}
	}
	if r.isCutOff {
		return engine.CutOff{Line: len(r.lines)}
	}
	seal := checksum.FindSubmatch(r.lines[len(r.lines)-1])
	if seal == nil || string(seal[1]) != fmt.Sprintf("%x", sum.Sum(nil)) {
		return engine.ErrChecksum
	}
	return nil
}
