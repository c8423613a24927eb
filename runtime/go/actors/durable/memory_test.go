package durable

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"flang/runtime/go/actors/engine"
)

// memoryStore is a [Store] on a virtual clock, for one goroutine.
type memoryStore struct {
	clock     time.Time
	nodes     map[string]*storedNode
	processes map[string]Row
	mail      map[string][]Mail
	waits     []storedWait
	dropped   []Dropped
	serial    int64
	// refuses is asked before each call. A commit asks again once it has been made.
	refuses func(node string, isMade bool) bool
	// onCommit sees each commit before it is made.
	onCommit func(Lease, Changes)
	// trustsLeases is a defect: a commit does not check the incarnation.
	trustsLeases bool
}

type storedNode struct {
	incarnation, round int64
	expires            time.Time
	memory             Memory
}

type storedWait struct {
	Wait
	node string
}

var errRefused = errors.New("the store does not answer")

func (s *memoryStore) Now() float64    { return float64(s.clock.UnixMilli()) }
func (s *memoryStore) Population() int { return len(s.processes) }

func (s *memoryStore) Holds(node string) bool {
	return s.nodes[node] != nil && s.nodes[node].expires.After(s.clock)
}

func (s *memoryStore) holds(lease Lease) bool {
	n := s.nodes[lease.Node]
	return n.incarnation == lease.Incarnation && n.expires.After(s.clock)
}

func (s *memoryStore) Acquire(_ context.Context, node, _ string, term time.Duration, review func(Contents) (Conversions, error)) (Lease, error) {
	n := cmp.Or(s.nodes[node], &storedNode{})
	if s.refuses(node, false) {
		return Lease{}, errRefused
	} else if n.expires.After(s.clock) {
		return Lease{}, ErrHeld
	} else if _, err := review(memoryContents{s}); err != nil {
		return Lease{}, err
	}
	s.nodes[node], n.incarnation, n.expires = n, n.incarnation+1, s.clock.Add(term)
	return Lease{node, n.incarnation, term}, nil
}

func (s *memoryStore) Renew(_ context.Context, lease Lease) (living []string, _ error) {
	if s.refuses(lease.Node, false) {
		return nil, errRefused
	} else if !s.holds(lease) {
		return nil, ErrFenced
	}
	s.nodes[lease.Node].expires = s.clock.Add(lease.Term)
	for name, n := range s.nodes {
		if n.expires.After(s.clock) {
			living = append(living, name)
		}
	}
	return living, nil
}

func (s *memoryStore) Release(context.Context, Lease, bool) error { return errors.ErrUnsupported }

func (s *memoryStore) Listen(context.Context, string, func()) error { return errors.ErrUnsupported }

func (s *memoryStore) Strays(context.Context) ([]Stray, error) { return nil, nil }

func (s *memoryStore) rows(keep func(Row) bool) (rows []Row) {
	for _, name := range slices.Sorted(maps.Keys(s.processes)) {
		if keep(s.processes[name]) {
			rows = append(rows, s.processes[name])
		}
	}
	return rows
}

func (s *memoryStore) Lock(names []string) (rows []Row, _ error) {
	for _, name := range names {
		if row, isThere := s.processes[name]; isThere {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func (s *memoryStore) LockKinds(kinds []string) ([]Row, error) {
	return s.rows(func(row Row) bool { return slices.Contains(kinds, row.Kind) }), nil
}

func (s *memoryStore) Prune(context.Context, time.Duration) error { return errors.ErrUnsupported }

func (s *memoryStore) Named(context.Context, []string, func(Row) error) error {
	return errors.ErrUnsupported
}

type memoryContents struct{ *memoryStore }

func visit(rows []Row, each func(Row) error) (err error) {
	for _, row := range rows {
		err = errors.Join(err, each(row))
	}
	return err
}

func (c memoryContents) Named(names []string, each func(Row) error) error {
	rows, _ := c.Lock(names)
	return visit(rows, each)
}

func (c memoryContents) Processes(kinds []string, each func(Row) error) error {
	rows, _ := c.LockKinds(kinds)
	return visit(rows, each)
}

func (c memoryContents) Mail(kinds []string, each func(string, Mail) error) error {
	return c.Processes(kinds, func(row Row) (err error) {
		for _, m := range c.mail[row.Name] {
			err = errors.Join(err, each(row.Kind, m))
		}
		return err
	})
}

func (c memoryContents) Waits(each func(string, Wait) error) (err error) {
	for _, w := range c.waits {
		err = errors.Join(err, each(c.processes[w.To].Kind, w.Wait))
	}
	return err
}

func (s *memoryStore) Fetch(_ context.Context, lease Lease, kinds []string) (Agenda, error) {
	if s.refuses(lease.Node, false) {
		return Agenda{}, errRefused
	}
	n := s.nodes[lease.Node]
	agenda := Agenda{Round: n.round, Memory: n.memory, Busy: len(s.waits) > 0}
	for _, row := range s.rows(func(row Row) bool { return row.Alive && row.Size > 0 }) {
		if agenda.Busy = true; slices.Contains(kinds, row.Kind) && row.PausedUntil <= s.Now() {
			agenda.Ready = append(agenda.Ready, row)
			agenda.Mail = append(agenda.Mail, s.mail[row.Name][:min(row.Size, 4)]...)
		}
	}
	for _, wait := range s.waits {
		if wait.node == lease.Node && (wait.Owner != "" || wait.Due <= s.Now()) {
			agenda.Waits = append(agenda.Waits, wait.Wait)
		}
	}
	slices.SortStableFunc(agenda.Waits, func(a, b Wait) int { return cmp.Compare(a.Due, b.Due) })
	return agenda, nil
}

func (s *memoryStore) Commit(_ context.Context, lease Lease, round int64, decide func(View) (Changes, error)) error {
	n := s.nodes[lease.Node]
	switch {
	case s.refuses(lease.Node, false):
		return errRefused
	case !s.holds(lease) && !s.trustsLeases:
		return ErrFenced
	case n.round != round:
		return ErrStale
	}
	c, err := decide(s)
	if err != nil {
		return err
	}
	s.onCommit(lease, c)
	n.round, n.memory = n.round+1, c.Memory
	for _, taken := range c.Taken {
		s.mail[taken.Process] = slices.DeleteFunc(s.mail[taken.Process], func(m Mail) bool { return m.Position == taken.Position })
	}
	for _, name := range c.Forgotten {
		delete(s.processes, name)
	}
	for _, row := range slices.Concat(c.Born, c.Changed) {
		if row.State == nil {
			row.State = s.processes[row.Name].State
		}
		s.processes[row.Name] = row
	}
	for _, m := range c.Posted {
		s.mail[m.Process] = append(s.mail[m.Process], m)
		slices.SortFunc(s.mail[m.Process], func(a, b Mail) int { return cmp.Compare(a.Position, b.Position) })
	}
	s.waits = slices.DeleteFunc(s.waits, func(wait storedWait) bool { return slices.Contains(c.Ended, wait.ID) })
	for _, wait := range c.Waits {
		s.serial++
		wait.ID = s.serial
		s.waits = append(s.waits, storedWait{wait, lease.Node})
	}
	s.dropped = append(s.dropped, c.Dropped...)
	if s.refuses(lease.Node, true) {
		return errRefused
	}
	return nil
}

// spoil leaves a row that no turn can read.
func (s *memoryStore) spoil(kind *engine.Kind) {
	row := s.processes[kind.Name]
	row.Size, row.Last = row.Size+1, row.Last+1
	s.processes[kind.Name] = row
	s.mail[kind.Name] = append(s.mail[kind.Name], Mail{kind.Name, row.Last, []byte(`{"n":`), s.Now()})
}
