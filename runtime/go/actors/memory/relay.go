package memory

import "flang/runtime/go/actors/engine"

// relay commits the commonest turn, one that sends a single message to where its process last sent, by
// moving the mail that it took. With anything to bound, watch or record, it leaves the turn to a [change].
func (w *worker) relay(p *process, epoch uint32, effects []engine.Effect) (done, goesOn bool) {
	to := p.partner
	if len(effects) != 2 || effects[0].Act != engine.Returned || effects[1].Act != engine.Send ||
		to == nil || to == p || to.Name != effects[1].Name || to.Kind.MessageType != effects[1].Type ||
		to.Kind.Capacity > 0 || p.Kind.Capacity > 0 || w.node.program.Journal != nil {
		return false, false
	}
	p.lock.Lock()
	if p.epoch != epoch || p.storming || !to.lock.TryLock() {
		p.lock.Unlock()
		return false, false
	}
	if done = to.Alive; done {
		m := p.take()
		p.State, p.Streak, m.body, m.sent = effects[0].Value, 0, effects[1].Value, w.stamp()
		to.append(m)
		if to.ready() && !to.scheduled {
			to.scheduled, w.next = true, to
		}
		goesOn = p.ready()
		if p.scheduled = goesOn; goesOn {
			w.ahead.read(p)
		} else if w.next != nil {
			w.ahead.read(to)
		}
		w.tally[p.Kind.Index].Add(1)
	}
	to.lock.Unlock()
	p.lock.Unlock()
	return done, goesOn
}
