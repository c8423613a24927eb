package durable

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// join waits for the place of the node, however long another incarnation keeps it. It gives up on a
// store that does not answer within a lease's term.
func (n *Node) join(ctx context.Context) error {
	for isFirst := true; ; isFirst = false {
		isHeld, deadline := false, n.now().Add(n.options.Term)
		err := n.retry(ctx, func() error {
			err := n.acquire(ctx)
			if isHeld = errors.Is(err, ErrHeld); isHeld {
				return nil
			} else if err != nil && !isLasting(err) && n.now().After(deadline) {
				return refusal("the store has not been reached for %v: %v", n.options.Term, err)
			}
			return err
		})
		if !isHeld {
			return err
		}
		if isFirst {
			n.telemetry.Log.Info("waiting for the lease", "node", n.options.Name)
		}
		select {
		case <-time.After(n.renewal / 10):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (n *Node) acquire(ctx context.Context) (err error) {
	var reviewed time.Time
	var converted Conversions
	n.lease, err = n.store.Acquire(ctx, n.options.Name, n.options.Identity, n.options.Term, func(contents Contents) (_ Conversions, err error) {
		converted, err = n.review(contents)
		reviewed = n.now()
		return converted, err
	})
	if err != nil {
		return err
	}
	n.started = reviewed
	n.renewed.Store(&reviewed)
	if states, mail, timers := len(converted.States), len(converted.Mail), len(converted.Timers); states+mail+timers > 0 {
		n.telemetry.Log.Info("migrated", "states", states, "mail", mail, "timers", timers)
	}
	n.telemetry.Log.Info("lease acquired", "node", n.options.Name, "incarnation", n.lease.Incarnation)
	return nil
}

// leave gives up the lease. It tries again, since peers take a lease that runs out for a crash.
func (n *Node) leave(ctx context.Context, isClean bool) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), n.renewal)
	defer cancel()
	if err := n.retry(ctx, func() error { return n.store.Release(ctx, n.lease, isClean) }); err != nil {
		n.telemetry.Log.Warn("the lease is left to run out", "reason", err.Error())
	}
}

// renew counts from the moment that it asks, so the node's reckoning never outlasts the store's.
func (n *Node) renew(ctx context.Context) error {
	sent := n.now()
	sound, err := n.store.Renew(ctx, n.lease)
	if err == nil {
		n.renewed.Store(&sent)
		n.sound.Store(&sound)
		n.wake()
	}
	return err
}

// timeLeft is how long the node may go on without a renewal.
func (n *Node) timeLeft() time.Duration { return n.fenceAfter - n.now().Sub(*n.renewed.Load()) }

func (n *Node) checkLease() error {
	if n.timeLeft() <= 0 {
		return fmt.Errorf("the node has not renewed its lease for %v, and stops itself: %w", n.fenceAfter, ErrFenced)
	}
	return nil
}

// keepLease runs off the workers, and ends the context as soon as the node must stop.
func (n *Node) keepLease(ctx context.Context, fence context.CancelCauseFunc) {
	for ctx.Err() == nil {
		attempts, cancel := context.WithTimeout(ctx, n.timeLeft())
		err := n.retry(attempts, func() error {
			attempt, cancel := context.WithTimeout(attempts, n.renewal)
			defer cancel()
			return n.renew(attempt)
		})
		cancel()
		if late := n.checkLease(); late != nil {
			fence(late)
		} else if err != nil {
			fence(err)
		}
		select {
		case <-time.After(n.renewal):
		case <-ctx.Done():
		}
	}
}

// firstContact is how long a peer that has never been seen is not called lost.
const firstContact = 30 * time.Second

// proxy stands for a declared process of another node, and fails while that node is lost. One that has
// stopped cleanly is only away.
type proxy struct {
	wasSeen, hasStopped bool
	// judged is the answer to a renewal that it was last judged by.
	judged *[]string
}

// superviseProxies judges each proxy once for each renewal, so a restart is a pause and another try.
func (r *round) superviseProxies() {
	n, sound := r.node, r.node.sound.Load()
	for _, kind := range n.program.Kinds {
		p := r.proxies[kind]
		if n.carries(kind) || p.hasStopped || p.judged == sound || r.escaped {
			continue
		}
		isThere := slices.Contains(*sound, n.options.Homes[kind])
		p.judged, p.wasSeen = sound, p.wasSeen || isThere
		r.proxies[kind] = p
		if !isThere && (p.wasSeen || n.now().Sub(n.started) > firstContact) {
			recovery := r.judge(kind.Name, kind, "FLANG_LINK_DOWN")
			p.hasStopped = !recovery.Restarts || recovery.EndsNode
			r.proxies[kind] = p
		}
	}
}
