package durable

import (
	"slices"
	"time"

	"flang/runtime/go/actors/engine"
)

// supervise deals with a failed turn, and records all that the failure would otherwise erase.
func (r *round) supervise(failed *process, t turn, code string) {
	n := r.node
	record := Failure{Process: failed.Name, Cause: failed.Name, Code: code, Reason: t.reason(), Message: t.mail.Body}
	record.State, _ = n.storable(t.state) // If a store cannot hold it, the committed one is recorded.
	if t.effects[0].Act == engine.Returned {
		record.NextState, _ = n.storable(failed.State) // Likewise it is left out.
	}
	recovery := r.judge(failed.Name, failed.Kind, code)
	r.record(record, failed.Kind, recovery)
	if recovery.AffectsFailed {
		r.restartOrStop(failed, recovery.Restarts)
	}
	if failed.Alive {
		pause := n.program.Pause(&failed.Process, r.node.chance())
		failed.pausedUntil = r.view.Now() + float64(pause)/float64(time.Millisecond)
	}
}

// reason is what the code of a failed turn leaves unsaid.
func (t turn) reason() string {
	if t.unstorable != nil {
		return t.unstorable.Error()
	} else if i := slices.IndexFunc(t.effects, func(effect engine.Effect) bool { return effect.Act == engine.Abort }); i >= 0 {
		return t.effects[i].Name
	}
	return ""
}

func (r *round) record(f Failure, kind *engine.Kind, recovery engine.Recovery) {
	f.Kind, f.Ruling, f.Supervisor = kind.Name, recovery.Ruling, recovery.Supervisor
	r.changes.Failures = append(r.changes.Failures, f)
	r.written += len(f.State) + len(f.NextState) + len(f.Message)
}

// judge asks the supervisors, and carries out the recovery of whole kinds.
func (r *round) judge(name string, kind *engine.Kind, code string) engine.Recovery {
	n := r.node
	recovery := n.program.Recover(kind, r.changes.Memory.History, r.view.Now(), true)
	r.changes.Memory.History, r.hasChanged = recovery.History, true
	r.news = append(r.news, func() { n.telemetry.Failed(name, kind, code, recovery) })
	r.alarm("restart storm", name, kind, recovery.RaisesAlarm)
	r.escaped = r.escaped || recovery.EndsNode
	var own []string
	for _, kind := range recovery.AffectedKinds {
		if p := r.proxies[kind]; n.carries(kind) {
			own = append(own, kind.Name)
		} else {
			p.hasStopped = !recovery.Restarts
			r.proxies[kind] = p
		}
	}
	if len(own) == 0 {
		return recovery
	}
	r.admit(r.view.LockKinds(own))
	for _, p := range r.sorted() {
		if !slices.Contains(own, p.Kind.Name) {
			continue
		} else if p.Name != name {
			r.record(Failure{Process: p.Name, Cause: name, Code: code, State: r.stateOf(p)}, p.Kind, recovery)
		}
		r.restartOrStop(p, recovery.Restarts)
	}
	return recovery
}

func (r *round) restartOrStop(p *process, restarts bool) {
	p.hasDied = true
	r.cancelOrders(p)
	if r.node.program.RestartOrStop(&p.Process, restarts); p.Alive {
		p.spelled = r.node.initial[p.Kind]
	}
}

func (r *round) cancelOrders(owner *process) {
	cancel := func(order Wait) {
		engine.Release(r, order.Pending)
		reason := "«" + owner.Name + "» stopped or was restarted before its order was answered"
		r.changes.Dropped = append(r.changes.Dropped, Dropped{To: order.To, Reason: reason, Body: order.Body, IsOrder: true})
		r.news = append(r.news, func() { r.node.telemetry.Cancelled(owner.Kind) })
	}
	for _, wait := range r.agenda.Waits {
		if wait.Owner == owner.Name && !slices.Contains(r.changes.Ended, wait.ID) {
			r.changes.Ended = append(r.changes.Ended, wait.ID)
			cancel(wait)
		}
	}
	r.changes.Waits = slices.DeleteFunc(r.changes.Waits, func(wait Wait) bool {
		if wait.Owner == owner.Name {
			cancel(wait)
		}
		return wait.Owner == owner.Name
	})
}
