package durable

import (
	"context"
	"errors"
	"time"

	"flang/runtime/go/actors/engine"
)

// Store keeps all that a program's nodes know. Times are its own clock's, in milliseconds, and values
// are in tagged JSON. Any error but those below may pass, and is tried again.
type Store interface {
	// Acquire gives the node a new incarnation, once review has passed what the store holds, and makes the
	// conversions that review gives. It fails with ErrHeld, ErrForeign or review's error, and has then
	// changed nothing. The lease runs from after the review.
	Acquire(ctx context.Context, node, program string, term time.Duration, review func(Contents) (Conversions, error)) (Lease, error)
	// Renew gives the nodes that are not lost: those whose leases hold, and those that are away. It fails
	// with ErrFenced.
	Renew(ctx context.Context, lease Lease) (sound []string, err error)
	// Release ends a lease. A node that has stopped cleanly is away until its next incarnation.
	Release(ctx context.Context, lease Lease, isClean bool) error
	// Fetch reads, at one moment, what a node that carries these kinds has to do.
	Fetch(ctx context.Context, lease Lease, kinds []string) (Agenda, error)
	// Commit makes all the changes that decide gives, or none. It first locks the lease, and fails with
	// ErrFenced, or with ErrStale unless the node's last round is the one given. After any other error
	// the changes may have been made; the next Fetch tells.
	Commit(ctx context.Context, lease Lease, round int64, decide func(View) (Changes, error)) error
	// Named gives the processes of these names.
	Named(ctx context.Context, names []string, each func(Row) error) error
	// Strays counts what is kept of the kinds that the program lacks, in the order of their names.
	Strays(ctx context.Context) ([]Stray, error)
	// Prune deletes the records of failures and of dropped mail that are older than this.
	Prune(ctx context.Context, age time.Duration) error
	// Listen calls wake when another node may have left work, until the context ends or it fails.
	Listen(ctx context.Context, node string, wake func()) error
}

// The answers of a store that do not pass with time, and ErrHeld and ErrStale, which do.
var (
	ErrFenced   = errors.New("another incarnation has taken this node's place, or its lease has run out")
	ErrForeign  = errors.New("a living node runs another program, or has another placement")
	ErrUnusable = errors.New("the store cannot be used")
	ErrHeld     = errors.New("the lease of this node's last incarnation still holds")
	ErrStale    = errors.New("an earlier round has been committed after all")
)

// Contents are what a store holds when a node asks for its place.
type Contents interface {
	Named(names []string, each func(Row) error) error
	Processes(kinds []string, each func(Row) error) error
	// Mail gives that of the processes of these kinds.
	Mail(kinds []string, each func(kind string, m Mail) error) error
	// Waits gives every node's. The kind is the addressee's, or "" if there is no such process.
	Waits(each func(kind string, w Wait) error) error
}

// Conversions are new values for rows that are there.
type Conversions struct {
	States []Row
	Mail   []Mail
	Timers []Wait
}

// Lease is a node's right to write.
type Lease struct {
	Node        string
	Incarnation int64
	Term        time.Duration
}

// Row is a process.
type Row struct {
	Name, Kind     string
	State          []byte
	Alive, Keyed   bool
	Size, Reserved int32
	// Last is the greatest position that its mail has had.
	Last        int64
	Streak      int32
	PausedUntil float64
}

// Stray is what a store still has of a kind that the program has no longer.
type Stray struct {
	Kind                   string
	Processes, Mail, Waits int64
}

// Mail is a message in a mailbox, whose order is that of the positions.
type Mail struct {
	Process  string
	Position int64
	Body     []byte
	Sent     float64
}

// Wait is a timer, or an order if it has an Owner. The store gives it its ID.
type Wait struct {
	ID int64
	engine.Pending
	Owner, OwnerKind string
	Due              float64
	Body             []byte
	// Takers are the kinds that its addressee could be of, under the program that made it. Unlike the name
	// of a type, they mean the same to the next program. An agenda leaves them out.
	Takers []string
}

// Dropped is a message that no turn will take, or an order that will get no answer.
type Dropped struct {
	To, Reason string
	Body       []byte
	IsOrder    bool
}

// Failure is the record of a failed turn, or of a process that a supervisor dealt with because of Cause.
type Failure struct {
	Process, Kind, Cause             string
	Code, Reason, Ruling, Supervisor string
	// State is the one before the turn or the ruling; nil stands for the committed one. Only a failed turn
	// has a Message, and a NextState if its handler gave one.
	State, Message, NextState []byte
}

// Memory is what a node keeps besides its processes.
type Memory struct {
	History engine.History `json:"history"`
	// Runs are the titles of those whose messages have been given.
	Runs []string `json:"runs"`
}

// Agenda is what a node has to do.
type Agenda struct {
	Round  int64
	Memory Memory
	// Ready are living processes with mail, the longest unserved first, and Mail has the first of each's.
	Ready []Row
	Mail  []Mail
	// Waits are the node's timers that are due, earliest first, and all its orders.
	Waits []Wait
	// Next is the time until its next timer or the end of a back-off; an hour at most.
	Next time.Duration
	// Busy is set while any node has a wait, or mail for a living process of a kind that the program has.
	Busy bool
}

// The most that one [Agenda] has.
const (
	MostProcesses = 256
	MostMail      = 64
	MostTimers    = 1024
	// MostBytes bounds the states with the first message of each, and apart from them the timers; only the
	// last one may pass it. A process's further mail has an equal share of as much again.
	MostBytes = 16 << 20
)

func (a *Agenda) isFull() bool {
	size := 0
	for _, row := range a.Ready {
		size += len(row.State)
	}
	for _, m := range a.Mail {
		size += len(m.Body)
	}
	return len(a.Ready) == MostProcesses || size >= MostBytes
}

// View reads inside a commit, and keeps other nodes from changing what it has read.
type View interface {
	Now() float64
	Population() int
	// Holds tells whether a node has a lease.
	Holds(node string) bool
	Lock(names []string) ([]Row, error)
	LockKinds(kinds []string) ([]Row, error)
}

// Changes are made in the order of the fields. A changed row with no state keeps the one it has.
type Changes struct {
	Memory        Memory
	Failures      []Failure
	Taken         []Mail
	Forgotten     []string
	Born, Changed []Row
	Posted        []Mail
	Ended         []int64
	Waits         []Wait
	Dropped       []Dropped
}
