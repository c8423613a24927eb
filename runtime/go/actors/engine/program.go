// Package engine is what the two nodes of working mode share, the one in memory and the one on a store:
// the program's turns and policies, its journal, and its telemetry. It decides nothing itself; every
// decision is a function of self/scheduler/services/working-mode.flang.
package engine

import (
	"errors"
	"fmt"
	"math"

	"flang/runtime/go/rt"
)

// Value is a state, a message or an order, as the program holds it. Values are immutable.
type Value = any

// Effect is one thing that a turn did. Its Act says which of its fields count.
type Effect = rt.Effect

// The acts, by the names that the program writes and a journal records. The first effect of a turn is
// Returned or Failed, and its actions follow in order.
const (
	Returned = "returned" // Value is the new state.
	Failed   = "failed"   // Name is the failure's code.
	Send     = "send"     // Value, of the type Type, goes to Name.
	After    = "after"    // Likewise, after Delay milliseconds.
	Quit     = "quit"     // A normal stop.
	Abort    = "abort"    // A stop for the reason Name, which is a failure.
	Postpone = "postpone"
	Continue = "continue"
	Spawn    = "spawn"   // A process Name of the kind Kind gets Value.
	Deliver  = "deliver" // Likewise, unless it is there already.
	Request  = "request" // Value is an order, and its answer, of the type Type, goes to Name.
)

// Kind is a declared process, and the pattern of those that are spawned from it.
type Kind struct {
	// Index is its place in [Program.Kinds].
	Index       int
	Name        string
	Initial     Value
	MessageType string
	// Capacity is 0 for a mailbox without a bound.
	Capacity int
	// The alarm of a deep mailbox turns on at one size, and off at the other.
	AlarmOn, AlarmOff float64
	position          *rt.Wire
	// These are handles on the program's functions.
	handler, checkState, checkMessage *rt.Wire
}

// Post is a message for a process.
type Post struct {
	To      string
	Message Value
}

// Program is a compiled program with processes. Any number of goroutines may share one.
type Program struct {
	// Hash identifies its sources.
	Hash  string
	Kinds []*Kind
	// StopOrder has children before their parents.
	StopOrder []*Kind
	// Runs has the messages that each run gives, by its title.
	Runs map[string][]Post
	// AnswerType is the MessageType of the kinds that take answers to orders. The names of types change
	// with the program and with the compiler.
	AnswerType string
	// Journal and Telemetry, if set, are told of every turn and decision.
	Journal   *Journal
	Telemetry *Telemetry

	code             rt.Program
	system, routines *rt.Wire
	supervisors      int
}

// Load fails if the program has no processes, or if a start function does.
func Load(code rt.Program, hash string) (*Program, error) {
	outline, err := code.CallService("work outline")
	if err != nil {
		return nil, err
	}
	p := &Program{
		Hash: hash, Runs: map[string][]Post{}, AnswerType: outline.TextField("answer-type"),
		code: code, system: outline.Field("system"), routines: outline.Field("routines"),
		supervisors: int(outline.NumberField("supervisors")),
	}
	for i, kind := range outline.ListField("kinds") {
		p.Kinds = append(p.Kinds, &Kind{
			Index: i, Name: kind.TextField("name"), Initial: kind.Field("initial").Held(),
			MessageType: kind.TextField("message-type"), Capacity: int(kind.NumberField("capacity")),
			AlarmOn: kind.Field("alarm").NumberField("on"), AlarmOff: kind.Field("alarm").NumberField("off"),
			position: rt.NumberToWire(float64(i + 1)), handler: kind.Field("handler"),
			checkState: kind.Field("check-state"), checkMessage: kind.Field("check-message"),
		})
	}
	p.StopOrder = p.kindsAt(outline.ListField("stop-order"))
	for _, run := range outline.ListField("runs") {
		posts := []Post{}
		for _, post := range run.ListField("posts") {
			posts = append(posts, Post{post.TextField("left"), post.Field("right").Held()})
		}
		p.Runs[run.TextField("title")] = posts
	}
	return p, nil
}

func (p *Program) kindsAt(positions []*rt.Wire) (kinds []*Kind) {
	for _, position := range positions {
		kinds = append(kinds, p.Kinds[int(rt.NumberFromWire(position, "a kind"))-1])
	}
	return kinds
}

// KindNamed is nil if no process is declared by that name.
func (p *Program) KindNamed(name string) *Kind {
	for _, kind := range p.Kinds {
		if kind.Name == name {
			return kind
		}
	}
	return nil
}

// must calls a service that cannot fail on what the program itself has made.
func (p *Program) must(service string, arguments ...*rt.Wire) *rt.Wire {
	result, err := p.code.CallService(service, arguments...)
	if err != nil {
		panic(err)
	}
	return result
}

// Show gives a value's data.
func (p *Program) Show(value Value) *rt.Wire { return p.must("work show", rt.ToHandle(value)) }

// Tagged spells a value in tagged JSON, which loses nothing.
func (p *Program) Tagged(value Value) []byte { return p.Show(value).AppendTagged(nil) }

// Answer makes a message of the response to an order.
func (p *Program) Answer(order, response *rt.Wire) Value {
	p.Journal.answer(order, response)
	return p.must("work answer", response).Held()
}

// Admit makes a message for a kind of process, or says why the data is none.
func (p *Program) Admit(kind *Kind, data *rt.Wire) (Value, error) {
	return p.check(kind.checkMessage, data)
}

// Restore is Admit for a state.
func (p *Program) Restore(kind *Kind, data *rt.Wire) (Value, error) {
	return p.check(kind.checkState, data)
}

func (p *Program) check(check, data *rt.Wire) (Value, error) {
	value, err := p.code.CallService("work check", check, data)
	if err != nil {
		return nil, err
	}
	return value.Held(), nil
}

// HasFunction says whether [Program.Call] knows the name.
func (p *Program) HasFunction(name string) bool { return p.code.Functions[name] != nil }

// Call calls one of the program's own functions, such as a migration.
func (p *Program) Call(function string, arguments ...*rt.Wire) (result *rt.Wire, err error) {
	defer rt.Recover(&err)
	entry := p.code.Functions[function]
	if entry == nil {
		return nil, &rt.Failure{Code: "FLANG_UNKNOWN_NAME", Message: fmt.Sprintf("there is no function «%s»", function)}
	}
	return entry(rt.ListOf(arguments...), rt.NewMeter(p.code.Limits)), nil
}

// Executor runs handlers for one goroutine, and allocates nothing of its own for a turn.
type Executor struct {
	program        *Program
	entry          rt.Entry
	meter          *rt.Meter
	arguments      rt.List[*rt.Wire]
	slots          []*rt.Wire
	state, message rt.Wire
	effects        []Effect
	// Every turn writes to an Executor, which must therefore share no cache line with another.
	_ [64]byte
}

// NewExecutor gives an Executor.
func (p *Program) NewExecutor() *Executor {
	t := &Executor{program: p, entry: p.code.Services["work turn"]}
	t.meter = rt.NewMeter(rt.Limits{Steps: math.MaxInt64, Depth: rt.MaxDepth})
	// There are four arguments. The spare slots and effects fill whole cache lines.
	t.arguments, t.slots = rt.Reserve[*rt.Wire](8)
	t.effects = make([]Effect, 0, 16)
	copy(t.slots, []*rt.Wire{rt.ToHandle(&t.effects), nil, &t.state, &t.message})
	return t
}

// Turn runs a handler within its budget. It changes nothing: a node that keeps the turn tells
// [Program.Kept]. The effects last until the next call. It panics only with what no supervisor may
// hide, such as FLANG_UNSOUND.
func (t *Executor) Turn(kind *Kind, state, message Value) []Effect {
	t.slots[1], t.effects = kind.handler, t.effects[:0]
	t.state.Hold(state)
	t.message.Hold(message)
	t.entry(t.arguments, t.meter)
	// An effect is written with the type of its value, but a node wants that of the message that it leads to.
	for i := range t.effects {
		switch effect := &t.effects[i]; effect.Act {
		case Send, After, Spawn, Deliver:
		case Request:
			effect.Type = t.program.AnswerType
		default:
			effect.Type = ""
		}
	}
	return t.effects
}

// Kept puts a turn in the journal, if there is one.
func (p *Program) Kept(name string, kind *Kind, state, message Value, effects []Effect) {
	if p.Journal != nil {
		p.Journal.write(p.turnRecord(name, kind, state, message, effects))
	}
}

// Code is the stable code of an error, such as FLANG_TYPE.
func Code(err error) string {
	if failure, ok := errors.AsType[*rt.Failure](err); ok {
		return failure.Code
	}
	return "FLANG_INTERNAL"
}
