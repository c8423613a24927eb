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
	if t.deeds[0].Act == engine.Returned {
		record.NextState, _ = n.storable(failed.State) // Likewise it is left out.
	}
	judgement := r.judge(failed.Name, failed.Kind, code)
	r.record(record, failed.Kind, judgement)
	switch {
	case judgement.Ruling == engine.Escaped:
		// The node ends. Its next incarnation finds this process restarted, and the others as they were.
		r.treat(failed, engine.Restart)
	case judgement.Ruling != engine.Unsupervised && len(judgement.Kinds) == 0:
		r.treat(failed, judgement.Ruling)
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
	} else if i := slices.IndexFunc(t.deeds, func(deed engine.Deed) bool { return deed.Act == engine.Abort }); i >= 0 {
		return t.deeds[i].Name
	}
	return ""
}

func (r *round) record(f Failure, kind *engine.Kind, judgement engine.Judgement) {
	f.Kind, f.Ruling, f.Supervisor = kind.Name, judgement.Ruling, judgement.Supervisor
	r.changes.Failures = append(r.changes.Failures, f)
	r.written += len(f.State) + len(f.NextState) + len(f.Message)
}

// judge asks the supervisors, and carries out a ruling that is for more than the one that failed.
func (r *round) judge(name string, kind *engine.Kind, code string) engine.Judgement {
	n := r.node
	judgement := n.program.Judge(kind, r.changes.Memory.History, r.view.Now())
	r.changes.Memory.History, r.hasChanged = judgement.History, true
	r.news = append(r.news, func() { n.telemetry.Failed(name, kind, code, judgement) })
	r.alarm("restart storm", name, kind, judgement.Storm && judgement.Ruling == engine.Restart)
	if judgement.Ruling == engine.Escaped {
		r.escaped, r.changes.Memory.History = true, nil
	}
	var own []string
	for _, kind := range judgement.Kinds {
		if p := r.proxies[kind]; n.carries(kind) {
			own = append(own, kind.Name)
		} else {
			p.hasStopped = judgement.Ruling == engine.Stop
			r.proxies[kind] = p
		}
	}
	if len(own) == 0 {
		return judgement
	}
	r.admit(r.view.LockKinds(own))
	for _, p := range r.sorted() {
		if !slices.Contains(own, p.Kind.Name) {
			continue
		} else if p.Name != name {
			r.record(Failure{Process: p.Name, Cause: name, Code: code, State: r.stateOf(p)}, p.Kind, judgement)
		}
		r.treat(p, judgement.Ruling)
	}
	return judgement
}

func (r *round) treat(p *process, ruling string) {
	p.hasDied = true
	r.cancelOrders(p)
	if r.node.program.Treat(&p.Process, ruling); p.Alive {
		p.spelled = r.node.initial[p.Kind]
	}
}

func (r *round) cancelOrders(owner *process) {
	cancel := func(order Wait) {
		engine.Release(r, order.Letter)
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
