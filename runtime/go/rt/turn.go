package rt

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
)

// TurnMeter allows one turn of a process exactly so many steps.
func TurnMeter(steps float64) *Meter {
	return &Meter{left: int64(min(steps, largestExact)), limits: Limits{Steps: 1_000_000, Depth: 10_000}}
}

// IsSpent tells whether an evaluation has asked for more steps than it had.
func IsSpent(m *Meter) bool { return m.left < 0 }

// Caught gives the code of the failure that a handler ended with. No supervisor may hide any other
// panic, so that goes on.
func Caught(cause any) Text {
	if failure := FailureOf(cause); failure != nil && failure.Code != "FLANG_UNSOUND" {
		return ASCII(failure.Code)
	}
	panic(cause)
}

// ToTagged spells a value in the tagged JSON of the runner protocol.
func ToTagged(w *Wire) Text { return NewText(string(w.AppendTagged(nil))) }

// CallService calls a service of the scheduler, which limits each turn itself.
func (p Program) CallService(name string, arguments ...*Wire) (result *Wire, err error) {
	defer Recover(&err)
	service := p.Services[name]
	if service == nil {
		Fail("FLANG_PROCESS", "", "the program has no processes")
	}
	return service(ListOf(arguments...), NewMeter(Limits{Steps: math.MaxInt64, Depth: MaxDepth})), nil
}

// Settings is the list of keys and values that the scheduler takes as a request for a run.
func Settings(settings map[string]string) *Wire {
	return ListToWire(ListFrom(slices.Sorted(maps.Keys(settings)), func(key string) *Wire {
		setting := WireWith(NewWireRecord(), "key", TextToWire(NewText(key)))
		return WireWith(setting, "value", TextToWire(NewText(settings[key])))
	}))
}

// run answers a request for a run with a whole reply.
func (p Program) run(line []byte) ([]byte, error) {
	var settings map[string]string
	if json.Unmarshal(line, &settings) != nil {
		return nil, &Failure{"CLI", "every value in a request for a run is a string"}
	}
	if p.Run != nil {
		return p.Run(settings)
	}
	reply, err := p.CallService("run", Settings(settings))
	if err != nil {
		return nil, err
	}
	return []byte(reply.text), nil
}
