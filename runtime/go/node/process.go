package node

import (
	"hash/maphash"
	"sync"

	"flang/runtime/go/work"
)

// process is a few words and no goroutine. Its lock covers every field but those that say otherwise.
type process struct {
	lock sync.Mutex
	work.Process
	head, tail *mail
	// partner is where it last sent to. Only the worker that has the process uses it.
	partner *process
	// epoch changes when a supervisor restarts or stops it, which voids a turn that is under way.
	epoch uint32
	// gone is set once its name is free.
	gone bool
	// scheduled is set while it is in a queue or with a worker, and paused during a back-off.
	scheduled, paused bool
	deep, storming    bool
	// held is set while the holder of the node's lock has locked it, and only that holder reads it.
	held bool
}

type mail struct {
	body work.Value
	next *mail
	// sent is the time on the node's clock, if the message is one of a sample.
	sent int64
}

func (p *process) ready() bool { return p.Alive && !p.paused && p.Size > 0 }

func (p *process) append(m *mail) {
	if p.Size++; p.tail == nil {
		p.head = m
	} else {
		p.tail.next = m
	}
	p.tail = m
}

func (p *process) prepend(m *mail) {
	if p.Size++; p.head == nil {
		p.tail = m
	}
	p.head, m.next = m, p.head
}

func (p *process) take() *mail {
	m := p.head
	if p.head, p.Size = m.next, p.Size-1; p.head == nil {
		p.tail = nil
	}
	return m
}

// table finds processes by name. Only the holder of the node's lock changes it, so that holder reads it
// without the shards' locks.
type table struct {
	seed   maphash.Seed
	count  int
	shards [64]shard
}

type shard struct {
	lock  sync.Mutex
	names map[string]*process
	_     [48]byte
}

func (t *table) shardOf(name string) *shard {
	return &t.shards[maphash.String(t.seed, name)%uint64(len(t.shards))]
}

func (t *table) findLocked(name string) *process { return t.shardOf(name).names[name] }

func (t *table) find(name string) *process {
	s := t.shardOf(name)
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.names[name]
}

func (t *table) add(p *process) {
	s := t.shardOf(p.Name)
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.names == nil {
		s.names = map[string]*process{}
	}
	s.names[p.Name] = p
	t.count++
}

func (t *table) remove(p *process) {
	s := t.shardOf(p.Name)
	s.lock.Lock()
	defer s.lock.Unlock()
	delete(s.names, p.Name)
	t.count--
}

func (t *table) all(yield func(*process) bool) {
	for i := range t.shards {
		for _, p := range t.shards[i].names {
			if !yield(p) {
				return
			}
		}
	}
}
