package engine

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash"
	"io"
	"log/slog"
	"sync"
	"time"

	"flang/runtime/go/rt"
)

const (
	format = "flang-journal"
	mode   = "work"
)

// JournalVersion is that of both modes. Version 1 is the same without packed bytes and omitted turns.
const JournalVersion = 2

// Header is a journal's first line.
type Header struct {
	Format    string `json:"format"`
	Version   int    `json:"version"`
	Mode      string `json:"mode"`
	Program   string `json:"program"`
	IndexBase *int   `json:"index_base,omitzero"`
}

// IsReadable tells whether it heads a journal that [Program.Replay] reads.
func (h Header) IsReadable() bool {
	return h.Format == format && h.Mode == mode && h.Version >= 1 && h.Version <= JournalVersion
}

// object is a JSON object that is yet to be closed. Package json would refuse a value that nests deep.
type object []byte

func newObject(key, text string) object { return appendText(object(`{"`+key+`":`), text) }

func appendText(o object, text string) object {
	quoted, _ := json.Marshal(text) // A string always has a JSON form.
	return append(o, quoted...)
}

func (o object) key(key string) object { return fmt.Appendf(o, `,"%s":`, key) }

// text leaves an empty one out.
func (o object) text(key, text string) object {
	if text == "" {
		return o
	}
	return appendText(o.key(key), text)
}

func (o object) value(key string, value *rt.Wire) object { return value.AppendStored(o.key(key)) }

func (o object) close() []byte { return append(o, '}') }

func withList[T any](o object, key string, items []T, appendItem func(T, []byte) []byte) object {
	o = append(o.key(key), '[')
	for i, item := range items {
		if i > 0 {
			o = append(o, ',')
		}
		o = appendItem(item, o)
	}
	return append(o, ']')
}

// turnRecord holds all that it takes to compute the turn again. If a value is past the depth that can
// leave a program at all, it says so instead.
func (p *Program) turnRecord(name string, kind *Kind, state, message Value, effects []Effect) []byte {
	opening := newObject("record", "turn").text("process", name).text("kind", kind.Name)
	whole, err := p.withTurn(opening, state, message, effects)
	if err != nil {
		return opening.text("omitted", Code(err)).close()
	}
	return whole.close()
}

func (p *Program) withTurn(o object, state, message Value, effects []Effect) (_ object, err error) {
	defer rt.Recover(&err)
	o = o.value("state", p.Show(state)).value("message", p.Show(message))
	return withList(o, "deeds", effects, func(effect Effect, out []byte) []byte {
		recorded := object(append(out, newObject("act", effect.Act)...)).text("name", effect.Name).text("kind", effect.Kind)
		if effect.Act == After {
			recorded = recorded.value("delay", rt.NumberToWire(effect.Delay))
		}
		if hasValue(effect) {
			recorded = recorded.value("value", p.Show(effect.Value))
		}
		return recorded.close()
	}), nil
}

func hasValue(effect Effect) bool { return effect.Act == Returned || effect.Type != "" }

func decisionRecord(policy string, arguments []*rt.Wire, result *rt.Wire) []byte {
	o := newObject("record", "decision").text("policy", policy)
	return withList(o, "arguments", arguments, (*rt.Wire).AppendStored).value("result", result).close()
}

// flushAfter is how long a record may wait in memory, and so how far the journal of a killed node lags.
const flushAfter = 200 * time.Millisecond

// Journal writes the records of a node, with values in tagged JSON. Any number of goroutines may share one.
type Journal struct {
	lock sync.Mutex
	log  *slog.Logger
	// early has the lines that came before there was a file.
	early []byte
	out   *bufio.Writer
	sum   hash.Hash
	// isDue is set while a flush is on its way.
	isDue, isClosed bool
	err             error
}

// NewJournal keeps its records in memory until [Journal.Start], so that a node that is refused touches no file.
func NewJournal(program string, indexBase *int, log *slog.Logger) *Journal {
	j := &Journal{log: log, sum: sha256.New()}
	header, _ := json.Marshal(Header{format, JournalVersion, mode, program, indexBase}) // It always has an encoding.
	j.write(header)
	return j
}

// Start writes the header and the records so far.
func (j *Journal) Start(out io.Writer) error {
	j.lock.Lock()
	defer j.lock.Unlock()
	j.out = bufio.NewWriter(out)
	j.out.Write(j.early) // The writer keeps its first error for Flush.
	return j.flush()
}

func (j *Journal) write(record []byte) {
	j.lock.Lock()
	defer j.lock.Unlock()
	j.add(record)
}

func (j *Journal) add(record []byte) {
	line := append(record, '\n')
	j.sum.Write(line)
	if j.out == nil {
		j.early = append(j.early, line...)
		return
	} else if j.isClosed {
		return
	}
	j.out.Write(line) // The writer keeps its first error for Flush.
	if !j.isDue {
		j.isDue = true
		time.AfterFunc(flushAfter, func() {
			j.lock.Lock()
			defer j.lock.Unlock()
			j.isDue = false
			j.flush() // Close gives the error.
		})
	}
}

func (j *Journal) flush() error {
	if err := j.out.Flush(); err != nil && j.err == nil {
		j.err = &rt.Failure{Code: "FLANG_JOURNAL", Message: "the journal is cut off: " + err.Error()}
		j.log.Error("journal failed", "reason", err.Error())
	}
	return j.err
}

func (j *Journal) answer(order, response *rt.Wire) {
	if j != nil {
		j.write(newObject("record", "answer").value("order", order).value("response", response).close())
	}
}

// Close writes the end record, with the SHA-256 of all the lines above, and gives the first error of any write.
func (j *Journal) Close() error {
	j.lock.Lock()
	defer j.lock.Unlock()
	j.add(newObject("record", "end").text("checksum", fmt.Sprintf("%x", j.sum.Sum(nil))).close())
	j.isClosed = true
	return j.flush()
}
