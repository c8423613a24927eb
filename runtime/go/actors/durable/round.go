package durable

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"flang/runtime/go/actors/engine"
)

// round is one transaction: the turns, timers, answers and inputs of an agenda.
type round struct {
	node   *Node
	agenda Agenda
	// turns go with the agenda's ready processes.
	turns [][]turn
	// isCrowded is set if the agenda may have left out ready processes.
	isCrowded bool

	view View
	// processes has nil for a name that is free. After err, nothing of the round is kept.
	processes map[string]*process
	orphans   []string
	err       error
	born      int
	// written counts the bytes of its new mail and waits.
	written int
	changes Changes
	proxies map[*engine.Kind]proxy
	escaped bool
	// hasChanged is set if it wrote anything.
	hasChanged bool
	// settled has the inputs that it accepts or refuses, and news is what to tell once it is committed.
	settled map[*input]error
	news    []func()
}

func (n *Node) commit(ctx context.Context, r *round) error {
	if !r.hasWork() {
		return nil
	}
	if err := n.checkLease(); err != nil {
		return err
	}
	err := n.store.Commit(ctx, n.lease, r.agenda.Round, func(view View) (Changes, error) {
		r.view, n.unsure = view, r
		r.decide()
		return r.conclude()
	})
	if err == nil {
		r.publish()
	}
	return err
}

func (r *round) hasWork() bool {
	n := r.node
	isDue := func(wait Wait) bool {
		o := n.orders[wait.ID]
		return o == nil || o.fault != nil || o.response.Load() != nil
	}
	isUnjudged := func(kind *engine.Kind) bool {
		return !n.carries(kind) && !r.proxies[kind].hasStopped && r.proxies[kind].judged != n.sound.Load()
	}
	return !n.escaped && (len(r.turns)+len(n.waiting) > 0 ||
		slices.ContainsFunc(r.agenda.Waits, isDue) || slices.ContainsFunc(n.program.Kinds, isUnjudged))
}

// publish tells the world what has been committed.
func (r *round) publish() {
	n := r.node
	n.unsure, n.proxies, n.escaped = nil, r.proxies, r.escaped
	for _, tell := range r.news {
		tell()
	}
	n.waiting = slices.DeleteFunc(n.waiting, func(in *input) bool {
		refusal, isSettled := r.settled[in]
		if isSettled {
			in.done(refusal)
		}
		return isSettled
	})
}

// decide takes control signals ahead of data.
func (r *round) decide() {
	r.lock(r.names())
	r.superviseProxies()
	for _, wait := range r.agenda.Waits {
		r.endWait(wait)
	}
	r.takeInputs()
	most := r.written + MostBytes
	for i, row := range r.agenda.Ready {
		actor := r.Find(row.Name)
		for _, t := range r.turns[i] {
			// An earlier turn of the round may have restarted or stopped the process.
			if actor == nil || r.escaped || !r.node.mayRun(actor) || r.written >= most {
				break
			} else if full := r.pushedBackBy(t.effects); full != nil {
				r.holdBack(actor, row, t, full)
				break
			}
			r.keep(actor, t)
		}
	}
}

// names are those that the round will most likely need, so that one statement locks them all.
func (r *round) names() []string {
	names := map[string]bool{}
	for i, row := range r.agenda.Ready {
		names[row.Name] = true
		for _, t := range r.turns[i] {
			for _, effect := range t.effects {
				if effect.Type != "" {
					names[effect.Name], names[effect.Kind] = true, true
				}
			}
		}
	}
	for _, wait := range r.agenda.Waits {
		names[wait.To] = true
	}
	for _, in := range r.node.waiting {
		names[in.to] = true
	}
	return slices.Sorted(maps.Keys(names))
}

func (r *round) endWait(wait Wait) {
	n, o := r.node, r.node.orders[wait.ID]
	var message engine.Value
	var fault error
	switch addressee := r.Find(wait.To); {
	case slices.Contains(r.changes.Ended, wait.ID):
		return
	case o != nil && o.fault != nil:
		fault = o.fault
	case o != nil && (o.response.Load() == nil || r.written >= MostBytes):
		return
	case o != nil:
		message, wait.Type = n.program.Answer(o.data, o.response.Load()), n.program.AnswerType
	case addressee == nil:
		fault = engine.NoAddressee(wait.To)
	default:
		// The name of a type may change with the program, so the message itself is judged.
		message, fault = n.read(addressee.Kind, wait.Body)
		wait.Type = addressee.Kind.MessageType
	}
	r.changes.Ended = append(r.changes.Ended, wait.ID)
	if fault != nil {
		engine.Release(r, wait.Pending)
		r.setAside(Dropped{To: wait.To, Body: wait.Body, IsOrder: o != nil}, fault)
	} else {
		engine.Arrive(r, wait.Pending, message)
	}
}

// takeInputs stops at a full mailbox or a full round, which keeps them in order.
func (r *round) takeInputs() {
	most := r.written + MostBytes
	for _, in := range r.node.waiting {
		p := r.Find(in.to)
		if p == nil || !p.Alive {
			r.settled[in] = engine.NoAddressee(in.to)
			continue
		}
		message, err := r.node.program.Admit(p.Kind, in.data)
		if err == nil && in.data.NestsDeeperThan(deepestValue) {
			err = refusal("a store holds no message that nests deeper than %d", deepestValue)
		}
		if err == nil && (p.IsFull(1) || r.written >= most) {
			return
		}
		if r.settled[in] = err; err == nil {
			r.Post(p, message)
		}
	}
}

// pushedBackBy gives a process of another node whose mailbox has no room yet for a turn's messages, or nil.
func (r *round) pushedBackBy(effects []engine.Effect) *process {
	var addressees []*process
	needs := map[*process]int{}
	for _, effect := range effects {
		if effect.Type == "" || effect.Act == engine.Spawn {
			continue
		}
		if p := r.Find(effect.Name); p != nil && p.Alive && !r.node.carries(p.Kind) {
			needs[p]++
			addressees = append(addressees, p)
		}
	}
	for _, p := range addressees {
		if p.IsFull(needs[p]) && needs[p]+int(p.Reserved) <= p.Kind.Capacity {
			return p
		}
	}
	return nil
}

// longestHold bounds, in milliseconds, the pause of a sender that waits for a node that is down.
const longestHold = 60_000

// holdBack leaves a turn for later. While the full mailbox's node is down, each try waits as long as the
// message already has, so that many senders do not fill every round. The node's return ends the pauses.
func (r *round) holdBack(actor *process, row Row, t turn, full *process) {
	if now := r.view.Now(); !r.view.Holds(r.node.options.Homes[full.Kind]) {
		actor.pausedUntil = now + min(now-t.mail.Sent, longestHold)
	} else if r.isCrowded && actor.State == nil {
		// A row that is given a state counts as served, and makes way for those left out.
		actor.State, actor.spelled = t.state, row.State
	}
}

func (r *round) keep(actor *process, t turn) {
	n, kind, waited := r.node, actor.Kind, engine.Milliseconds(r.view.Now()-t.mail.Sent)
	actor.Size, actor.first = actor.Size-1, t.mail.Position+1
	r.changes.Taken = append(r.changes.Taken, t.mail)
	if t.fault != nil {
		r.setAside(Dropped{To: actor.Name, Body: t.mail.Body}, t.fault)
		return
	}
	code := engine.Apply(r, actor, t.message, t.effects)
	if t.hasState() {
		actor.spelled, r.written = t.spelled, r.written+len(t.spelled)
	}
	r.news = append(r.news, func() {
		n.tally[kind.Index].Add(1)
		if t.unstorable == nil {
			n.program.Kept(actor.Name, kind, t.state, t.message, t.effects)
		} else { // A replay would find no failure in this turn.
			n.telemetry.Log.Error("turn refused", "process", actor.Name, "reason", t.unstorable.Error())
		}
		if n.telemetry.Samples {
			n.telemetry.SampleTurn(kind, t.message, waited, t.took)
		}
	})
	if !actor.Alive {
		actor.hasDied = true
		r.cancelOrders(actor)
	}
	switch {
	case code != "":
		r.supervise(actor, t, code)
		return
	case !actor.Alive && actor.Keyed && actor.Size > 0:
		actor.Alive, actor.State, actor.spelled = true, kind.Initial, n.initial[kind]
	case !actor.Alive && actor.Keyed:
		r.forget(actor)
	}
	actor.Streak = 0
	r.alarm("restart storm", actor.Name, kind, false)
}

type alarm struct{ what, name string }

func (r *round) alarm(what, name string, kind *engine.Kind, on bool) {
	r.news = append(r.news, func() {
		if key := (alarm{what, name}); r.node.alarms[key] != on {
			if r.node.alarms[key] = on; !on {
				delete(r.node.alarms, key)
			}
			r.node.telemetry.Alarm(what, name, kind, on)
		}
	})
}

func (r *round) sorted() []*process {
	found := slices.DeleteFunc(slices.Collect(maps.Values(r.processes)), func(p *process) bool { return p == nil })
	slices.SortFunc(found, func(a, b *process) int { return cmp.Compare(a.Name, b.Name) })
	return found
}
