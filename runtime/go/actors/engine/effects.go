package engine

import "strings"

// Process is what every node knows of one. Name, Kind and Keyed never change.
type Process struct {
	Name  string
	Kind  *Kind
	State Value
	// Size counts its mail, and Reserved the slots that timers and orders hold.
	Size, Reserved int32
	// Streak counts its failures in a row.
	Streak       uint16
	Keyed, Alive bool
}

// Own implements [Member] for a type that embeds a Process.
func (p *Process) Own() *Process { return p }

// IsFull tells whether so many more messages would pass its capacity.
func (p *Process) IsFull(more int) bool {
	return p.Kind.Capacity > 0 && int(p.Size+p.Reserved)+more > p.Kind.Capacity
}

// Member is a node's own record of a process. Its zero value is no process.
type Member interface {
	comparable
	Own() *Process
}

// Pending is a message that is yet to come: a timer's, or the answer to an order.
type Pending struct {
	To, Type  string
	HoldsSlot bool
}

// Table is a node's processes, as one atomic step sees them.
type Table[P Member] interface {
	Find(name string) P
	// Refuses gives the code of the failure if no process of that name can be made, or "".
	Refuses(name string) string
	Create(name string, kind *Kind, keyed bool) P
	Post(addressee P, message Value)
	PutFirst(addressee P, message Value)
	Drop(to string, addressee P, message Value)
	// Schedule sets a timer or starts an order.
	Schedule(actor P, pending Pending, effect *Effect)
}

type applier[P Member] struct {
	Table[P]
	actor P
	none  P
	code  string
}

// Apply carries out all of a turn's effects, even after a stop or a failure, as self/scheduler/effects.flang
// does in a world. The message has left the mailbox. It gives the code of the turn's failure, or "".
func Apply[P Member](table Table[P], actor P, message Value, effects []Effect) (code string) {
	a := applier[P]{Table: table, actor: actor}
	for i := range effects {
		switch effect := &effects[i]; effect.Act {
		case Returned:
			actor.Own().State = effect.Value
		case Failed:
			a.fail(effect.Name)
		case Send:
			addressee := a.Find(effect.Name)
			a.send(addressee, addressee != a.none && addressee.Own().Alive, effect)
		case After, Request:
			a.schedule(effect)
		case Quit:
			actor.Own().Alive = false
		case Abort:
			a.code = ""
			a.fail("FLANG_STOPPED")
		case Postpone:
			a.Post(actor, message)
		case Continue:
			a.PutFirst(actor, message)
		case Spawn:
			a.spawn(effect, false)
		case Deliver:
			a.deliver(effect)
		default:
			panic("a turn wrote the unknown act " + effect.Act)
		}
	}
	return a.code
}

func (a *applier[P]) fail(code string) {
	if a.actor.Own().Alive = false; a.code == "" {
		a.code = code
	}
}

// admits fails the actor if the addressee cannot take the effect's message.
func (a *applier[P]) admits(addressee *Process, effect *Effect) bool {
	switch {
	case effect.Type != addressee.Kind.MessageType:
		a.fail("FLANG_PROCESS_ACCEPTS")
	case addressee.IsFull(1):
		a.fail("FLANG_MAILBOX_FULL")
	default:
		return true
	}
	return false
}

func (a *applier[P]) send(addressee P, listens bool, effect *Effect) {
	if !listens {
		a.Drop(effect.Name, addressee, effect.Value)
	} else if a.admits(addressee.Own(), effect) {
		a.Post(addressee, effect.Value)
	}
}

// schedule takes a bounded mailbox's slot now, even if its process is dead.
func (a *applier[P]) schedule(effect *Effect) {
	pending := Pending{To: effect.Name, Type: effect.Type}
	if addressee := a.Find(effect.Name); addressee != a.none {
		if !a.admits(addressee.Own(), effect) {
			return
		}
		if pending.HoldsSlot = addressee.Own().Kind.Capacity > 0; pending.HoldsSlot {
			addressee.Own().Reserved++
		}
	}
	a.Schedule(a.actor, pending, effect)
}

func (a *applier[P]) spawn(effect *Effect, keyed bool) {
	switch pattern := a.Find(effect.Kind); {
	case pattern == a.none:
		a.fail("FLANG_UNKNOWN_PROCESS")
	case effect.Name == "" || strings.Contains(effect.Name, "\x00"):
		a.fail("FLANG_BAD_NAME")
	case a.Refuses(effect.Name) != "":
		a.fail(a.Refuses(effect.Name))
	case a.Find(effect.Name) != a.none:
		a.fail("FLANG_NAME_TAKEN")
	default:
		a.Post(a.Create(effect.Name, pattern.Own().Kind, keyed), effect.Value)
	}
}

// deliver lets a keyed actor that has just stopped take mail, which passes to its successor.
func (a *applier[P]) deliver(effect *Effect) {
	switch addressee := a.Find(effect.Name); {
	case addressee == a.none:
		a.spawn(effect, true)
	case addressee.Own().Kind.Name != effect.Kind:
		a.fail("FLANG_NAME_TAKEN")
	default:
		isLeaving := addressee == a.actor && addressee.Own().Keyed && a.code == ""
		a.send(addressee, addressee.Own().Alive || isLeaving, effect)
	}
}

// Release frees the slot that a pending message holds, and gives its addressee.
func Release[P Member](table Table[P], pending Pending) (addressee P) {
	var none P
	if addressee = table.Find(pending.To); addressee != none && pending.HoldsSlot && addressee.Own().Reserved > 0 {
		addressee.Own().Reserved--
	}
	return addressee
}

// Arrive posts a pending message, if its addressee is there to take it.
func Arrive[P Member](table Table[P], pending Pending, message Value) {
	var none P
	if p := Release(table, pending); p != none && p.Own().Alive && p.Own().Kind.MessageType == pending.Type {
		table.Post(p, message)
	} else {
		table.Drop(pending.To, p, message)
	}
}

// RestartOrStop carries out a [Recovery] for one process.
func (p *Program) RestartOrStop(one *Process, restarts bool) {
	if one.Alive = restarts; restarts {
		one.State = one.Kind.Initial
		p.Telemetry.restarts.WithLabelValues(one.Kind.Name).Inc()
	}
}
