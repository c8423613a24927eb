// Package durable runs processes on a store, so that each message is taken by exactly one committed
// turn, whenever the node is killed.
//
// The node remembers nothing that matters. In each round it fetches its agenda, runs the handlers with
// nothing locked, and commits all that they did in one transaction, which counts only if the lease and
// the number of the round are still those that it fetched.
package durable

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"flang/runtime/go/rt"
	"flang/runtime/go/work"
)

// Options are those of a node on a store.
type Options struct {
	work.Options
	Name string
	// Homes has the node of each kind, and Identity is the same for nodes that may work together.
	Homes    map[*work.Kind]string
	Identity string
	Term     time.Duration
	// Title is that of the run whose messages are Given. A store gets them once.
	Title string
	// Migrations name the function that converts the stored states of a kind, where they no longer fit.
	Migrations map[*work.Kind]string
}

// Node is a [work.Node].
type Node struct {
	program   *work.Program
	telemetry *work.Telemetry
	store     Store
	options   Options
	// kinds are the names of those that it carries.
	kinds []string
	// turners are those of the workers that are free.
	turners chan *work.Turner
	tally   work.Tally

	// The simulation gate replaces these.
	now        func() time.Time
	chance     func() float64
	start      func(*order)
	mayRun     func(*process) bool
	hasEnded   func(*job) bool
	renewal    time.Duration
	fenceAfter time.Duration

	lease   Lease
	started time.Time
	// renewed is when the last renewal that succeeded was sent, and living is what it answered.
	renewed atomic.Pointer[time.Time]
	living  atomic.Pointer[[]string]

	inputs chan *input
	woken  chan struct{}
	// The rest belongs to the rounds.
	waiting []*input
	// unfinished has the jobs that the last round went on without, by process.
	unfinished map[string]*job
	// unsure is the last round, if its commit failed and may have been made.
	unsure  *round
	orders  map[int64]*order
	running sync.WaitGroup
	proxies map[*work.Kind]proxy
	alarms  map[alarm]bool
	escaped bool
}

type input struct {
	to   string
	data *rt.Wire
	done func(error)
}

// New does not yet touch the store.
func New(program *work.Program, store Store, options Options) *Node {
	n := &Node{
		program: program, telemetry: program.Telemetry, store: store, options: options,
		tally: program.Telemetry.NewTally(), now: time.Now, chance: rand.Float64,
		mayRun:   func(p *process) bool { return p.Alive && !p.hasDied },
		hasEnded: func(j *job) bool { return isClosed(j.ended) },
		turners:  make(chan *work.Turner, options.Workers), unfinished: map[string]*job{},
		inputs: make(chan *input, mostInputs), woken: make(chan struct{}, 1),
		orders: map[int64]*order{}, proxies: map[*work.Kind]proxy{}, alarms: map[alarm]bool{},
	}
	n.start = n.perform
	n.renewal, n.fenceAfter = program.Lease(options.Term)
	for _, kind := range program.Kinds {
		if n.carries(kind) {
			n.kinds = append(n.kinds, kind.Name)
		}
	}
	for range options.Workers {
		n.turners <- program.NewTurner()
	}
	return n
}

// mostInputs bounds the messages from outside that one round takes.
const mostInputs = 1024

func (n *Node) carries(kind *work.Kind) bool { return n.options.Homes[kind] == n.options.Name }

func (n *Node) wake() {
	select {
	case n.woken <- struct{}{}:
	default:
	}
}

// Post implements [work.Node]. A message is accepted once it has been committed.
func (n *Node) Post(ctx context.Context, to string, data *rt.Wire, done func(error)) {
	select {
	case n.inputs <- &input{to, data, done}:
		n.wake()
	case <-ctx.Done():
		done(ctx.Err())
	}
}

// Run implements [work.Node].
func (n *Node) Run(stop context.Context, idle <-chan struct{}) (report work.Report, err error) {
	defer rt.Recover(&err)
	if err := n.join(stop); stop.Err() != nil && n.renewed.Load() == nil {
		return work.Report{Outcome: work.Stopped}, nil
	} else if err != nil {
		return report, failure(err)
	}
	ctx, fence := context.WithCancelCause(context.Background())
	var helpers sync.WaitGroup
	helpers.Go(func() { n.keepLease(ctx, fence) })
	helpers.Go(func() { n.retry(ctx, func() error { return n.store.Listen(ctx, n.options.Name, n.wake) }) })
	defer helpers.Wait()
	defer fence(nil)

	settling, abandon := context.WithCancel(ctx)
	defer abandon()
	defer context.AfterFunc(stop, abandon)()
	if err = n.retry(settling, func() error { return n.settle(settling) }); err == nil {
		report.Outcome, err = n.work(ctx, stop, idle)
		if n.stopOrders(); err == nil {
			err = n.retry(ctx, func() error { return n.describe(ctx, &report) })
		}
	} else if !isLasting(err) {
		report.Outcome, err = work.Stopped, nil
	}
	if ctx.Err() != nil {
		return report, failure(context.Cause(ctx))
	}
	if err := n.store.Release(ctx, n.lease); err != nil {
		n.telemetry.Log.Warn("the lease is left to run out", "reason", err.Error())
	}
	return report, failure(err)
}

// slowPoll covers a lost notification, and shortPoll a remote mailbox that is full.
const (
	slowPoll  = time.Second
	shortPoll = 20 * time.Millisecond
)

func (n *Node) work(ctx, stop context.Context, idle <-chan struct{}) (string, error) {
	var deadline time.Time
	isOverdue := func() bool {
		if stop.Err() != nil && deadline.IsZero() {
			n.telemetry.Log.Info("draining")
			deadline = n.now().Add(n.options.Drain)
		}
		return !deadline.IsZero() && n.now().After(deadline)
	}
	for {
		inputHasEnded := isClosed(idle) && len(n.inputs) == 0
		var r *round
		err := n.retry(ctx, func() (err error) {
			if r, err = n.prepare(ctx); err == nil {
				err = n.commit(ctx, r)
			}
			if isOverdue() && err != nil && !isLasting(err) {
				return fmt.Errorf("%w, and the time to drain is over: %w", ErrUnusable, err)
			}
			return err
		})
		isDraining := !deadline.IsZero()
		switch {
		case err != nil:
			return "", err
		case n.escaped:
			return work.Escalated, nil
		case isDraining && !r.hasChanged && len(n.orders)+len(n.unfinished) == 0 || isOverdue():
			return work.Stopped, nil
		case r.hasChanged:
			continue
		case inputHasEnded && len(n.waiting) == 0 && !r.agenda.Busy:
			return work.Quiescent, nil
		}
		pause, stopping, ending := min(r.agenda.Next, slowPoll), stop.Done(), idle
		if isDraining || len(r.turns)+len(n.waiting) > 0 {
			pause = min(pause, shortPoll)
		}
		if isDraining {
			stopping = nil
		}
		if inputHasEnded {
			ending = nil
		}
		select {
		case <-time.After(pause):
		case <-n.woken:
		case <-stopping:
		case <-ending:
		case <-ctx.Done():
		}
	}
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// retry backs off until the attempt succeeds, fails for good, or the context ends.
func (n *Node) retry(ctx context.Context, attempt func() error) error {
	var streak work.Process
	for {
		err := attempt()
		if err == nil || isLasting(err) {
			return err
		} else if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		n.telemetry.Log.Warn("store", "reason", err.Error())
		select {
		case <-time.After(min(n.program.Pause(&streak, rand.Float64()), n.renewal/2)):
		case <-ctx.Done():
		}
	}
}

func isLasting(err error) bool {
	_, isFailure := errors.AsType[*rt.Failure](err)
	return isFailure || errors.Is(err, ErrFenced) || errors.Is(err, ErrForeign) || errors.Is(err, ErrUnusable)
}

// failure gives an error its code.
func failure(err error) error {
	if _, hasCode := errors.AsType[*rt.Failure](err); hasCode || err == nil {
		return err
	} else if errors.Is(err, ErrFenced) {
		return &rt.Failure{Code: "FLANG_FENCED", Message: err.Error()}
	}
	return &rt.Failure{Code: "FLANG_STORE", Message: err.Error()}
}

func (n *Node) describe(ctx context.Context, report *work.Report) error {
	report.Turns, report.States, report.Alive = n.telemetry.Turns(), map[*work.Kind]work.Value{}, map[*work.Kind]bool{}
	return n.store.Processes(ctx, n.kinds, func(row Row) (err error) {
		if kind := n.program.KindNamed(row.Kind); row.Name == row.Kind {
			report.Alive[kind] = row.Alive && !n.escaped
			report.States[kind], err = n.restore(kind, row)
		}
		return err
	})
}

func (n *Node) restore(kind *work.Kind, row Row) (work.Value, error) {
	var state work.Value
	data, err := work.ParseTagged(row.State)
	if err == nil {
		state, err = n.program.Restore(kind, data)
	}
	if err != nil {
		const advice = "the stored state of «%s» does not fit the program (%v); name a function that converts it with --migrate '%s=FUNCTION'"
		return nil, &rt.Failure{Code: "FLANG_STORE", Message: fmt.Sprintf(advice, row.Name, err, kind.Name)}
	}
	return state, nil
}
