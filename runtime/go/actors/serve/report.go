package serve

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"flang/runtime/go/actors/engine"
	"flang/runtime/go/rt"
)

// conclude prints the report on a line of its own. An escalation and a loss are errors.
func conclude(program *engine.Program, report engine.Report, out *lineKeeper) error {
	var unshown error
	states, alive := rt.NewWireRecord(), []*rt.Wire{}
	for _, kind := range program.Kinds {
		if state, isHere := report.States[kind]; isHere {
			unshown = cmp.Or(unshown, addState(states, program, kind, state))
		}
		if report.Alive[kind] {
			alive = append(alive, rt.TextToWire(rt.NewText(kind.Name)))
		}
	}
	// Package json would refuse a state that nests deep.
	line := fmt.Appendf([]byte(out.lineBreak()), `{"outcome":%q,"turns":%d,"states":%s,"alive":%s`,
		report.Outcome, report.Turns, states.AppendPlain(nil), rt.ListToWire(rt.ListOf(alive...)).AppendPlain(nil))
	var lost, escalated error
	if report.Lost != (engine.Lost{}) {
		counts, _ := json.Marshal(report.Lost) // Numbers have an encoding.
		line = fmt.Appendf(line, `,"lost":%s`, counts)
		lost = &rt.Failure{Code: "FLANG_LOST", Message: describe(report.Lost)}
	}
	if report.Outcome == engine.Escalated {
		escalated = &rt.Failure{Code: "FLANG_PROCESS", Message: "a failure passed the top supervisor"}
	}
	_, err := out.Write(append(line, "}\n"...))
	return cmp.Or(err, escalated, lost, unshown)
}

// addState fails on a state that nests too deep to leave the program.
func addState(states *rt.Wire, program *engine.Program, kind *engine.Kind, state engine.Value) (err error) {
	defer rt.Recover(&err)
	rt.WireWith(states, kind.Name, program.Show(state))
	return nil
}

func describe(lost engine.Lost) string {
	var parts []string
	for _, loss := range []struct {
		count      int64
		noun, fate string
	}{
		{lost.Refused, "line", "of input refused"},
		{lost.Dropped, "message", "for a dead or unknown process"},
		{lost.Mail, "message", "left in a mailbox"},
		{lost.Timers, "timer", "never fired"},
		{lost.Orders, "order", "cancelled"},
	} {
		if loss.count == 1 {
			parts = append(parts, fmt.Sprintf("1 %s %s", loss.noun, loss.fate))
		} else if loss.count > 1 {
			parts = append(parts, fmt.Sprintf("%d %ss %s", loss.count, loss.noun, loss.fate))
		}
	}
	return strings.Join(parts, ", ")
}
