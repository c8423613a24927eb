package engine

import (
	"context"
	"time"

	"flang/runtime/go/rt"
)

// Node runs a program's processes.
type Node interface {
	// Post gives a process a message from outside, and calls done once, when it is accepted or refused.
	// It is refused if there is no such process, or the data is no message for it. While mailboxes are
	// full, Post waits.
	Post(ctx context.Context, to string, data *rt.Wire, done func(error))
	// Run works until a failure passes the top supervisor, or the context ends and the node has drained.
	// Once idle is closed it also ends when nothing is left to do.
	Run(ctx context.Context, idle <-chan struct{}) (Report, error)
}

// NoAddressee is the refusal of a message from outside.
func NoAddressee(name string) error {
	return &rt.Failure{Code: "FLANG_UNKNOWN_PROCESS", Message: "there is no living process «" + name + "»"}
}

// Options are those of every node.
type Options struct {
	Workers      int
	MaxProcesses int
	// Given are the first messages.
	Given []Post
	// Perform carries out an order, and gives up when its context ends.
	Perform func(ctx context.Context, order *rt.Wire) *rt.Wire
	// Deadline bounds an order, unless it is 0. A turn or an order that takes half of it raises an alarm.
	Deadline time.Duration
	// Drain is how long a node that is told to stop goes on with the work that it has.
	Drain time.Duration
}

// How a node can end.
const (
	Quiescent = "quiescent"
	Escalated = "escalated"
	Stopped   = "stopped"
)

// Report is how a node ended.
type Report struct {
	Outcome string
	Turns   int64
	// States and Alive are those of the declared processes that it carries.
	States map[*Kind]Value
	Alive  map[*Kind]bool
	Lost   Lost
}

// Lost counts what a node was given or had promised, and neither did nor stored.
type Lost struct {
	// Refused are lines of input.
	Refused int64 `json:"refused"`
	// Dropped are messages, timers and answers that found their process dead or unknown.
	Dropped int64 `json:"dropped"`
	// Mail and Timers are those that were left at the end.
	Mail   int64 `json:"mail"`
	Timers int64 `json:"timers"`
	// Orders were cancelled, with their process or with the node.
	Orders int64 `json:"orders"`
}

// Attend performs a process's order under the deadline.
func (o Options) Attend(ctx context.Context, t *Telemetry, name string, kind *Kind, order *rt.Wire) *rt.Wire {
	if o.Deadline > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, o.Deadline)
		defer cancel()
		raised := make(chan struct{})
		late := time.AfterFunc(o.Deadline/2, func() {
			t.Alarm("long order", name, kind, true)
			close(raised)
		})
		defer func() {
			if !late.Stop() {
				<-raised
				t.Alarm("long order", name, kind, false)
			}
		}()
	}
	return o.Perform(ctx, order)
}
