// Package journal writes and verifies the record of a run: JSON lines, of which the first is a header,
// the last an end record, and the rest turns, answers to orders, and supervisors' decisions.
package journal

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"

	"flang/runtime/go/actors/engine"
	"flang/runtime/go/rt"
)

const (
	format  = "flang-journal"
	version = engine.JournalVersion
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

// Hash identifies a program by the texts of its own modules, whatever their line endings. Journals hold it,
// so it never changes.
func Hash(sources []string) string {
	hash := sha256.New()
	for _, text := range sources {
		text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
		fmt.Fprintf(hash, "%d:%s", len(text), text)
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

// Encode writes the journal of a «Trace» of self/scheduler/trace.flang. The end record has a
// checksum of the lines above it, because an edit to the header or an answer may change no turn.
func Encode(header Header, account *rt.Wire, answers []Answer) []byte {
	return encode(version, header, account, answers)
}

// packed spells a long list of bytes in base64, as tagged JSON does in a response.
func packed(_ string, part *rt.Wire) *rt.Wire {
	const packsFrom = 4096
	if data, isPacked := part.Octets(); isPacked && len(data) >= packsFrom {
		return rt.WireWith(rt.NewWireRecord(), "b", rt.TextToWire(rt.ASCII(base64.StdEncoding.EncodeToString(data))))
	}
	return part
}

func encode(version int, header Header, account *rt.Wire, answers []Answer) []byte {
	out, _ := json.Marshal(struct { // Strings and numbers always have an encoding.
		label
		Header
	}{label{format, version, simulated}, header})
	out = append(out, '\n')
	record := func(kind string, fields *rt.Wire, more string) {
		if version > 1 {
			fields = fields.Rewrite("", packed)
		}
		object := fields.AppendPlain(nil)
		out = fmt.Appendf(out, `{"record":%q,%s%s}`+"\n", kind, object[1:len(object)-1], more)
	}
	decisions := account.ListField("decisions")
	for _, turn := range account.ListField("turns") {
		number := turn.NumberField("turn")
		for ; len(answers) > 0 && answers[0].Turn == number; answers = answers[1:] {
			asked := rt.WireWith(rt.WireWith(rt.NewWireRecord(), "turn", turn.Field("turn")), "order", answers[0].Order)
			record("answer", asked, `,"response":`+string(answers[0].Response.AppendStored(nil)))
		}
		record("turn", turn, "")
		for ; len(decisions) > 0 && decisions[0].NumberField("turn") == number; decisions = decisions[1:] {
			record("decision", decisions[0], "")
		}
	}
	record("end", account.Field("end"), fmt.Sprintf(`,"checksum":"sha256:%x"`, sha256.Sum256(out)))
	return out
}
