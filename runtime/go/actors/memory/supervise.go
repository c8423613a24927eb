package memory

import (
	"math/rand/v2"
	"slices"
	"time"

	"flang/runtime/go/actors/engine"
)

// supervise carries out what the program's policy decides about a failure.
func (c *change) supervise(failed *process, code string) {
	n := c.node
	judgement := n.program.Judge(failed.Kind, n.history, float64(n.now())/float64(time.Millisecond))
	n.history = judgement.History
	n.telemetry.Failed(failed.Name, failed.Kind, code, judgement)
	c.storm(failed, judgement.Storm && judgement.Ruling == engine.Restart)
	switch {
	case judgement.Ruling == engine.Unsupervised:
	case judgement.Ruling == engine.Escaped:
		n.escaped = true
		for p := range n.names.all {
			c.treat(p, engine.Stop)
		}
		n.halt(nil)
	case len(judgement.Kinds) == 0:
		c.treat(failed, judgement.Ruling)
	default:
		for p := range n.names.all {
			if slices.Contains(judgement.Kinds, p.Kind) {
				c.treat(p, judgement.Ruling)
			}
		}
	}
	if failed.Alive {
		if pause := n.program.Pause(&failed.Process, rand.Float64()); pause > 0 {
			failed.paused = true
			n.timers.pauses++
			c.setTimer(pause, func(c *change) {
				c.hold(failed).paused = false
				n.timers.pauses--
			})
		}
	}
}

func (c *change) treat(p *process, ruling string) {
	c.hold(p).epoch++
	c.cancelOrders(p)
	c.node.program.Treat(&p.Process, ruling)
}

// succeed notes a turn that did not fail.
func (c *change) succeed(p *process) {
	p.Streak = 0
	c.storm(p, false)
}

func (c *change) storm(p *process, on bool) {
	if p.storming != on {
		p.storming = on
		c.node.telemetry.Alarm("restart storm", p.Name, p.Kind, on)
	}
}
