package node

import (
	"slices"
	"strings"

	"flang/runtime/go/work"
)

// change is one atomic step of the node: a turn, a timer, an answer or a message from outside. It does
// what self/scheduler/effects.flang does to a world.
type change struct {
	node *Node
	// worker is nil outside a turn.
	worker *worker
	// hasNode is set while it holds the node's lock.
	hasNode bool
	held    []*process
	// addressees go with the deeds of a turn that only sends.
	addressees []*process
	woken      []*process
	// code is that of the turn's first failure.
	code string
}

// mostSends bounds a turn that does without the node's lock.
const mostSends = 8

func (n *Node) change(apply func(*change)) {
	c := change{node: n, hasNode: true}
	n.lock.Lock()
	defer c.end()
	apply(&c)
}

// begin takes the locks that a turn's deeds need.
func (c *change) begin(actor *process, deeds []work.Deed) {
	if !c.trySending(actor, deeds) {
		c.unlock()
		c.node.lock.Lock()
		c.hasNode = true
		c.hold(actor)
	}
}

// trySending succeeds if the turn only sends, nothing can go wrong, and no addressee is locked.
func (c *change) trySending(actor *process, deeds []work.Deed) bool {
	sends := deeds[1:]
	if deeds[0].Act != work.Returned || len(sends) > mostSends {
		return false
	}
	c.addressees = c.addressees[:0]
	for i := range sends {
		if sends[i].Act != work.Send {
			return false
		}
		if actor.partner == nil || actor.partner.name != sends[i].Name {
			actor.partner = c.node.names.find(sends[i].Name)
		}
		if actor.partner == nil || actor.partner.kind.MessageType != sends[i].Type {
			return false
		}
		c.addressees = append(c.addressees, actor.partner)
	}
	actor.lock.Lock()
	c.held = append(c.held, actor)
	for _, p := range c.addressees {
		if !slices.Contains(c.held, p) {
			if !p.lock.TryLock() {
				return false
			}
			c.held = append(c.held, p)
		}
		if !p.alive || p.isFull(len(sends)) {
			actor.partner = nil
			return false
		}
	}
	return true
}

// hold needs the node's lock.
func (c *change) hold(p *process) *process {
	if p != nil && !p.held {
		p.lock.Lock()
		p.held = true
		c.held = append(c.held, p)
	}
	return p
}

func (c *change) find(name string) *process { return c.hold(c.node.names.findLocked(name)) }

func (c *change) unlock() {
	for i, p := range c.held {
		if c.hasNode {
			p.held = false
		}
		p.lock.Unlock()
		c.held[i] = nil
	}
	c.held = c.held[:0]
}

// end hands out the processes that have become ready. The node's lock is kept until then, so that
// the node never looks idle in between.
func (c *change) end() {
	for _, p := range c.held {
		if p.ready() && !p.scheduled {
			p.scheduled = true
			c.woken = append(c.woken, p)
		}
		if p.kind.Capacity > 0 {
			c.gauge(p)
		}
	}
	c.unlock()
	switch {
	case len(c.woken) == 0:
	case c.worker == nil:
		c.node.pool.workers[0].enqueue(c.woken...)
	case len(c.woken) == 1:
		c.worker.next = c.woken[0]
	default:
		c.worker.enqueue(c.woken...)
	}
	c.woken = c.woken[:0]
	if c.hasNode {
		c.hasNode = false
		c.node.lock.Unlock()
	}
	if c.worker == nil {
		c.node.stir()
	}
}

func (c *change) gauge(p *process) {
	if depth := float64(p.size); p.deep && depth <= p.kind.AlarmOff || !p.deep && depth >= p.kind.AlarmOn {
		p.deep = !p.deep
		c.node.telemetry.Alarm("deep mailbox", p.name, p.kind, p.deep)
	}
}

func (c *change) newMail(body work.Value) *mail {
	if c.worker != nil {
		return c.worker.newMail(body)
	}
	if c.node.telemetry.Samples {
		return &mail{body: body, sent: int64(c.node.now())}
	}
	return &mail{body: body}
}

func (c *change) post(p *process, body work.Value) { p.append(c.newMail(body)) }

func (c *change) bear(name string, kind *work.Kind, keyed bool) *process {
	p := c.hold(&process{name: name, kind: kind, keyed: keyed, state: kind.Initial, alive: true})
	c.node.names.add(p)
	return p
}

// commit applies every deed, even after a stop or a failure.
func (c *change) commit(actor *process, deeds []work.Deed) {
	taken := actor.take()
	message := taken.body
	c.worker.recycle(taken)
	c.code = ""
	for i := range deeds {
		switch deed := &deeds[i]; deed.Act {
		case work.Returned:
			actor.state = deed.Value
		case work.Failed:
			c.fail(actor, deed.Name)
		case work.Send:
			if !c.hasNode {
				c.post(c.addressees[i-1], deed.Value)
			} else if p := c.find(deed.Name); p != nil && p.alive {
				c.send(actor, p, deed)
			} else {
				c.drop(p)
			}
		case work.After, work.Request:
			c.promise(actor, deed)
		case work.Quit:
			actor.alive = false
		case work.Abort:
			c.code = ""
			c.fail(actor, "FLANG_STOPPED")
		case work.Postpone:
			c.post(actor, message)
		case work.Continue:
			actor.prepend(c.newMail(message))
		case work.Spawn:
			c.spawn(actor, deed, false)
		case work.Deliver:
			c.deliver(actor, deed)
		}
	}
	if !actor.alive {
		c.cancelOrders(actor)
	}
	switch {
	case c.code != "":
		c.supervise(actor, c.code)
	case !actor.alive && actor.keyed:
		c.forget(actor)
	default:
		c.succeed(actor)
	}
}

func (c *change) fail(actor *process, code string) {
	if actor.alive = false; c.code == "" {
		c.code = code
	}
}

func (c *change) drop(addressee *process) {
	var kind *work.Kind
	if addressee != nil {
		kind = addressee.kind
	}
	c.node.telemetry.Dropped(kind)
}

// admits fails the actor if the addressee cannot take the deed's message.
func (c *change) admits(actor, addressee *process, deed *work.Deed) bool {
	switch {
	case deed.Type != addressee.kind.MessageType:
		c.fail(actor, "FLANG_PROCESS_ACCEPTS")
	case addressee.isFull(1):
		c.fail(actor, "FLANG_MAILBOX_FULL")
	default:
		return true
	}
	return false
}

func (c *change) send(actor, addressee *process, deed *work.Deed) {
	if c.admits(actor, addressee, deed) {
		c.post(addressee, deed.Value)
	}
}

func (c *change) spawn(actor *process, deed *work.Deed, keyed bool) {
	switch pattern := c.node.names.findLocked(deed.Kind); {
	case pattern == nil:
		c.fail(actor, "FLANG_UNKNOWN_PROCESS")
	case deed.Name == "" || strings.Contains(deed.Name, "\x00"):
		c.fail(actor, "FLANG_BAD_NAME")
	case c.node.names.count >= c.node.options.MaxProcesses:
		c.fail(actor, "FLANG_PROCESS_LIMIT")
	case c.node.names.findLocked(deed.Name) != nil:
		c.fail(actor, "FLANG_NAME_TAKEN")
	default:
		c.post(c.bear(deed.Name, pattern.kind, keyed), deed.Value)
	}
}

// deliver lets a keyed actor that has just stopped take mail, which passes to its successor.
func (c *change) deliver(actor *process, deed *work.Deed) {
	switch p := c.find(deed.Name); {
	case p == nil:
		c.spawn(actor, deed, true)
	case p.kind.Name != deed.Kind:
		c.fail(actor, "FLANG_NAME_TAKEN")
	case p.alive || p == actor && p.keyed && c.code == "":
		c.send(actor, p, deed)
	default:
		c.drop(p)
	}
}

// forget frees a keyed process's name. Its mail, and the slots that are held, go to a new one.
func (c *change) forget(p *process) {
	c.succeed(p)
	c.node.names.remove(p)
	if p.size > 0 {
		heir := c.bear(p.name, p.kind, true)
		heir.head, heir.tail, heir.size, heir.reserved = p.head, p.tail, p.size, p.reserved
	}
	p.gone, p.state, p.partner, p.head, p.tail, p.size = true, nil, nil, nil, nil, 0
}
