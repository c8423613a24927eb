package rt

import "cmp"

// Limits bound one evaluation.
type Limits struct {
	// Steps is how many calls ordinary recursive functions may make.
	Steps int64
	// Depth is how deeply calls may nest. Tail calls do not nest.
	Depth int
}

// MaxDepth caps the depth that a caller may ask for, so that the limit comes before the end of Go's
// stack (512 MB) for frames of up to 2 kB.
const MaxDepth = 250_000

// Meter counts the steps of one evaluation.
type Meter struct {
	left   int64
	limits Limits
}

// NewMeter takes each limit from the last of its arguments that sets it.
func NewMeter(limits Limits, overrides ...Limits) *Meter {
	for _, override := range overrides {
		limits = Limits{cmp.Or(override.Steps, limits.Steps), cmp.Or(override.Depth, limits.Depth)}
	}
	return &Meter{limits.Steps, Limits{limits.Steps, min(limits.Depth, MaxDepth)}}
}

// FreshMeter has the same limits and no steps spent.
func FreshMeter(m *Meter) *Meter { return &Meter{m.limits.Steps, m.limits} }

// FullDepth is the depth that is left to the first call.
func FullDepth(m *Meter) int { return m.limits.Depth }

// Deeper is the depth that is left to a nested call.
func Deeper(depth int) int {
	if depth <= 1 {
		panic(tooDeep)
	}
	return depth - 1
}

// Step counts one step.
func Step(m *Meter) {
	if m.left--; m.left < 0 {
		panic(tooLong)
	}
}

// Panicking with a ready value keeps Deeper and Step small enough to inline. Recover copies it.
var (
	tooDeep = &Failure{"FLANG_RECURSION_LIMIT", "calls nest deeper than the limit"}
	tooLong = &Failure{"FLANG_RECURSION_LIMIT", "the evaluation takes more steps than the limit"}
)

// Nest stops a walk over a value before it exhausts the stack, as one over a cyclic Go value would.
func Nest(depth int) {
	if depth > MaxDepth {
		Fail("FLANG_RECURSION_LIMIT", "", "a value nests deeper than %d", MaxDepth)
	}
}
