package memory

import (
	"sync"

	"flang/runtime/go/actors/engine"
)

// process is a few words and no goroutine. Its lock covers every field but those that say otherwise.
type process struct {
	lock sync.Mutex
	engine.Process
	// last is the end of its mailbox, which is a ring.
	last *mail
	// partner is where it last sent to. Only the worker that has the process uses it.
	partner *process
	// epoch changes when a supervisor restarts or stops it, which voids a turn that is under way.
	epoch uint32
	// gone is set once its name is free.
	gone bool
	// scheduled is set while it is in a queue or with a worker, and paused during a back-off.
	scheduled, paused bool
	deep, storming    bool
	// hasOrders is set while it waits for an answer.
	hasOrders bool
	// held is set while the holder of the node's lock has locked it, and only that holder reads it.
	held bool
}

type mail struct {
	body engine.Value
	next *mail
	// sent is the time on the node's clock, if the message is one of a sample.
	sent int64
}

func (p *process) ready() bool { return p.Alive && !p.paused && p.Size > 0 }

func (p *process) first() *mail { return p.last.next }

func (p *process) append(m *mail) {
	p.prepend(m)
	p.last = m
}

func (p *process) prepend(m *mail) {
	if p.Size++; p.last == nil {
		p.last, m.next = m, m
	} else {
		p.last.next, m.next = m, p.last.next
	}
}

func (p *process) take() *mail {
	m := p.first()
	if p.Size--; m == p.last {
		p.last = nil
	} else {
		p.last.next = m.next
	}
	return m
}
