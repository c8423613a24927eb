package durable

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"flang/runtime/go/rt"
	"flang/runtime/go/work"
)

// turn is a handler's answer that is not yet committed. With a fault, its message cannot be read.
type turn struct {
	mail           Mail
	state, message work.Value
	deeds          []work.Deed
	took           time.Duration
	fault          error
}

// prepare fetches the agenda and runs the handlers.
func (n *Node) prepare(ctx context.Context) (*round, error) {
	if err := n.checkLease(); err != nil {
		return nil, err
	}
	agenda, err := n.store.Fetch(ctx, n.lease, n.kinds)
	if err != nil {
		return nil, err
	}
	if n.unsure != nil && agenda.Round > n.unsure.agenda.Round {
		n.unsure.publish()
	}
	for len(n.waiting) < mostInputs && len(n.inputs) > 0 {
		n.waiting = append(n.waiting, <-n.inputs)
	}
	if err := n.checkLease(); err != nil {
		return nil, err
	}
	r := n.newRound(agenda)
	if n.escaped {
		return r, nil
	}
	n.tendOrders(agenda.Waits)
	return r, r.runHandlers()
}

func (n *Node) newRound(agenda Agenda) *round {
	return &round{
		node: n, agenda: agenda, changes: Changes{Memory: agenda.Memory},
		processes: map[string]*process{}, proxies: maps.Clone(n.proxies), settled: map[*input]error{},
	}
}

// runHandlers shares the processes among the workers.
func (r *round) runHandlers() error {
	mail := map[string][]Mail{}
	for _, m := range r.agenda.Mail {
		mail[m.Process] = append(mail[m.Process], m)
	}
	ready := r.agenda.Ready
	r.turns = make([][]turn, len(ready))
	errs := make([]error, len(ready))
	var next atomic.Int64
	var workers sync.WaitGroup
	for _, turner := range r.node.turners[:min(len(r.node.turners), len(ready))] {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(ready)); i = next.Add(1) - 1 {
				r.turns[i], errs[i] = r.node.runProcess(turner, ready[i], mail[ready[i].Name])
			}
		})
	}
	workers.Wait()
	return errors.Join(errs...)
}

// runProcess goes on while each turn leaves the process alive, and the next message first in its box.
func (n *Node) runProcess(turner *work.Turner, row Row, mail []Mail) (turns []turn, err error) {
	defer rt.Recover(&err)
	kind := n.program.KindNamed(row.Kind)
	state, err := n.restore(kind, row)
	if err != nil {
		return nil, err
	}
	for _, m := range mail {
		t := turn{mail: m, state: state}
		if t.message, t.fault = n.read(kind, m.Body); t.fault == nil {
			began := n.now()
			t.deeds = slices.Clone(turner.Turn(kind, state, t.message))
			state, t.took = t.deeds[0].Value, n.now().Sub(began)
		}
		turns = append(turns, t)
		if slices.ContainsFunc(t.deeds, endsBatch) {
			break
		}
	}
	return turns, nil
}

func endsBatch(deed work.Deed) bool {
	return deed.Act == work.Failed || deed.Act == work.Quit || deed.Act == work.Abort || deed.Act == work.Continue
}

func (n *Node) read(kind *work.Kind, body []byte) (work.Value, error) {
	data, err := work.ParseTagged(body)
	if err != nil {
		return nil, err
	}
	return n.program.Admit(kind, data)
}

// order is a row of the store that this incarnation is performing.
type order struct {
	Wait
	data   *rt.Wire
	fault  error
	cancel context.CancelFunc
	ended  chan struct{}
	// response is set once, by whoever performs it.
	response atomic.Pointer[rt.Wire]
}

// tendOrders starts those that are new, and cancels those whose rows are gone.
func (n *Node) tendOrders(waits []Wait) {
	stored := map[int64]bool{}
	for _, wait := range waits {
		if stored[wait.ID] = true; wait.Owner != "" && n.orders[wait.ID] == nil {
			o := &order{Wait: wait, cancel: func() {}}
			n.orders[wait.ID] = o
			if o.data, o.fault = work.ParseTagged(wait.Body); n.program.KindNamed(wait.OwnerKind) == nil {
				o.fault = errors.New("the program no longer has the process that gave the order")
			}
			if o.fault == nil {
				n.start(o)
			}
		}
	}
	for id, o := range n.orders {
		if !stored[id] {
			o.cancel()
			delete(n.orders, id)
		}
	}
}

func (n *Node) perform(o *order) {
	ctx, cancel := context.WithCancel(context.Background())
	o.cancel, o.ended = cancel, make(chan struct{})
	n.running.Go(func() {
		defer close(o.ended)
		defer cancel()
		if response := n.options.Attend(ctx, n.telemetry, o.Owner, n.program.KindNamed(o.OwnerKind), o.data); ctx.Err() == nil {
			o.response.Store(response)
			n.wake()
		}
	})
}

// stopOrders leaves their rows, so that the next incarnation performs them again. Children go first,
// unless the node is fenced and has no time for that.
func (n *Node) stopOrders() {
	for _, kind := range n.program.StopOrder {
		var ending []*order
		for _, o := range n.orders {
			if o.OwnerKind == kind.Name && o.ended != nil {
				o.cancel()
				ending = append(ending, o)
			}
		}
		for _, o := range ending {
			if n.checkLease() == nil {
				<-o.ended
			}
		}
	}
	n.running.Wait()
}
