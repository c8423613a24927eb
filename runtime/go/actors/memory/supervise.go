package memory

import (
	"math/rand/v2"
	"slices"
	"time"
)

// supervise carries out what the program's policy decides about a failure.
func (c *change) supervise(failed *process, code string) {
	n := c.node
	recovery := n.program.Recover(failed.Kind, n.history, float64(n.now())/float64(time.Millisecond), false)
	n.history = recovery.History
	n.telemetry.Failed(failed.Name, failed.Kind, code, recovery)
	c.storm(failed, recovery.RaisesAlarm)
	if recovery.AffectsFailed {
		c.restartOrStop(failed, recovery.Restarts)
	}
	if len(recovery.AffectedKinds) > 0 {
		for p := range n.names.all {
			if slices.Contains(recovery.AffectedKinds, p.Kind) {
				c.restartOrStop(p, recovery.Restarts)
			}
		}
	}
	if recovery.EndsNode {
		n.escaped = true
		n.halt(nil)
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

func (c *change) restartOrStop(p *process, restarts bool) {
	c.hold(p).epoch++
	c.cancelOrders(p)
	c.node.program.RestartOrStop(&p.Process, restarts)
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
