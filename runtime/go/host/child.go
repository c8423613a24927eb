package host

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"flang/runtime/go/rt"
)

const (
	// watchEvery is how often a child is held against its limits.
	watchEvery = 20 * time.Millisecond
	// lingering is how long output is awaited from what a finished child has left running.
	lingering = time.Second
	// greatestLimit is over 30 years or 900 TiB, and still fits a Duration.
	greatestLimit = 1_000_000_000_000
)

// leaders has as its keys the processes of the children that are running, of every host.
var leaders sync.Map

// child is a process that leads a group of its own, so that killing it kills what it started.
type child struct {
	command        *exec.Cmd
	output, errors capture
	// memory is in KiB and lifetime in milliseconds. Zero is no limit.
	memory, lifetime int64
	started          time.Time
	// heard is the time of its last output, counted from started.
	heard atomic.Int64
}

type capture struct {
	owner *child
	text  strings.Builder
	size  atomic.Int64
}

func (c *capture) Write(data []byte) (int, error) {
	c.owner.heard.Store(int64(time.Since(c.owner.started)))
	if c.size.Add(int64(len(data))) <= largest {
		c.text.Write(data)
	}
	return len(data), nil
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
	if err := c.command.Start(); err != nil {
		return nil, err
	}
	leaders.Store(c.command.Process, nil)
	defer leaders.Delete(c.command.Process)
	return c.response(c.await(ctx, h.world.Timeout, h.world.Grace))
}

func newChild(order *rt.Wire) (c *child, err error) {
	var arguments []string
	for _, argument := range order.ListField("аргументы") {
		arguments = append(arguments, rt.TextFromWire(argument, "аргументы").String())
	}
	c = &child{command: exec.Command(order.TextField("программа"), arguments...)}
	c.output.owner, c.errors.owner = c, c
	c.command.Stdout, c.command.Stderr = &c.output, &c.errors
	c.command.SysProcAttr, c.command.WaitDelay = ownGroup(), lingering
	if rt.WireHas(order, "ввод") {
		c.command.Stdin = strings.NewReader(order.TextField("ввод"))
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
			return c.flooded()
		case <-ctx.Done():
			reason = ctx.Err()
			dismissGroup(c.command.Process, grace)
		case <-ticker.C:
			reason = c.breach(silence)
		}
	}
	killGroup(c.command.Process)
	<-ended
	return reason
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
	case silence > 0 && age-time.Duration(c.heard.Load()) >= silence:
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

func (c *child) response(reason error) (*rt.Wire, error) {
	output, complaints := field{"вывод", text(c.output.text.String())}, field{"ошибки", text(c.errors.text.String())}
	if limit, isOver := reason.(overLimit); isOver {
		return variant("Процесс оборван", field{"предел", number(int64(limit))}, output, complaints), nil
	} else if reason != nil {
		return nil, reason
	}
	state := c.command.ProcessState
	if signal := fatalSignal(state); signal != "" {
		return variant("Процесс убит", field{"сигнал", text(signal)}, output, complaints), nil
	}
	return variant("Процесс завершён", field{"код", number(state.ExitCode())}, output, complaints), nil
}
