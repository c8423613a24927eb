package memory

import (
	"container/heap"
	"context"
	"slices"
	"sync"
	"time"

	"flang/runtime/go/actors/engine"
)

// Schedule implements [engine.Table].
func (c *change) Schedule(actor *process, pending engine.Pending, effect *engine.Effect) {
	if value := effect.Value; effect.Act == engine.After {
		c.setTimer(engine.Milliseconds(effect.Delay), func(c *change) { engine.Arrive(c, pending, value) })
	} else {
		c.startOrder(actor, pending, value)
	}
}

// timers fire in the order of their times, and then in the order they were set.
type timers struct {
	heap    timerHeap
	set     int64
	alarm   *time.Timer
	stopped bool
	// pauses counts those that end a back-off, and carry no message.
	pauses int
}

type timer struct {
	due    time.Duration
	serial int64
	fire   func(*change)
}

type timerHeap []timer

func (h timerHeap) Len() int      { return len(h) }
func (h timerHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *timerHeap) Push(t any)   { *h = append(*h, t.(timer)) }

func (h timerHeap) Less(i, j int) bool {
	return h[i].due < h[j].due || h[i].due == h[j].due && h[i].serial < h[j].serial
}

func (h *timerHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = slices.Delete(*h, len(*h)-1, len(*h))
	return last
}

func (c *change) setTimer(delay time.Duration, fire func(*change)) {
	n, t := c.node, &c.node.timers
	t.set++
	heap.Push(&t.heap, timer{n.now() + delay, t.set, fire})
	if t.alarm == nil {
		t.alarm = time.AfterFunc(delay, func() { n.change((*change).fireTimers) })
	} else if t.heap[0].serial == t.set {
		t.alarm.Reset(delay)
	}
}

func (c *change) fireTimers() {
	t, now := &c.node.timers, c.node.now()
	for !t.stopped && len(t.heap) > 0 {
		if t.heap[0].due > now {
			t.alarm.Reset(t.heap[0].due - now)
			return
		}
		heap.Pop(&t.heap).(timer).fire(c)
	}
}

func (t *timers) stop() {
	if t.stopped = true; t.alarm != nil {
		t.alarm.Stop()
	}
}

// orders run off the workers, each in a goroutine.
type orders struct {
	// waiting has those whose answers are still wanted, by the process that gave them.
	waiting map[*process][]*order
	running sync.WaitGroup
}

type order struct {
	pending engine.Pending
	cancel  context.CancelFunc
	ended   chan struct{}
}

func (c *change) startOrder(owner *process, l engine.Pending, value engine.Value) {
	n := c.node
	ctx, cancel := context.WithCancel(context.Background())
	o := &order{l, cancel, make(chan struct{})}
	if n.orders.waiting == nil {
		n.orders.waiting = map[*process][]*order{}
	}
	n.orders.waiting[owner], owner.hasOrders = append(n.orders.waiting[owner], o), true
	n.orders.running.Go(func() {
		defer close(o.ended)
		defer cancel()
		asked := n.program.Show(value)
		response := n.options.Attend(ctx, n.telemetry, owner.Name, owner.Kind, asked)
		n.change(func(c *change) {
			if ctx.Err() != nil {
				return
			}
			others := slices.DeleteFunc(n.orders.waiting[owner], func(other *order) bool { return other == o })
			if n.orders.waiting[owner] = others; len(others) == 0 {
				delete(n.orders.waiting, owner)
				c.hold(owner).hasOrders = false
			}
			engine.Arrive(c, l, n.program.Answer(asked, response))
		})
	})
}

// cancelOrders sees to it that their answers never come.
func (c *change) cancelOrders(owner *process) {
	for _, o := range c.node.orders.waiting[owner] {
		o.cancel()
		c.node.lost.Orders++
		c.node.telemetry.Cancelled(owner.Kind)
		engine.Release(c, o.pending)
	}
	delete(c.node.orders.waiting, owner)
	c.hold(owner).hasOrders = false
}
