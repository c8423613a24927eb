package memory

import (
	"sync"
	"sync/atomic"
	"time"

	"flang/runtime/go/actors/engine"
	"flang/runtime/go/rt"
)

const (
	// batch is how many turns a worker gives one process, or one conversation, while others wait.
	batch = 64
	// One message in sampleEvery is timed. It is a prime, so that no cycle of a program hides from it.
	sampleEvery = 251
	// Once in helpEvery a worker takes from another's queue first, since that one may be in a long turn.
	helpEvery = 61
)

// pool has the workers, and knows which are asleep.
type pool struct {
	workers  []*worker
	lock     sync.Mutex
	woken    sync.Cond
	sleepers atomic.Int32
}

// worker takes whole processes, from its own queue or else from another's.
type worker struct {
	node     *Node
	executor *engine.Executor
	tally    engine.Tally
	change   change
	// next has just been sent a message, and goes before the queue. Nobody can steal it.
	next *process
	// ahead is the coming turn, if the last one could see it.
	ahead turnStart
	// spare is a list of used mail.
	spare       *mail
	spareCount  int
	untilSample int
	finds       uint
	// running is the process that it has. Only the watch reads it, and the other three are the watch's own.
	running      atomic.Pointer[process]
	watched      *process
	watchedTurns int64
	isLate       bool

	lock  sync.Mutex
	queue []*process
	// waiting is the length of the queue.
	waiting atomic.Int32
	_       [64]byte
}

// turnStart is what a turn starts from. It is read under the process's lock, and holds for as long as its epoch.
type turnStart struct {
	actor          *process
	state, message engine.Value
	sent           int64
	epoch          uint32
}

func (c *turnStart) read(p *process) {
	first := p.first()
	c.actor, c.state, c.message, c.sent, c.epoch = p, p.State, first.body, first.sent, p.epoch
}

func (p *pool) start(n *Node) {
	p.woken.L = &p.lock
	for range n.options.Workers {
		w := &worker{node: n, executor: n.program.NewExecutor(), tally: n.telemetry.NewTally()}
		w.change = change{node: n, worker: w}
		p.workers = append(p.workers, w)
	}
}

func (p *pool) hasWork() bool {
	for _, w := range p.workers {
		if w.waiting.Load() > 0 {
			return true
		}
	}
	return false
}

func (p *pool) isIdle() bool {
	p.lock.Lock()
	defer p.lock.Unlock()
	return int(p.sleepers.Load()) == len(p.workers) && !p.hasWork()
}

func (p *pool) wakeAll() {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.woken.Broadcast()
}

// watch raises an alarm for a turn that was already under way at the last call.
func (p *pool) watch() {
	for _, w := range p.workers {
		running, turns := w.running.Load(), int64(0)
		for i := range w.tally {
			turns += w.tally[i].Load()
		}
		if isLate := running != nil && running == w.watched && turns == w.watchedTurns; isLate != w.isLate {
			w.node.telemetry.Alarm("long turn", w.watched.Name, w.watched.Kind, isLate)
			w.isLate = isLate
		}
		w.watched, w.watchedTurns = running, turns
	}
}

func (w *worker) enqueue(processes ...*process) {
	w.lock.Lock()
	w.queue = append(w.queue, processes...)
	w.waiting.Store(int32(len(w.queue)))
	w.lock.Unlock()
	if pool := &w.node.pool; pool.sleepers.Load() > 0 {
		pool.wakeAll()
	}
}

// dequeue moves the oldest of the queue, up to half of it, to the end of a slice.
func (w *worker) dequeue(into []*process, most int) []*process {
	if w.waiting.Load() == 0 {
		return into
	}
	w.lock.Lock()
	defer w.lock.Unlock()
	count := min(most, (len(w.queue)+1)/2)
	into = append(into, w.queue[:count]...)
	clear(w.queue[:count])
	w.queue = w.queue[count:]
	w.waiting.Store(int32(len(w.queue)))
	return into
}

// find gives nil once the node has halted.
func (w *worker) find() *process {
	var room [batch]*process
	n, pool := w.node, &w.node.pool
	for !n.halted.Load() {
		source := w
		if w.finds++; w.finds%helpEvery == 0 {
			source = pool.workers[w.finds/helpEvery%uint(len(pool.workers))]
		}
		found := source.dequeue(room[:0], 1)
		for i := 0; len(found) == 0 && i < len(pool.workers); i++ {
			found = pool.workers[i].dequeue(found, batch)
		}
		if len(found) > 1 {
			w.enqueue(found[1:]...)
		}
		if len(found) > 0 {
			return found[0]
		}
		w.running.Store(nil)
		pool.lock.Lock()
		if int(pool.sleepers.Add(1)) == len(pool.workers) {
			n.stir()
		}
		for !pool.hasWork() && !n.halted.Load() {
			pool.woken.Wait()
		}
		pool.sleepers.Add(-1)
		pool.lock.Unlock()
	}
	return nil
}

func (w *worker) run() {
	var fault error
	defer func() {
		w.change.release()
		w.node.halt(fault)
	}()
	defer rt.Recover(&fault)
	for p := w.find(); p != nil; p = w.find() {
		for turns := 1; p != nil && !w.node.halted.Load(); turns++ {
			if !w.turn(p) {
				p, w.next = w.next, nil
			} else if w.next != nil {
				w.enqueue(w.next)
				w.next = nil
			}
			if p != nil && turns >= batch && w.node.pool.hasWork() {
				w.ahead = turnStart{}
				w.enqueue(p)
				break
			}
		}
	}
}

// turn handles one message, and tells whether the worker still has the process.
func (w *worker) turn(p *process) (goesOn bool) {
	if w.ahead.actor != p {
		p.lock.Lock()
		if !p.ready() {
			p.scheduled = false
			p.lock.Unlock()
			return false
		}
		w.ahead.read(p)
		p.lock.Unlock()
	}
	state, message, sent, epoch := w.ahead.state, w.ahead.message, time.Duration(w.ahead.sent), w.ahead.epoch
	w.ahead.actor = nil

	n := w.node
	w.running.Store(p)
	var began time.Duration
	if sent != 0 {
		began = n.now()
	}
	effects := w.executor.Turn(p.Kind, state, message)
	if sent != 0 {
		n.telemetry.SampleTurn(p.Kind, message, began-sent, n.now()-began)
	}

	if done, goesOn := w.relay(p, epoch, effects); done {
		return goesOn
	}
	c := &w.change
	c.begin(p, effects)
	kept := p.epoch == epoch
	if kept {
		c.commit(p, effects)
		w.tally[p.Kind.Index].Add(1)
	}
	goesOn = p.ready()
	if p.scheduled = goesOn; goesOn {
		w.ahead.read(p)
	}
	if kept {
		n.program.Kept(p.Name, p.Kind, state, message, effects)
	}
	c.end()
	return goesOn
}

func (w *worker) newMail(body engine.Value) *mail {
	m := w.spare
	if m == nil {
		m = new(mail)
	} else {
		w.spare, w.spareCount = m.next, w.spareCount-1
	}
	m.body, m.sent = body, w.stamp()
	return m
}

// stamp is the time for a message that is sampled, and 0 for the rest.
func (w *worker) stamp() int64 {
	if w.untilSample--; w.untilSample > 0 {
		return 0
	}
	if w.untilSample = sampleEvery; !w.node.telemetry.Samples {
		return 0
	}
	return int64(w.node.now())
}

func (w *worker) recycle(m *mail) {
	if w.spareCount < 4*batch {
		m.body, m.next = nil, w.spare
		w.spare, w.spareCount = m, w.spareCount+1
	}
}
