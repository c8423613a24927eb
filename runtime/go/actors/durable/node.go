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

	"flang/runtime/go/actors/engine"
	"flang/runtime/go/rt"
)

// Options are those of a node on a store.
type Options struct {
	engine.Options
	Name string
	// Homes has the node of each kind, and Identity is the same for nodes that may work together.
	Homes    map[*engine.Kind]string
	Identity string
	Term     time.Duration
	// Title is that of the run whose messages are Given. A store gets them once.
	Title string
	// Migrations name the function that converts the stored states of a kind, where they no longer fit,
	// and MessageMigrations the one for its mail and timers.
	Migrations, MessageMigrations map[*engine.Kind]string
	// Keep is how long the records of failures and dropped mail last, or 0 for ever.
	Keep time.Duration
}

// Node is a [engine.Node].
type Node struct {
	program   *engine.Program
	telemetry *engine.Telemetry
	store     Store
	options   Options
	// kinds are the names of those that it carries.
	kinds []string
	// takers are the names of the kinds that accept each type, and initial has their first states, spelled.
	takers  map[string][]string
	initial map[*engine.Kind][]byte
	// executors are those of the workers that are free.
	executors chan *engine.Executor
	tally     engine.Tally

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
	// renewed is when the last renewal that succeeded was sent, and sound is what it answered.
	renewed atomic.Pointer[time.Time]
	sound   atomic.Pointer[[]string]

	inputs chan *input
	woken  chan struct{}
	// The rest belongs to the rounds.
	waiting []*input
	// unfinished has the jobs that the last round went on without, by process.
	unfinished map[string]*job
	// wary is a process whose next job takes one message, so that its state is checked after that turn.
	wary string
	// unsure is the last round, if its commit failed and may have been made.
	unsure  *round
	orders  map[int64]*order
	running sync.WaitGroup
	proxies map[*engine.Kind]proxy
	alarms  map[alarm]bool
	escaped bool
}

type input struct {
	to   string
	data *rt.Wire
	done func(error)
}

// New does not yet touch the store.
func New(program *engine.Program, store Store, options Options) *Node {
	n := &Node{
		program: program, telemetry: program.Telemetry, store: store, options: options,
		tally: program.Telemetry.NewTally(), now: time.Now, chance: rand.Float64,
		mayRun:    func(p *process) bool { return p.Alive && !p.hasDied },
		hasEnded:  func(j *job) bool { return isClosed(j.ended) },
		executors: make(chan *engine.Executor, options.Workers), unfinished: map[string]*job{},
		inputs: make(chan *input, mostInputs), woken: make(chan struct{}, 1),
		orders: map[int64]*order{}, proxies: map[*engine.Kind]proxy{}, alarms: map[alarm]bool{},
		takers: map[string][]string{}, initial: map[*engine.Kind][]byte{},
	}
	n.start = n.perform
	n.renewal, n.fenceAfter = program.Lease(options.Term)
	for _, kind := range program.Kinds {
		n.takers[kind.MessageType] = append(n.takers[kind.MessageType], kind.Name)
		if n.carries(kind) {
			n.kinds = append(n.kinds, kind.Name)
		}
	}
	for range options.Workers {
		n.executors <- program.NewExecutor()
	}
	return n
}

// mostInputs bounds the messages from outside that one round takes.
const mostInputs = 1024

func (n *Node) carries(kind *engine.Kind) bool { return n.options.Homes[kind] == n.options.Name }

func (n *Node) wake() {
	select {
	case n.woken <- struct{}{}:
	default:
	}
}

// Post implements [engine.Node]. A message is accepted once it has been committed.
func (n *Node) Post(ctx context.Context, to string, data *rt.Wire, done func(error)) {
	select {
	case n.inputs <- &input{to, data, done}:
		n.wake()
	case <-ctx.Done():
		done(ctx.Err())
	}
}

// Run implements [engine.Node].
func (n *Node) Run(stop context.Context, idle <-chan struct{}) (report engine.Report, err error) {
	defer rt.Recover(&err)
	if err := n.join(stop); stop.Err() != nil && n.renewed.Load() == nil {
		return engine.Report{Outcome: engine.Stopped}, nil
	} else if err != nil {
		return report, failure(err)
	}
	ctx, fence := context.WithCancelCause(context.Background())
	var helpers sync.WaitGroup
	helpers.Go(func() { n.keepLease(ctx, fence) })
	if len(n.kinds) < len(n.program.Kinds) {
		helpers.Go(func() { n.retry(ctx, func() error { return n.store.Listen(ctx, n.options.Name, n.wake) }) })
	}
	if n.options.Keep > 0 {
		helpers.Go(func() { n.prune(ctx) })
	}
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
		report.Outcome, err = engine.Stopped, nil
	}
	if ctx.Err() != nil {
		return report, failure(context.Cause(ctx))
	}
	n.leave(ctx, !n.escaped && (err == nil || stop.Err() != nil))
	return report, failure(err)
}

// prune deletes old records at the start, and then every minute.
func (n *Node) prune(ctx context.Context) {
	for ctx.Err() == nil {
		if err := n.store.Prune(ctx, n.options.Keep); err != nil && ctx.Err() == nil {
			n.telemetry.Log.Warn("old records are not deleted", "reason", err.Error())
		}
		select {
		case <-time.After(time.Minute):
		case <-ctx.Done():
		}
	}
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
			return engine.Escalated, nil
		case isDraining && !r.hasChanged && len(n.orders)+len(n.unfinished) == 0 || isOverdue():
			return engine.Stopped, nil
		case r.hasChanged:
			continue
		case inputHasEnded && len(n.waiting) == 0 && !r.agenda.Busy:
			return engine.Quiescent, nil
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
	var streak engine.Process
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

func (n *Node) describe(ctx context.Context, report *engine.Report) error {
	report.Turns, report.States, report.Alive = n.telemetry.Turns(), map[*engine.Kind]engine.Value{}, map[*engine.Kind]bool{}
	return n.store.Named(ctx, n.kinds, func(row Row) (err error) {
		kind := n.program.KindNamed(row.Kind)
		report.Alive[kind] = row.Alive && !n.escaped
		report.States[kind], err = n.restore(kind, row)
		return err
	})
}
