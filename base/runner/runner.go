// Package runner is the host's side of the runner protocol: one JSON request to a line, one reply
// to a line, and values in the tagged encoding.
package runner

import (
	"encoding/json"
	"errors"

	"flang/base/source"
)

// Target executes what one back end emitted.
type Target interface {
	// Exchange gives the program's reply to each request, in order, both as lines without their
	// breaks. A failure of the program is a reply; an error means that it could not be started.
	Exchange(program []source.File, requests [][]byte) ([][]byte, error)
}

// Ask makes calls and tries examples on a target.
func Ask(target Target, program []source.File, requests []Request) ([]Reply, error) {
	lines := make([][]byte, len(requests))
	for i, request := range requests {
		lines[i] = request.line()
	}
	lines, err := target.Exchange(program, lines)
	if err != nil {
		return nil, err
	}
	replies := make([]Reply, len(lines))
	for i, line := range lines {
		if replies[i], err = ParseReply(line); err != nil {
			return nil, err
		}
	}
	return replies, nil
}

// Refusal is the reply of a runner that fails, for a target whose runner could not say so itself.
func Refusal(code, message string) []byte {
	return []byte(`{"ok":false,"code":` + quote(code) + `,"message":` + quote(message) + "}")
}

// Limits bound one evaluation.
type Limits struct {
	Steps int64 `json:"steps,string"`
	Depth int64 `json:"depth,string"`
}

// DefaultLimits are those of a request that gives none.
func DefaultLimits() Limits { return Limits{Steps: 1_000_000, Depth: 200_000} }

// Request calls a function on tagged arguments, or tries the example with the given number.
type Request struct {
	Function  string            `json:"fn,omitzero"`
	Arguments []json.RawMessage `json:"args,omitzero"`
	Example   *int              `json:"example,omitzero"`
	Limits
}

// line spells the arguments as they are, since json.Marshal would refuse any that nest 10,000 deep.
func (r Request) line() []byte {
	arguments := r.Arguments
	r.Arguments = nil
	line, _ := json.Marshal(r) // What is left is strings and integers.
	line = append(line[:len(line)-1], `,"args":[`...)
	for i, argument := range arguments {
		if i > 0 {
			line = append(line, ',')
		}
		line = append(line, argument...)
	}
	return append(line, "]}"...)
}

// Reply has a value if it is OK, and otherwise a code and a message.
type Reply struct {
	OK      bool
	Value   Value
	Code    string
	Message string
}

// Trial is the value that answers a request for an example.
type Trial struct {
	Passed           bool
	Actual, Expected Value
}

// Trial reads a reply to a request for an example.
func (r Reply) Trial() (Trial, error) {
	fields := map[string]Value{}
	for _, field := range r.Value.fields {
		fields[field.name] = field.value
	}
	if len(fields) != 3 || fields["passed"].scalar == "" {
		return Trial{}, errors.New("the runner's answer for an example is " + r.Value.Plain())
	}
	return Trial{fields["passed"].scalar == "true", fields["actual"], fields["expected"]}, nil
}
