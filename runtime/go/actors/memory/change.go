package memory

import (
	"slices"

	"flang/runtime/go/actors/engine"
)

// change is one atomic step of the node: a turn, a timer, an answer or a message from outside.
type change struct {
	node *Node
	// worker is nil outside a turn.
	worker *worker
	// hasNode is set while it holds the node's lock.
	hasNode bool
	held    []*process
	// addressees go with the effects of a turn that only sends.
	addressees []*process
	woken      []*process
}

// mostSends bounds a turn that does without the node's lock.
const mostSends = 8

func (n *Node) change(apply func(*change)) {
	c := change{node: n, hasNode: true}
	n.lock.Lock()
	defer c.end()
	apply(&c)
}

// begin takes the locks that a turn's effects need.
func (c *change) begin(actor *process, effects []engine.Effect) {
	if !c.trySending(actor, effects) {
		if c.unlock(); len(effects) > mostSends {
			c.node.names.warm(effects)
		}
		c.node.lock.Lock()
		c.hasNode = true
		c.hold(actor)
	}
}

// trySending succeeds if the turn only sends and then perhaps stops, nothing can go wrong, and no addressee is locked.
func (c *change) trySending(actor *process, effects []engine.Effect) bool {
	sends, quits := effects[1:], effects[len(effects)-1].Act == engine.Quit
	if quits {
		sends = sends[:len(sends)-1]
	}
	if effects[0].Act != engine.Returned || len(sends) > mostSends || quits && actor.Keyed {
		return false
	}
	c.addressees = c.addressees[:0]
	for i := range sends {
		if sends[i].Act != engine.Send {
			return false
		}
		if actor.partner == nil || actor.partner.Name != sends[i].Name {
			actor.partner = c.node.names.find(sends[i].Name)
		}
		if actor.partner == nil || actor.partner.Kind.MessageType != sends[i].Type {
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
		if !p.Alive || p.IsFull(len(sends)) {
			actor.partner = nil
			return false
		}
	}
	return !quits || !actor.hasOrders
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

// release gives up the locks that a panic has left it with.
func (c *change) release() {
	if c.unlock(); c.hasNode {
		c.node.lock.Unlock()
	}
}

// end hands out the processes that have become ready. The node's lock is kept until then, so that
// the node never looks idle in between.
func (c *change) end() {
	for _, p := range c.held {
		if p.ready() && !p.scheduled {
			p.scheduled = true
			c.woken = append(c.woken, p)
		}
		if p.Kind.Capacity > 0 {
			c.gauge(p)
		}
	}
	if w := c.worker; w != nil && len(c.woken) == 1 && w.ahead.actor == nil {
		w.ahead.read(c.woken[0])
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
	if depth := float64(p.Size); p.deep && depth <= p.Kind.AlarmOff || !p.deep && depth >= p.Kind.AlarmOn {
		p.deep = !p.deep
		c.node.telemetry.Alarm("deep mailbox", p.Name, p.Kind, p.deep)
	}
}

func (c *change) newMail(body engine.Value) *mail {
	if c.worker != nil {
		return c.worker.newMail(body)
	}
	if c.node.telemetry.Samples {
		return &mail{body: body, sent: int64(c.node.now())}
	}
	return &mail{body: body}
}

// Post implements [engine.Table], as do the methods below.
func (c *change) Post(p *process, body engine.Value) { p.append(c.newMail(body)) }

func (c *change) PutFirst(p *process, body engine.Value) { p.prepend(c.newMail(body)) }

func (c *change) Find(name string) *process { return c.hold(c.node.names.find(name)) }

func (c *change) Refuses(string) string {
	if c.node.names.count >= c.node.options.MaxProcesses {
		return "FLANG_PROCESS_LIMIT"
	}
	return ""
}

func (c *change) Create(name string, kind *engine.Kind, keyed bool) *process {
	p := c.hold(&process{Process: engine.Process{Name: name, Kind: kind, Keyed: keyed, State: kind.Initial, Alive: true}})
	c.node.names.add(p)
	return p
}

func (c *change) Drop(_ string, addressee *process, _ engine.Value) {
	if c.node.lost.Dropped++; addressee == nil {
		c.node.telemetry.Dropped(nil)
	} else {
		c.node.telemetry.Dropped(addressee.Kind)
	}
}

func (c *change) commit(actor *process, effects []engine.Effect) {
	taken := actor.take()
	message := taken.body
	c.worker.recycle(taken)
	if !c.hasNode {
		actor.State, actor.Alive = effects[0].Value, effects[len(effects)-1].Act != engine.Quit
		for i, addressee := range c.addressees {
			c.Post(addressee, effects[i+1].Value)
		}
		c.succeed(actor)
		return
	}
	code := engine.Apply(c, actor, message, effects)
	if !actor.Alive {
		c.cancelOrders(actor)
	}
	switch {
	case code != "":
		c.supervise(actor, code)
	case !actor.Alive && actor.Keyed:
		c.forget(actor)
	default:
		c.succeed(actor)
	}
}

// forget frees a keyed process's name. Its mail, and the slots that are held, go to a new one.
func (c *change) forget(p *process) {
	c.succeed(p)
	c.node.names.remove(p)
	if p.Size > 0 {
		successor := c.Create(p.Name, p.Kind, true)
		successor.last, successor.Size, successor.Reserved = p.last, p.Size, p.Reserved
	}
	p.gone, p.State, p.partner, p.last, p.Size = true, nil, nil, nil, 0
}
