// Package rt is the runtime of flang programs emitted as Go. Only emitted code calls it, and it
// changes together with the compiler.
//
// An operation that can fail comes in two parts: the operation, which assumes its condition, and a
// Need function, which tests it. A proved site calls only the first. A Need function takes the
// site's label, which is empty outside the ledger's sites.
package rt

import (
	"fmt"
	"math"
	"runtime/debug"
	"sync"
)

// Failure ends an evaluation. It travels as a panic and is recovered once, at the entry.
type Failure struct {
	// Code is stable, such as FLANG_BUILTIN_ARGS.
	Code string
	// Message is for people, and its wording may change.
	Message string
}

func (f *Failure) Error() string { return f.Code + ": " + f.Message }

// Fail ends the evaluation.
func Fail(code, site, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if site != "" {
		message += " (at " + site + ")"
	}
	panic(&Failure{Code: code, Message: message})
}

// Recover, when deferred, turns a failure into an error. Any other panic is the compiler's fault.
func Recover(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *Failure:
		*err = cause
	default:
		*err = &Failure{Code: "FLANG_INTERNAL", Message: fmt.Sprintf("%v\n%s", cause, debug.Stack())}
	}
}

// Need is the guard of a contract or an entry check.
func Need(holds bool, code string, message Text, site string) {
	if !holds {
		Fail(code, site, "%s", message.s)
	}
}

// NeedFall is the step guard: the next value is less than the current one.
func NeedFall(current, next float64, call Text, site string) {
	if !(next < current) {
		failMeasure(current, next, call, "does not fall", site)
	}
}

// NeedCountdown is the measure guard: the next value is also whole and not negative.
func NeedCountdown(current, next float64, call Text, site string) {
	switch {
	case !(next < current):
		failMeasure(current, next, call, "does not fall", site)
	case next < 0:
		failMeasure(current, next, call, "becomes negative", site)
	case next != math.Trunc(next):
		failMeasure(current, next, call, "is not whole", site)
	}
}

func failMeasure(current, next float64, call Text, fault, site string) {
	Fail("FLANG_MEASURE", site, "%s %s: from %s to %s", call.s, fault, format(current), format(next))
}

// Meter holds the limits of one evaluation.
type Meter struct {
	steps, maxSteps int64
	maxDepth        int
}

// MaxDepth caps the depth that a caller may ask for, so that the limit comes before the end of Go's
// stack (1 GB) for frames of up to 1 kB.
const MaxDepth = 500_000

// NewMeter allows the given number of steps and nested calls.
func NewMeter(steps int64, depth int) *Meter {
	return &Meter{maxSteps: steps, maxDepth: min(depth, MaxDepth)}
}

// Enter is called at the given depth by a function that may recurse.
func (m *Meter) Enter(depth int) {
	if depth > m.maxDepth {
		m.failDepth()
	}
}

// Step counts a call or a turn of a loop in a function that is not known to end.
func (m *Meter) Step() {
	m.steps++
	if m.steps > m.maxSteps {
		m.failSteps()
	}
}

// Fresh is a meter with the same limits and no steps spent, for evaluating a contract or measure.
func (m *Meter) Fresh() *Meter { return &Meter{maxSteps: m.maxSteps, maxDepth: m.maxDepth} }

//go:noinline
func (m *Meter) failDepth() {
	Fail("FLANG_RECURSION_LIMIT", "", "calls nest deeper than %d", m.maxDepth)
}

//go:noinline
func (m *Meter) failSteps() {
	Fail("FLANG_RECURSION_LIMIT", "", "the evaluation takes more than %d steps", m.maxSteps)
}

// Nest stops a walk over a value before it exhausts the stack, as one over a cyclic Go value would.
func Nest(depth int) {
	if depth > MaxDepth {
		Fail("FLANG_RECURSION_LIMIT", "", "a value nests deeper than %d", MaxDepth)
	}
}

// Constant keeps the value of a parameterless function that cannot fail.
type Constant[T any] struct {
	once  sync.Once
	value T
}

// Get computes the value on first use.
func (c *Constant[T]) Get(compute func() T) T {
	c.once.Do(func() { c.value = compute() })
	return c.value
}
