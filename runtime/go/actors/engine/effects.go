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

// Letter is a message that is yet to come: a timer's, or the answer to an order.
type Letter struct {
	To, Type  string
	HoldsSlot bool
}

// Table is a node's processes, as one atomic step sees them.
type Table[P Member] interface {
	Find(name string) P
	// Refuses gives the code of the failure if no process of that name can be born, or "".
	Refuses(name string) string
	Bear(name string, kind *Kind, keyed bool) P
	Post(addressee P, message Value)
	PutFirst(addressee P, message Value)
	Drop(to string, addressee P, message Value)
	// Promise sets a timer or starts an order.
	Promise(actor P, letter Letter, deed *Deed)
}

type acting[P Member] struct {
	Table[P]
	actor P
	none  P
	code  string
}

// Apply carries out all of a turn's deeds, even after a stop or a failure, as self/scheduler/effects.flang
// does in a world. The message has left the mailbox. It gives the code of the turn's failure, or "".
func Apply[P Member](table Table[P], actor P, message Value, deeds []Deed) (code string) {
	a := acting[P]{Table: table, actor: actor}
	for i := range deeds {
		switch deed := &deeds[i]; deed.Act {
		case Returned:
			actor.Own().State = deed.Value
		case Failed:
			a.fail(deed.Name)
		case Send:
			addressee := a.Find(deed.Name)
			a.send(addressee, addressee != a.none && addressee.Own().Alive, deed)
		case After, Request:
			a.promise(deed)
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
			a.spawn(deed, false)
		case Deliver:
			a.deliver(deed)
		}
	}
	return a.code
}

func (a *acting[P]) fail(code string) {
	if a.actor.Own().Alive = false; a.code == "" {
		a.code = code
	}
}

// admits fails the actor if the addressee cannot take the deed's message.
func (a *acting[P]) admits(addressee *Process, deed *Deed) bool {
	switch {
	case deed.Type != addressee.Kind.MessageType:
		a.fail("FLANG_PROCESS_ACCEPTS")
	case addressee.IsFull(1):
		a.fail("FLANG_MAILBOX_FULL")
	default:
		return true
	}
	return false
}

func (a *acting[P]) send(addressee P, listens bool, deed *Deed) {
	if !listens {
		a.Drop(deed.Name, addressee, deed.Value)
	} else if a.admits(addressee.Own(), deed) {
		a.Post(addressee, deed.Value)
	}
}

// promise takes a bounded mailbox's slot now, even if its process is dead.
func (a *acting[P]) promise(deed *Deed) {
	letter := Letter{To: deed.Name, Type: deed.Type}
	if addressee := a.Find(deed.Name); addressee != a.none {
		if !a.admits(addressee.Own(), deed) {
			return
		}
		if letter.HoldsSlot = addressee.Own().Kind.Capacity > 0; letter.HoldsSlot {
			addressee.Own().Reserved++
		}
	}
	a.Promise(a.actor, letter, deed)
}

func (a *acting[P]) spawn(deed *Deed, keyed bool) {
	switch pattern := a.Find(deed.Kind); {
	case pattern == a.none:
		a.fail("FLANG_UNKNOWN_PROCESS")
	case deed.Name == "" || strings.Contains(deed.Name, "\x00"):
		a.fail("FLANG_BAD_NAME")
	case a.Refuses(deed.Name) != "":
		a.fail(a.Refuses(deed.Name))
	case a.Find(deed.Name) != a.none:
		a.fail("FLANG_NAME_TAKEN")
	default:
		a.Post(a.Bear(deed.Name, pattern.Own().Kind, keyed), deed.Value)
	}
}

// deliver lets a keyed actor that has just stopped take mail, which passes to its successor.
func (a *acting[P]) deliver(deed *Deed) {
	switch addressee := a.Find(deed.Name); {
	case addressee == a.none:
		a.spawn(deed, true)
	case addressee.Own().Kind.Name != deed.Kind:
		a.fail("FLANG_NAME_TAKEN")
	default:
		isLeaving := addressee == a.actor && addressee.Own().Keyed && a.code == ""
		a.send(addressee, addressee.Own().Alive || isLeaving, deed)
	}
}

// Release frees the slot that a letter holds, and gives its addressee.
func Release[P Member](table Table[P], letter Letter) (addressee P) {
	var none P
	if addressee = table.Find(letter.To); addressee != none && letter.HoldsSlot && addressee.Own().Reserved > 0 {
		addressee.Own().Reserved--
	}
	return addressee
}

// Arrive posts a letter's message, if its addressee is there to take it.
func Arrive[P Member](table Table[P], letter Letter, message Value) {
	var none P
	if p := Release(table, letter); p != none && p.Own().Alive && p.Own().Kind.MessageType == letter.Type {
		table.Post(p, message)
	} else {
		table.Drop(letter.To, p, message)
	}
}

// Treat restarts or stops a process. A restart keeps the mailbox and the timers; a stop keeps the state.
func (p *Program) Treat(one *Process, ruling string) {
	if one.Alive = ruling == Restart; one.Alive {
		one.State = one.Kind.Initial
		p.Telemetry.restarts.WithLabelValues(one.Kind.Name).Inc()
	}
}
