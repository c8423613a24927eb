package host

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"flang/runtime/go/rt"
)

const (
	// watchEvery is how often a child is held against its limits.
	watchEvery = 20 * time.Millisecond
	// lingering is how long what a finished child has left running may be silent, before it is taken for
	// a daemon that will say no more.
	lingering = 5 * time.Second
	// closing is how long a pipe may take to end once nothing more is expected of it.
	closing = time.Second
	// greatestLimit is over 30 years or 900 TiB, and still fits a Duration.
	greatestLimit = 1_000_000_000_000
)

var errCannotHide = fault("DENIED", "--no-env forbids children here, because this system cannot hide the environment from them")

// leaders has as its keys the processes of the children that are running, of every host.
var leaders sync.Map

// child is a process that leads a group of its own, so that killing it kills what it started.
type child struct {
	command        *exec.Cmd
	family         *family
	output, errors capture
	// memory is in KiB and lifetime in milliseconds. Zero is no limit.
	memory, lifetime int64
	started          time.Time
	// heard is the time of its last output, counted from started.
	heard atomic.Int64
}

func (c *child) hear() { c.heard.Store(int64(time.Since(c.started))) }

func (c *child) quietFor() time.Duration {
	return time.Since(c.started) - time.Duration(c.heard.Load())
}

// leftovers are the groups of children that have ended and left something running. That dies with a
// host that is killed, and outlives one that is closed.
type leftovers struct {
	lock     sync.Mutex
	families []*family
}

func (l *leftovers) add(f *family) {
	if f.leave(); !f.isAlive() {
		return
	}
	l.lock.Lock()
	defer l.lock.Unlock()
	l.families = append(slices.DeleteFunc(l.families, func(f *family) bool { return !f.isAlive() }), f)
}

func (l *leftovers) release() {
	l.lock.Lock()
	defer l.lock.Unlock()
	for _, f := range l.families {
		f.release()
	}
}

// overLimit is the limit of the order that a child has passed.
type overLimit int64

func (overLimit) Error() string { return "the process passed its limit" }

func (h *Host) spawn(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	c, err := newChild(order)
	if err != nil {
		return nil, err
	}
	h.children.RLock()
	defer h.children.RUnlock()
	if err := errors.Join(h.life.Err(), ctx.Err()); err != nil {
		return nil, err
	}
	c.command.Dir, c.started = h.world.Folder, time.Now()
	if err := c.start(h.world.Denied[Env]); err != nil {
		return nil, err
	}
	leaders.Store(c.command.Process, nil)
	defer leaders.Delete(c.command.Process)
	defer h.leftovers.add(c.family)
	reason := c.await(ctx, h.world.Timeout, h.world.Grace)
	if reason == nil && c.command.ProcessState.Success() && rt.WireHas(order, "октеты") {
		return octetsRead(c.output.bytes()), nil
	}
	return c.response(reason, takesAnyBytes(ctx))
}

func (c *child) start(hidesEnvironment bool) (err error) {
	output, err := c.output.open(c)
	if err != nil {
		return err
	}
	defer output.Close()
	complaints, err := c.errors.open(c)
	if err != nil {
		return err
	}
	defer complaints.Close()
	c.command.Stdout, c.command.Stderr = output, complaints
	dieWithHost(c.command)
	if hidesEnvironment {
		err = startWithoutEnvironment(c.command)
	} else {
		err = c.command.Start()
	}
	if err != nil {
		return err
	}
	if c.family, err = newFamily(c.command.Process.Pid); err != nil {
		killGroup(c.command.Process)
		c.command.Wait() // It tells only of the kill.
	}
	return err
}

func newChild(order *rt.Wire) (c *child, err error) {
	var arguments []string
	for _, argument := range order.ListField("аргументы") {
		arguments = append(arguments, rt.TextFromWire(argument, "аргументы").String())
	}
	c = &child{command: exec.Command(order.TextField("программа"), arguments...)}
	c.command.SysProcAttr, c.command.WaitDelay = ownGroup(), closing
	if rt.WireHas(order, "ввод") {
		c.command.Stdin = strings.NewReader(order.TextField("ввод"))
	}
	if rt.WireHas(order, "октеты") {
		data, err := octetsOf(order)
		if err != nil {
			return nil, err
		}
		c.command.Stdin = bytes.NewReader(data)
	}
	if rt.WireHas(order, "память") {
		if c.memory, err = whole(order, "память", 0, greatestLimit); err != nil {
			return nil, err
		}
		if c.memory > 0 && !measuresMemory {
			return nil, fault("NOT_WIRED", "this host cannot limit the memory of a process")
		}
		c.lifetime, err = whole(order, "срок", 0, greatestLimit)
	}
	return c, err
}

// await returns once the child has ended, with the reason if it had to be killed.
func (c *child) await(ctx context.Context, silence, grace time.Duration) (reason error) {
	ended := make(chan error, 1)
	go func() { ended <- c.command.Wait() }()
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	for reason == nil {
		select {
		case err := <-ended:
			if c.command.ProcessState == nil {
				return err
			}
			return c.linger(ctx, silence)
		case <-ctx.Done():
			reason = ctx.Err()
			c.family.follow(true)
			dismissGroup(c.command.Process, grace)
		case <-ticker.C:
			reason = c.breach(silence)
			c.family.follow(reason != nil)
		}
	}
	c.family.kill()
	killGroup(c.command.Process)
	<-ended
	c.output.finish(closing)
	c.errors.finish(closing)
	return reason
}

// linger reads on once the child has exited, as what it started may still be writing. It ends when the
// streams do, when they fall quiet, or when a limit of time is up.
func (c *child) linger(ctx context.Context, silence time.Duration) (reason error) {
	c.hear()
	exited := time.Now()
	isOver := func() bool {
		waited := time.Since(exited)
		isLate := silence > 0 && waited >= silence || c.lifetime > 0 && time.Since(c.started).Milliseconds() >= c.lifetime
		return reason != nil || c.quietFor() >= lingering || isLate && waited >= closing
	}
	for _, stream := range []*capture{&c.output, &c.errors} {
		for !isOver() && !stream.endsWithin(watchEvery) {
			reason = cmp.Or(ctx.Err(), c.flooded())
		}
		stream.finish(0)
	}
	return cmp.Or(reason, c.flooded())
}

func (c *child) flooded() error {
	if max(c.output.size.Load(), c.errors.size.Load()) > largest {
		return errTooLarge
	}
	return nil
}

func (c *child) breach(silence time.Duration) error {
	age := time.Since(c.started)
	switch {
	case c.lifetime > 0 && age.Milliseconds() >= c.lifetime:
		return overLimit(c.lifetime)
	case silence > 0 && c.quietFor() >= silence:
		return fault("TIMEOUT", "%s was silent for %d ms, and was killed", c.command.Args[0], silence.Milliseconds())
	case c.memory > 0:
		used, err := groupMemory(c.command.Process.Pid)
		if err != nil {
			return err
		} else if used > c.memory {
			return overLimit(c.memory)
		}
	}
	return c.flooded()
}

func (c *child) response(reason error, keepsAllBytes bool) (*rt.Wire, error) {
	limit, isOver := reason.(overLimit)
	if reason != nil && !isOver {
		return nil, reason
	}
	state := c.command.ProcessState
	signal := fatalSignal(state)
	said := func(stream *capture) *rt.Wire {
		data := stream.bytes()
		// A kill may fall in the middle of a character, which does not make the rest any less text.
		if (isOver || signal != "") && !keepsAllBytes {
			data = data[:wholeCharacters(data)]
		}
		return text(string(data))
	}
	output, complaints := field{"вывод", said(&c.output)}, field{"ошибки", said(&c.errors)}
	switch {
	case isOver:
		return variant("Процесс оборван", field{"предел", number(int64(limit))}, output, complaints), nil
	case signal != "":
		return variant("Процесс убит", field{"сигнал", text(signal)}, output, complaints), nil
	}
	return variant("Процесс завершён", field{"код", number(state.ExitCode())}, output, complaints), nil
}
