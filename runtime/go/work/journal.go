package work

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"sync"

	"flang/runtime/go/rt"
)

const (
	format  = "flang-journal"
	version = 1
	mode    = "work"
)

// Header is a journal's first line.
type Header struct {
	Format    string `json:"format"`
	Version   int    `json:"version"`
	Mode      string `json:"mode"`
	Program   string `json:"program"`
	IndexBase *int   `json:"index_base,omitzero"`
}

// IsCurrent tells whether it heads a journal that [Program.Replay] reads.
func (h Header) IsCurrent() bool { return h.Format == format && h.Version == version && h.Mode == mode }

// record is one line. A turn and a decision hold all that it takes to compute them again. Values are
// in tagged JSON.
type record struct {
	Record string `json:"record"`
	// Of a turn.
	Process string          `json:"process,omitzero"`
	Kind    string          `json:"kind,omitzero"`
	State   json.RawMessage `json:"state,omitzero"`
	Message json.RawMessage `json:"message,omitzero"`
	Deeds   []recordedDeed  `json:"deeds,omitzero"`
	// Of a decision.
	Policy    string            `json:"policy,omitzero"`
	Arguments []json.RawMessage `json:"arguments,omitzero"`
	Result    json.RawMessage   `json:"result,omitzero"`
	// Of an answer.
	Order    json.RawMessage `json:"order,omitzero"`
	Response json.RawMessage `json:"response,omitzero"`
	// Of the end: the SHA-256 of all the lines above.
	Checksum string `json:"checksum,omitzero"`
}

type recordedDeed struct {
	Act   string          `json:"act"`
	Name  string          `json:"name,omitzero"`
	Kind  string          `json:"kind,omitzero"`
	Delay json.RawMessage `json:"delay,omitzero"`
	Value json.RawMessage `json:"value,omitzero"`
}

func (p *Program) turnRecord(name string, kind *Kind, state, message Value, deeds []Deed) record {
	r := record{Record: "turn", Process: name, Kind: kind.Name, State: p.Tagged(state), Message: p.Tagged(message)}
	for _, deed := range deeds {
		recorded := recordedDeed{Act: actNames[deed.Act], Name: deed.Name, Kind: deed.Kind}
		if deed.Act == Returned || deed.Type != "" {
			recorded.Value = p.Tagged(deed.Value)
		}
		if deed.Act == After {
			recorded.Delay = rt.NumberToWire(deed.Delay).AppendTagged(nil)
		}
		r.Deeds = append(r.Deeds, recorded)
	}
	return r
}

func decisionRecord(policy string, arguments []*rt.Wire, result *rt.Wire) record {
	r := record{Record: "decision", Policy: policy, Result: result.AppendTagged(nil)}
	for _, argument := range arguments {
		r.Arguments = append(r.Arguments, argument.AppendTagged(nil))
	}
	return r
}

// Journal writes the records of a node. Any number of goroutines may share one.
type Journal struct {
	lock sync.Mutex
	out  *bufio.Writer
	sum  hash.Hash
	err  error
}

// NewJournal writes the header.
func NewJournal(out io.Writer, program string, indexBase *int) *Journal {
	j := &Journal{out: bufio.NewWriter(out), sum: sha256.New()}
	j.write(Header{format, version, mode, program, indexBase})
	return j
}

func (j *Journal) write(value any) {
	line, err := json.Marshal(value)
	j.lock.Lock()
	defer j.lock.Unlock()
	if j.err == nil && err != nil {
		j.err = &rt.Failure{Code: "FLANG_JOURNAL", Message: "a value nests too deep for the journal, which is incomplete"}
	}
	line = append(line, '\n')
	j.sum.Write(line)
	j.out.Write(line) // The writer keeps its first error for Flush.
}

func (j *Journal) answer(order, response *rt.Wire) {
	if j != nil {
		j.write(record{Record: "answer", Order: order.AppendTagged(nil), Response: response.AppendTagged(nil)})
	}
}

// Close writes the end record, and gives the first error of any write.
func (j *Journal) Close() error {
	j.write(record{Record: "end", Checksum: fmt.Sprintf("%x", j.sum.Sum(nil))})
	return errors.Join(j.err, j.out.Flush())
}

// Replay computes each turn and decision of a journal again, and counts them. Its error names the
// first that differs. The header is the caller's to check.
func (p *Program) Replay(journal io.Reader) (turns, decisions int, err error) {
	lines, sum, turner := bufio.NewReader(journal), sha256.New(), p.NewTurner()
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		if len(line) == 0 && errors.Is(err, io.EOF) {
			return 0, 0, errors.New("it is truncated: it has no end record")
		} else if err != nil && !errors.Is(err, io.EOF) {
			return 0, 0, err
		}
		line = bytes.TrimPrefix(bytes.TrimRight(line, "\r\n"), []byte("\ufeff"))
		var r record
		if json.Unmarshal(line, &r) != nil {
			return 0, 0, fmt.Errorf("line %d is damaged", number)
		}
		switch {
		case number == 1, r.Record == "answer":
		case r.Record == "end":
			rest, err := io.ReadAll(lines)
			if err == nil && (r.Checksum != fmt.Sprintf("%x", sum.Sum(nil)) || len(bytes.TrimSpace(rest)) > 0) {
				err = errors.New("lines have been changed, added or left out: the checksum does not fit")
			}
			return turns, decisions, err
		default:
			again, err := p.again(r, turner)
			if err != nil {
				return 0, 0, fmt.Errorf("line %d is damaged: %w", number, err)
			}
			if computed, _ := json.Marshal(again); !bytes.Equal(computed, line) { // It has been read as JSON.
				return 0, 0, fmt.Errorf("the %s on line %d differs\n  recorded: %s\n  computed: %s", r.Record, number, line, computed)
			}
			if r.Record == "turn" {
				turns++
			} else {
				decisions++
			}
		}
		sum.Write(append(line, '\n'))
	}
}

func (p *Program) again(r record, turner *Turner) (_ record, err error) {
	defer rt.Recover(&err)
	kind := p.KindNamed(r.Kind)
	switch {
	case r.Record == "turn" && kind != nil:
		state, stateErr := p.Restore(kind, mustParse(r.State))
		message, messageErr := p.Admit(kind, mustParse(r.Message))
		if err := errors.Join(stateErr, messageErr); err != nil {
			return r, err
		}
		return p.turnRecord(r.Process, kind, state, message, turner.Turn(kind, state, message)), nil
	case r.Record == "decision":
		arguments := rt.Items(rt.ListFrom(r.Arguments, mustParse))
		result, err := p.recompute(r.Policy, arguments)
		if err != nil {
			return r, err
		}
		return decisionRecord(r.Policy, arguments, result), nil
	}
	return r, errors.New("it is no record of this program")
}

func mustParse(text json.RawMessage) *rt.Wire {
	data, err := ParseTagged(text)
	if err != nil {
		panic(err)
	}
	return data
}
