package engine

import (
	"math"
	"time"

	"flang/runtime/go/rt"
)

// The rulings of a [Judgement].
const (
	Unsupervised = "unsupervised"
	Escaped      = "escaped"
	Restart      = "restart"
	Stop         = "stop"
)

// History has, for each supervisor, the times of its latest failures.
type History = [][]float64

// Judgement is what the supervisors decide about one failure.
type Judgement struct {
	History            History
	Ruling, Supervisor string
	// If Kinds is empty the ruling is for the failed process, and otherwise for all of these kinds.
	Kinds []*Kind
	// Storm is set if one more failure would pass the supervisor's threshold.
	Storm bool
}

// Judge takes a history of other supervisors as none. Times are in milliseconds, from any origin.
func (p *Program) Judge(kind *Kind, history History, now float64) Judgement {
	if len(history) != p.supervisors {
		history = make(History, p.supervisors)
	}
	times := rt.ListFrom(history, func(times []float64) *rt.Wire {
		return rt.ListToWire(rt.ListFrom(times, rt.NumberToWire))
	})
	verdict := p.decide("judge", kind.position, rt.ListToWire(times), rt.NumberToWire(now))
	judgement := Judgement{
		Ruling: verdict.TextField("ruling"), Supervisor: verdict.TextField("supervisor"),
		Kinds: p.kindsAt(verdict.ListField("kinds")), Storm: rt.BooleanFromWire(verdict.Field("is-storm"), "is-storm"),
	}
	for _, times := range verdict.ListField("history") {
		number := func(w *rt.Wire) float64 { return rt.NumberFromWire(w, "a time") }
		judgement.History = append(judgement.History, rt.SliceFrom(rt.ListFromWire(times, "history"), number))
	}
	return judgement
}

// Pause counts one more failure in a row, and gives the back-off before the process goes on. The chance
// is from 0 to 1.
func (p *Program) Pause(failed *Process, chance float64) time.Duration {
	failed.Streak = min(failed.Streak, math.MaxUint16-1) + 1
	pause := p.decide("back-off", rt.NumberToWire(float64(failed.Streak)), rt.NumberToWire(chance))
	return Milliseconds(rt.NumberFromWire(pause, "a pause"))
}

// Lease gives how often a node renews a lease of that term, and how long it goes on without.
func (p *Program) Lease(term time.Duration) (renewal, fence time.Duration) {
	lease := p.decide("lease", rt.NumberToWire(float64(term.Milliseconds())))
	return Milliseconds(lease.NumberField("renewal")), Milliseconds(lease.NumberField("fence"))
}

// Milliseconds takes what is no number, or is negative, as none, and cuts what is over a century.
func Milliseconds(count float64) time.Duration {
	const century = 100 * 365 * 24 * 3600e3
	if !(count > 0) {
		return 0
	}
	return time.Duration(min(count, century) * float64(time.Millisecond))
}

func (p *Program) decide(policy string, arguments ...*rt.Wire) *rt.Wire {
	result, err := p.recompute(policy, arguments)
	if err != nil {
		panic(err)
	}
	if p.Journal != nil {
		p.Journal.write(decisionRecord(policy, arguments, result))
	}
	p.Telemetry.sampleDecision(policy, arguments, result)
	return result
}

func (p *Program) recompute(policy string, arguments []*rt.Wire) (*rt.Wire, error) {
	if policy == "judge" {
		arguments = append([]*rt.Wire{p.engine}, arguments...)
	}
	return p.code.CallService("work "+policy, arguments...)
}
