package durable

import (
	"context"
	"maps"
	"sync/atomic"

	"flang/runtime/go/rt"
)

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
			if o.data, o.fault = rt.DecodeTagged(wait.Body); o.fault == nil {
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
			o.response.Store(storableResponse(response))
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
