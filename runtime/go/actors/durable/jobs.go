package durable

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"flang/runtime/go/actors/engine"
	"flang/runtime/go/rt"
)

// patience is how long a round waits for its handlers. A later round commits those that take longer.
const patience = 100 * time.Millisecond

// job runs a process's handler on its first mail. Handlers are pure, so its turns hold in any round that
// finds the same state and the same mail.
type job struct {
	row  Row
	mail []Mail
	// turns and err may be read once ended is closed.
	turns []turn
	err   error
	ended chan struct{}
}

// turn is a handler's answer that is not yet committed. With a fault, its message cannot be read.
type turn struct {
	mail           Mail
	state, message engine.Value
	effects        []engine.Effect
	took           time.Duration
	fault          error
	// spelled is its new state, if that has been checked. With unstorable, it has failed for what it made.
	spelled    []byte
	unstorable error
}

func (t *turn) refuse(what string, err error) {
	t.effects = []engine.Effect{{Act: engine.Failed, Name: "FLANG_STORE"}}
	t.spelled, t.unstorable = nil, fmt.Errorf("a store cannot hold %s: %w", what, err)
}

func (t *turn) hasState() bool { return t.fault == nil && t.effects[0].Act == engine.Returned }

func (j *job) holdsFor(row Row, mail []Mail) bool {
	isSame := func(a, b Mail) bool { return a.Position == b.Position && bytes.Equal(a.Body, b.Body) }
	return j.row.Kind == row.Kind && bytes.Equal(j.row.State, row.State) &&
		len(j.mail) <= len(mail) && slices.EqualFunc(j.mail, mail[:len(j.mail)], isSame)
}

// runHandlers leaves in the agenda only the ready processes whose jobs have ended.
func (r *round) runHandlers() (err error) {
	n, mail := r.node, map[string][]Mail{}
	for _, m := range r.agenda.Mail {
		mail[m.Process] = append(mail[m.Process], m)
	}
	if wary := mail[n.wary]; len(wary) > 0 {
		mail[n.wary], n.wary = wary[:1], ""
	}
	var all, fresh []*job
	for _, row := range r.agenda.Ready {
		j := n.unfinished[row.Name]
		if j == nil || !j.holdsFor(row, mail[row.Name]) {
			j = &job{row: row, mail: mail[row.Name], ended: make(chan struct{})}
			fresh = append(fresh, j)
		}
		all = append(all, j)
	}
	n.share(fresh)
	clear(n.unfinished)
	r.isCrowded, r.agenda.Ready = r.agenda.isFull(), nil
	for _, j := range all {
		if n.hasEnded(j) {
			r.agenda.Ready, r.turns, err = append(r.agenda.Ready, j.row), append(r.turns, j.turns), errors.Join(err, j.err)
		} else {
			n.unfinished[j.row.Name] = j
		}
	}
	return err
}

// share gives jobs to the workers that are free, and waits for them within its patience. One that ends
// after that wakes the node.
func (n *Node) share(jobs []*job) {
	if len(jobs) == 0 {
		return
	}
	var next, ended atomic.Int64
	var isLate atomic.Bool
	count, done := int64(len(jobs)), make(chan struct{})
	for range min(cap(n.executors), len(jobs)) {
		go func() {
			executor := <-n.executors
			defer func() { n.executors <- executor }()
			for i := next.Add(1) - 1; i < count; i = next.Add(1) - 1 {
				j := jobs[i]
				j.turns, j.err = n.runProcess(executor, j.row, j.mail)
				if close(j.ended); ended.Add(1) == count {
					close(done)
				}
				if isLate.Load() {
					n.wake()
				}
			}
		}()
	}
	select {
	case <-done:
	case <-time.After(patience):
		isLate.Store(true)
	}
}

// runProcess goes on while its turns are quick, and each leaves the process alive and the next message
// first in its box.
func (n *Node) runProcess(executor *engine.Executor, row Row, mail []Mail) (turns []turn, err error) {
	defer rt.Recover(&err)
	kind := n.program.KindNamed(row.Kind)
	state, err := n.restore(kind, row)
	if err != nil {
		return nil, err
	}
	var spent time.Duration
	for _, m := range mail {
		t := turn{mail: m, state: state}
		if t.message, t.fault = n.read(kind, m.Body); t.fault == nil {
			began := n.now()
			t.effects = slices.Clone(executor.Turn(kind, state, t.message))
			state, t.took = t.effects[0].Value, n.now().Sub(began)
			if err := n.checkActions(t.effects); err != nil {
				t.refuse("what the turn sends", err)
			}
		}
		turns = append(turns, t)
		if spent += t.took; spent > patience || slices.ContainsFunc(t.effects, endsBatch) {
			break
		}
	}
	return n.checkStates(kind, turns), nil
}

// checkStates spells only the last state, which is the one that a round nearly always commits. If a store
// cannot hold it, the turns end with the failure of the first that made such a state.
func (n *Node) checkStates(kind *engine.Kind, turns []turn) []turn {
	check := func(t *turn) (err error) {
		t.spelled, err = n.storableState(kind, t.effects[0].Value)
		return err
	}
	last := len(turns) - 1
	for last >= 0 && !turns[last].hasState() {
		last--
	}
	if last < 0 || check(&turns[last]) == nil {
		return turns
	}
	for i := range turns {
		if !turns[i].hasState() {
			continue
		} else if err := check(&turns[i]); err != nil {
			turns[i].refuse("the new state", err)
			return turns[:i+1]
		}
	}
	return turns
}

func endsBatch(effect engine.Effect) bool {
	return effect.Act == engine.Failed || effect.Act == engine.Quit || effect.Act == engine.Abort || effect.Act == engine.Continue
}
