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
	reply, err := p.answer(line)
	var failure *Failure
	if errors.As(err, &failure) {
		reply = appendString(nil, `{"ok":false,"code":`, failure.Code)
		return append(appendString(reply, `,"message":`, failure.Message), '}')
	}
	return reply
}

func (p Program) answer(line []byte) (reply []byte, err error) {
	defer Recover(&err)
	decoded, err := DecodeJSON(line)
	if errors.Is(err, ErrNotUnicode) {
		Fail("CLI", "", "the request is not Unicode text")
	} else if err != nil {
		Fail("CLI", "", "the request is not JSON: %v", err)
	}
	request, _ := member[map[string]any](decoded)
	if _, isRun := request["run"]; isRun {
		return p.run(line)
	}
	arguments, _ := member[[]any](request["args"])
	limits := Limits{Steps: limit(request["steps"], p.Limits.Steps), Depth: limit(request["depth"], p.Limits.Depth)}
	value := p.entry(request)(ListFrom(arguments, ParseTagged), NewMeter(limits))
	return append(value.AppendTagged([]byte(`{"ok":true,"value":`)), '}'), nil
}

func misshapen() *Failure {
	return &Failure{"CLI", `a request is an object: "fn" is a string, "args" an array, "steps" and "depth" digits in strings`}
}

// member reads a part of a request, which may be left out.
func member[T any](value any) (typed T, isGiven bool) {
	if typed, isGiven = value.(T); !isGiven && value != nil {
		panic(misshapen())
	}
	return typed, isGiven
}

func limit[N int | int64](value any, otherwise N) N {
	digits, isGiven := member[string](value)
	if isGiven && json.Unmarshal([]byte(digits), &otherwise) != nil {
		panic(misshapen())
	}
	return otherwise
}

func (p Program) entry(request map[string]any) Entry {
	if n, isGiven := member[float64](request["example"]); isGiven && InRange(n, 0, float64(len(p.Examples)-1)) {
		return p.Examples[int(n)]
	}
	name, isGiven := member[string](request["fn"])
	if !isGiven {
		Fail("CLI", "", `the request has no "fn"`)
	}
	entry := p.Functions[name]
	if entry == nil {
		Fail("FLANG_UNKNOWN_NAME", "", "there is no function «%s»", name)
	}
	return entry
}
