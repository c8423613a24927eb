package rt

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
)

// Entry decodes and checks its arguments, calls a function and encodes the result.
type Entry = func(arguments List[*Wire], meter *Meter) *Wire

// Program is what a runner answers from.
type Program struct {
	Limits    Limits
	Functions map[string]Entry
	// Examples each give the record {passed, actual, expected}.
	Examples []Entry
	// Services are what a host calls, such as "plan start P" and "plan step P".
	Services map[string]Entry
	// Run, if a host sets it, answers the requests for runs in place of the service "run".
	Run func(settings map[string]string) ([]byte, error)
}

type request struct {
	Function  *string `json:"fn"`
	Example   *int    `json:"example"`
	Arguments []any   `json:"args"`
	Steps     *int64  `json:"steps,string"`
	Depth     *int    `json:"depth,string"`
}

// Main runs a runner on the standard streams.
func Main(serve func(io.Reader, io.Writer) error) {
	if os.Getenv("GOGC") == "" {
		// Most programs allocate much and keep little. Memory that is never touched costs nothing,
		// yet counts as live, so a small heap is collected less often and a large one as usual.
		defer runtime.KeepAlive(make([]byte, 8<<20))
	}
	if err := serve(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Serve writes one reply for each line that is not blank.
func Serve(in io.Reader, out io.Writer, program Program) error {
	lines := bufio.NewReader(in)
	for {
		line, err := lines.ReadBytes('\n')
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
			if _, err := out.Write(append(program.Reply(line), '\n')); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// Reply answers one request.
func (p Program) Reply(line []byte) []byte {
	answer := p.call
	if asked := new(struct{ Run json.RawMessage }); json.Unmarshal(line, asked) == nil && asked.Run != nil {
		answer = p.run
	}
	reply, err := answer(line)
	var failure *Failure
	if errors.As(err, &failure) {
		reply = appendString(nil, `{"ok":false,"code":`, failure.Code)
		return append(appendString(reply, `,"message":`, failure.Message), '}')
	}
	return reply
}

func (p Program) call(line []byte) (reply []byte, err error) {
	defer Recover(&err)
	var asked request
	var syntax *json.SyntaxError
	if err := json.Unmarshal(line, &asked); errors.As(err, &syntax) {
		Fail("CLI", "", "the request is not JSON: %v", err)
	} else if err != nil {
		Fail("CLI", "", `a request is an object: "fn" is a string, "args" an array, "steps" and "depth" digits in strings`)
	}
	limits := p.Limits
	if asked.Steps != nil {
		limits.Steps = *asked.Steps
	}
	if asked.Depth != nil {
		limits.Depth = *asked.Depth
	}
	value := p.entry(asked)(ListFrom(asked.Arguments, ParseTagged), NewMeter(limits))
	return append(value.AppendTagged([]byte(`{"ok":true,"value":`)), '}'), nil
}

func (p Program) entry(asked request) Entry {
	if n := asked.Example; n != nil && *n >= 0 && *n < len(p.Examples) {
		return p.Examples[*n]
	}
	if asked.Function == nil {
		Fail("CLI", "", `the request has no "fn"`)
	}
	entry := p.Functions[*asked.Function]
	if entry == nil {
		Fail("FLANG_UNKNOWN_NAME", "", "there is no function «%s»", *asked.Function)
	}
	return entry
}
