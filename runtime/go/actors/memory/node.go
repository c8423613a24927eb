// Package memory runs processes in memory, on all cores.
//
// Handlers are pure, so they run with no lock held. A turn then commits all its actions at once, which
// makes every execution one that the seeded scheduler could give. A turn that only sends or stops tries the
// locks of its addressees. Every other change takes the node's lock, and keeps each process that it touches
// locked to its end. Only the holder of the node's lock ever waits for a process while holding another,
// so nothing deadlocks.
package memory

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"flang/runtime/go/actors/engine"
	"flang/runtime/go/rt"
)

// Node is a [engine.Node].
type Node struct {
	program   *engine.Program
	telemetry *engine.Telemetry
	options   engine.Options
	started   time.Time
	declared  []*process
	pool      pool

	// halted ends every worker at its next turn, and fault says why if it is no ordinary end.
	halted atomic.Bool
	fault  atomic.Pointer[error]
	// stirred is signalled whenever the node may have become idle, or has halted.
	stirred chan struct{}

	lock    sync.Mutex
	names   table
	history engine.History
	escaped bool
	timers  timers
	orders  orders
	lost    engine.Lost
}

// New readies the declared processes, with the given messages in their mailboxes.
func New(program *engine.Program, options engine.Options) *Node {
	n := &Node{
		program: program, telemetry: program.Telemetry, options: options, started: time.Now(),
		stirred: make(chan struct{}, 1),
	}
	n.names.start()
	n.pool.start(n)
	n.change(func(c *change) {
		for _, kind := range program.Kinds {
			n.declared = append(n.declared, c.Create(kind.Name, kind, false))
		}
		for _, post := range options.Given {
			c.Post(c.Find(post.To), post.Message)
		}
	})
	return n
}

// backlog is the length of an unbounded mailbox at which input from outside waits.
const backlog = 10_000

// Post implements [engine.Node].
func (n *Node) Post(ctx context.Context, to string, data *rt.Wire, done func(error)) {
	done(n.post(ctx, to, data))
}

func (n *Node) post(ctx context.Context, to string, data *rt.Wire) error {
	for {
		n.lock.Lock()
		addressee := n.names.find(to)
		n.lock.Unlock()
		if addressee == nil {
			return engine.NoAddressee(to)
		}
		message, err := n.program.Admit(addressee.Kind, data)
		if err != nil {
			return err
		}
		done := true
		n.change(func(c *change) {
			switch c.hold(addressee); {
			case n.halted.Load():
				err = context.Canceled
			case addressee.gone:
				done = false
			case !addressee.Alive:
				err = engine.NoAddressee(to)
			case addressee.IsFull(1) || addressee.Kind.Capacity == 0 && addressee.Size >= backlog:
				done = false
			default:
				c.Post(addressee, message)
			}
		})
		if done {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Millisecond):
		}
	}
}

// Run implements [engine.Node].
func (n *Node) Run(ctx context.Context, idle <-chan struct{}) (engine.Report, error) {
	var workers sync.WaitGroup
	for _, w := range n.pool.workers {
		workers.Go(w.run)
	}
	outcome := n.await(ctx, idle)
	n.halt(nil)
	n.dismiss(&workers)
	report := engine.Report{
		Outcome: outcome, Turns: n.telemetry.Turns(), States: map[*engine.Kind]engine.Value{}, Alive: map[*engine.Kind]bool{},
	}
	n.change(func(c *change) {
		for _, p := range n.declared {
			report.States[p.Kind], report.Alive[p.Kind] = c.hold(p).State, p.Alive
		}
		if n.escaped {
			report.Outcome = engine.Escalated
		}
	})
	n.stopAll(outcome == engine.Stopped)
	report.Lost = n.losses()
	if fault := n.fault.Load(); fault != nil {
		return report, *fault
	}
	return report, nil
}

// losses is for a node that has stopped, where nobody changes a mailbox any more.
func (n *Node) losses() engine.Lost {
	n.lock.Lock()
	defer n.lock.Unlock()
	lost := n.lost
	lost.Timers = int64(len(n.timers.heap) - n.timers.pauses)
	for p := range n.names.all {
		lost.Mail += int64(p.Size)
	}
	return lost
}

// lastTurn is how long a node that has halted waits for the turns that are under way.
const lastTurn = time.Second

// dismiss waits for the workers to end. A turn cannot be interrupted, so one that takes too long is voided.
func (n *Node) dismiss(workers *sync.WaitGroup) {
	ended := make(chan struct{})
	go func() {
		workers.Wait()
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(lastTurn):
		n.change(func(c *change) {
			for p := range n.names.all {
				c.hold(p).epoch++
				p.paused = true
			}
		})
	}
}

// await gives the outcome, unless a failure has escaped.
func (n *Node) await(ctx context.Context, idle <-chan struct{}) string {
	var watch, drained <-chan time.Time
	if n.options.Deadline > 0 {
		watch = time.Tick(n.options.Deadline / 2)
	}
	outcome, stop, endsWhenIdle := engine.Quiescent, ctx.Done(), false
	for !n.halted.Load() && !(endsWhenIdle && n.isIdle(outcome == engine.Quiescent)) {
		select {
		case <-n.stirred:
		case <-idle:
			idle, endsWhenIdle = nil, true
		case <-stop:
			n.telemetry.Log.Info("draining")
			outcome, stop, endsWhenIdle, drained = engine.Stopped, nil, true, time.After(n.options.Drain)
		case <-drained:
			return outcome
		case <-watch:
			n.pool.watch()
		}
	}
	return outcome
}

func (n *Node) isIdle(countsTimers bool) bool {
	n.lock.Lock()
	defer n.lock.Unlock()
	isWaiting := len(n.orders.waiting) > 0 || n.timers.pauses > 0 || countsTimers && len(n.timers.heap) > 0
	return !isWaiting && n.pool.isIdle()
}

func (n *Node) stir() {
	select {
	case n.stirred <- struct{}{}:
	default:
	}
}

func (n *Node) halt(fault error) {
	if fault != nil {
		n.fault.CompareAndSwap(nil, &fault)
	}
	n.halted.Store(true)
	n.pool.wakeAll()
	n.stir()
}

// stopAll cancels the orders of children before those of their parents, and waits for each kind's to end.
func (n *Node) stopAll(logs bool) {
	n.change(func(*change) { n.timers.stop() })
	for _, kind := range n.program.StopOrder {
		var ending []*order
		n.change(func(c *change) {
			for owner, orders := range n.orders.waiting {
				if owner.Kind == kind {
					ending = slices.Concat(ending, orders)
					c.cancelOrders(owner)
				}
			}
		})
		for _, o := range ending {
			<-o.ended
		}
		if logs {
			n.telemetry.Log.Info("stopped", "kind", kind.Name)
		}
	}
	n.orders.running.Wait()
}

func (n *Node) now() time.Duration { return time.Since(n.started) }
