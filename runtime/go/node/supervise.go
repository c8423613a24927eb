package node

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"flang/runtime/go/work"
)

// supervise carries out what the program's policy decides about a failure.
func (c *change) supervise(failed *process, code string) {
	n := c.node
	judgement := n.program.Judge(failed.kind, n.history, float64(n.now())/float64(time.Millisecond))
	n.history = judgement.History
	n.telemetry.Failed(failed.name, failed.kind, code, judgement)
	c.storm(failed, judgement.Storm && judgement.Ruling == work.Restart)
	switch {
	case judgement.Ruling == work.Unsupervised:
	case judgement.Ruling == work.Escaped:
		n.escaped = true
		for p := range n.names.all {
			c.treat(p, work.Stop)
		}
		n.halt(nil)
	case len(judgement.Kinds) == 0:
		c.treat(failed, judgement.Ruling)
	default:
		for p := range n.names.all {
			if slices.Contains(judgement.Kinds, p.kind) {
				c.treat(p, judgement.Ruling)
			}
		}
	}
	if failed.alive {
		failed.streak = min(failed.streak, math.MaxUint16-1) + 1
		if pause := n.program.BackOff(int(failed.streak), rand.Float64()); pause > 0 {
			failed.paused = true
			c.setTimer(pause, func(c *change) { c.hold(failed).paused = false })
		}
	}
}

// treat restarts or stops a process. A restart keeps the mailbox and the timers; a stop keeps the state.
func (c *change) treat(p *process, ruling string) {
	c.hold(p).epoch++
	c.cancelOrders(p)
	if p.alive = ruling == work.Restart; p.alive {
		p.state = p.kind.Initial
		c.node.telemetry.Restarted(p.kind)
	}
}

// succeed notes a turn that did not fail.
func (c *change) succeed(p *process) {
	p.streak = 0
	c.storm(p, false)
}

func (c *change) storm(p *process, on bool) {
	if p.storming != on {
		p.storming = on
		c.node.telemetry.Alarm("restart storm", p.name, p.kind, on)
	}
}
