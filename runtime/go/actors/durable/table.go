package durable

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"flang/runtime/go/actors/engine"
)

// process is a locked row. Its State is nil until the round gives it one.
type process struct {
	engine.Process
	// spelled is State as the store will hold it, if that is known.
	spelled []byte
	// stored is the row as it was, or nil for one that is new.
	stored *Row
	// first is past the position of the message that it took last.
	first, last int64
	pausedUntil float64
	// hasDied is set if it has stopped or been restarted in this round, which voids its further turns.
	hasDied bool
}

// longestName is what a store's index can hold, in bytes.
const longestName = 1024

func isStorable(name string) bool {
	return name != "" && len(name) <= longestName && !strings.Contains(name, "\x00")
}

func (r *round) lock(names []string) {
	names = slices.DeleteFunc(names, func(name string) bool { return !isStorable(name) })
	if len(names) > 0 && r.err == nil {
		r.admit(r.view.Lock(names))
	}
	for _, name := range names {
		if _, isThere := r.processes[name]; !isThere {
			r.processes[name] = nil
		}
	}
}

// admit passes over the rows of kinds that the program no longer has. They stay in the store.
func (r *round) admit(rows []Row, err error) {
	r.err = cmp.Or(r.err, err)
	for _, row := range rows {
		kind := r.node.program.KindNamed(row.Kind)
		if _, isKnown := r.processes[row.Name]; isKnown {
			continue
		} else if kind == nil {
			r.orphans = append(r.orphans, row.Name)
			continue
		}
		row.State = nil
		r.processes[row.Name] = &process{stored: &row, last: row.Last, pausedUntil: row.PausedUntil, Process: engine.Process{
			Name: row.Name, Kind: kind, Size: row.Size, Reserved: row.Reserved, Streak: uint16(row.Streak),
			Keyed: row.Keyed, Alive: row.Alive,
		}}
	}
}

// Find implements [engine.Table], as do the methods below.
func (r *round) Find(name string) *process {
	if _, isKnown := r.processes[name]; !isKnown {
		r.lock([]string{name})
	}
	p := r.processes[name]
	if p != nil && r.proxies[p.Kind].hasStopped {
		p.Alive = false
	}
	return p
}

func (r *round) Refuses(name string) string {
	switch {
	case !isStorable(name):
		return "FLANG_BAD_NAME"
	case r.view.Population()+r.born >= r.node.options.MaxProcesses:
		return "FLANG_PROCESS_LIMIT"
	case r.Find(name) == nil && slices.Contains(r.orphans, name):
		return "FLANG_NAME_TAKEN"
	}
	return ""
}

func (r *round) Create(name string, kind *engine.Kind, keyed bool) *process {
	r.born++
	r.processes[name] = &process{
		Process: engine.Process{Name: name, Kind: kind, Keyed: keyed, State: kind.Initial, Alive: true}, spelled: r.node.initial[kind],
	}
	return r.processes[name]
}

func (r *round) Post(p *process, message engine.Value) {
	if r.proxies[p.Kind].hasStopped {
		r.Drop(p.Name, p, message)
		return
	}
	p.last++
	r.place(p, p.last, message)
}

func (r *round) PutFirst(p *process, message engine.Value) {
	p.first--
	r.place(p, p.first, message)
}

func (r *round) place(p *process, position int64, message engine.Value) {
	body := r.node.spell(message)
	p.Size, r.written = p.Size+1, r.written+len(body)
	r.changes.Posted = append(r.changes.Posted, Mail{p.Name, position, body, r.view.Now()})
}

func (r *round) Drop(to string, addressee *process, message engine.Value) {
	var kind *engine.Kind
	if addressee != nil {
		kind = addressee.Kind
	}
	r.changes.Dropped = append(r.changes.Dropped, Dropped{To: to, Reason: "nobody is there to take it", Body: r.node.spell(message)})
	r.news = append(r.news, func() { r.node.telemetry.Dropped(kind) })
}

func (r *round) Schedule(actor *process, pending engine.Pending, effect *engine.Effect) {
	wait := Wait{Pending: pending, Body: r.node.spell(effect.Value), Due: r.view.Now()}
	if addressee := r.Find(pending.To); addressee != nil {
		wait.Takers = []string{addressee.Kind.Name}
	} else if isStorable(pending.To) {
		wait.Takers = r.node.takers[pending.Type]
	} else if strings.Contains(pending.To, "\x00") {
		wait.To = ""
	}
	if effect.Act == engine.Request {
		wait.Owner, wait.OwnerKind = actor.Name, actor.Kind.Name
	} else {
		wait.Due += engine.Milliseconds(effect.Delay).Seconds() * 1000
	}
	r.changes.Waits, r.written = append(r.changes.Waits, wait), r.written+len(wait.Body)
}

// setAside keeps a row that cannot be used where a person can find it, so it is never tried again.
func (r *round) setAside(row Dropped, fault error) {
	row.Reason = fault.Error()
	r.changes.Dropped = append(r.changes.Dropped, row)
	r.news = append(r.news, func() {
		r.node.telemetry.Dropped(nil)
		r.node.telemetry.Log.Error("set aside", "to", row.To, "reason", row.Reason)
	})
}

func (r *round) forget(p *process) {
	r.born--
	r.processes[p.Name] = nil
	r.changes.Forgotten = append(r.changes.Forgotten, p.Name)
}

// stateOf gives the state that the round has given a process, or nil. One from the middle of a job has not
// been checked; if it fails now, the round is made again with that job cut short.
func (r *round) stateOf(p *process) []byte {
	if p.State != nil && p.spelled == nil {
		var err error
		if p.spelled, err = r.node.storableState(p.Kind, p.State); err != nil {
			r.node.wary = p.Name
			r.err = cmp.Or(r.err, fmt.Errorf("the round is made again, for a state of «%s» that a store cannot hold: %v", p.Name, err))
		}
	}
	return p.spelled
}

func (r *round) conclude() (Changes, error) {
	c := &r.changes
	for _, p := range r.sorted() {
		row := Row{p.Name, p.Kind.Name, r.stateOf(p), p.Alive, p.Keyed, p.Size, p.Reserved, p.last, int32(p.Streak), p.pausedUntil}
		if !r.node.carries(p.Kind) { // A stopped proxy is dead only to this node.
			row.Alive = p.stored == nil || p.stored.Alive
		}
		if p.stored == nil {
			c.Born = append(c.Born, row)
		} else if !reflect.DeepEqual(row, *p.stored) {
			c.Changed = append(c.Changed, row)
		}
		if depth := float64(p.Size); p.Kind.Capacity > 0 && (depth >= p.Kind.AlarmOn || depth <= p.Kind.AlarmOff) {
			r.alarm("deep mailbox", p.Name, p.Kind, depth >= p.Kind.AlarmOn && r.node.carries(p.Kind))
		}
	}
	r.hasChanged = r.hasChanged || len(c.Taken)+len(c.Posted)+len(c.Ended)+len(r.settled) > 0
	return *c, r.err
}
