package engine

import (
	"math"
	"time"

	"flang/runtime/go/rt"
)

// History has, for each supervisor, the times of its latest failures.
type History = [][]float64

// Recovery is what a node is to do about one failure. self/scheduler/supervision-policy.flang decides it.
type Recovery struct {
	// History is to be given back at the next failure.
	History History
	// The failed process if AffectsFailed, and every process of the AffectedKinds, restarts or else stops.
	AffectsFailed, Restarts bool
	AffectedKinds           []*Kind
	EndsNode, RaisesAlarm   bool
	// Ruling and Supervisor are words for a log.
	Ruling, Supervisor string
}

// Recover takes a history of other supervisors as none. Times are in milliseconds, from any origin. The
// processes of a durable node outlive it.
func (p *Program) Recover(kind *Kind, history History, now float64, isDurable bool) Recovery {
	if len(history) != p.supervisors {
		history = make(History, p.supervisors)
	}
	times := rt.ListFrom(history, func(times []float64) *rt.Wire {
		return rt.ListToWire(rt.ListFrom(times, rt.NumberToWire))
	})
	arguments := []*rt.Wire{kind.position, rt.ListToWire(times), rt.NumberToWire(now)}
	plan, err := p.plan(isDurable, arguments)
	if err != nil {
		panic(err)
	}
	judgement := plan.Field("judgement")
	p.record(judge, arguments, judgement)
	flag := func(name string) bool { return rt.BooleanFromWire(plan.Field(name), name) }
	recovery := Recovery{
		AffectsFailed: flag("affects-failed"), Restarts: flag("restarts"),
		AffectedKinds: p.kindsAt(plan.ListField("affected-kinds")),
		EndsNode:      flag("ends-node"), RaisesAlarm: flag("raises-alarm"),
		Ruling: judgement.TextField("ruling"), Supervisor: judgement.TextField("supervisor"),
	}
	for _, times := range plan.ListField("history") {
		number := func(w *rt.Wire) float64 { return rt.NumberFromWire(w, "a time") }
		recovery.History = append(recovery.History, rt.SliceFrom(rt.ListFromWire(times, "history"), number))
	}
	return recovery
}

func (p *Program) plan(isDurable bool, arguments []*rt.Wire) (*rt.Wire, error) {
	return p.code.CallService("work recover", append([]*rt.Wire{p.system, rt.BooleanToWire(isDurable)}, arguments...)...)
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

// judge is the name that journals and samples give to the supervision policy.
const judge = "judge"

func (p *Program) decide(policy string, arguments ...*rt.Wire) *rt.Wire {
	result := p.must("work "+policy, arguments...)
	p.record(policy, arguments, result)
	return result
}

func (p *Program) record(policy string, arguments []*rt.Wire, result *rt.Wire) {
	if p.Journal != nil {
		p.Journal.write(decisionRecord(policy, arguments, result))
	}
	p.Telemetry.sampleDecision(policy, arguments, result)
}

// recompute gives the result that a decision's record should have.
func (p *Program) recompute(policy string, arguments []*rt.Wire) (*rt.Wire, error) {
	if policy != judge {
		return p.code.CallService("work "+policy, arguments...)
	}
	plan, err := p.plan(false, arguments) // The judgement is the same on every node.
	if err != nil {
		return nil, err
	}
	return plan.Field("judgement"), nil
}
