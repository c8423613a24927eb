package rt

import (
	"cmp"
	"fmt"
)

// Limits bound one evaluation.
type Limits struct {
	// Steps is how many calls ordinary recursive functions may make.
	Steps int64
	// Depth is how deeply calls may nest. Tail calls do not nest.
	Depth int
}

// MaxDepth caps the depth that a caller may ask for, and is how deeply a value may nest.
const MaxDepth = 1_000_000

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
	return &Meter{limits.Steps, Limits{limits.Steps, max(0, min(limits.Depth, MaxDepth))}}
}

// FreshMeter has the same limits and no steps spent.
func FreshMeter(m *Meter) *Meter { return &Meter{m.limits.Steps, m.limits} }

// FullDepth is the depth that is left to the first call.
func FullDepth(m *Meter) int { return m.limits.Depth }

// Deeper is the depth that is left to a call that the function makes. A walk over a value has no name.
func Deeper(depth int, function string) int {
	if depth <= 1 {
		panic(tooDeep{function: function})
	}
	return depth - 1
}

// Step counts one step of the function.
func Step(m *Meter, function string) {
	if m.left--; m.left < 0 {
		panic(tooLong{function, m.limits.Steps})
	}
}

// NameDepthLimit, deferred by a way in, adds the limit to a failure of Deeper, which knows only what is left.
func NameDepthLimit(m *Meter) {
	switch cause := recover().(type) {
	case nil:
	case tooDeep:
		panic(tooDeep{cause.function, m.limits.Depth})
	default:
		panic(cause)
	}
}

type tooDeep struct {
	function string
	limit    int
}

func (t tooDeep) failure() *Failure {
	if t.function == "" {
		return &Failure{"FLANG_RECURSION_LIMIT", fmt.Sprintf("a value nests deeper than %d", MaxDepth)}
	}
	const message = "calls nest deeper than the limit of %d, in «%s»; --max-depth sets it, up to %d"
	return &Failure{"FLANG_RECURSION_LIMIT", fmt.Sprintf(message, t.limit, t.function, MaxDepth)}
}

type tooLong struct {
	function string
	limit    int64
}

func (t tooLong) failure() *Failure {
	const message = "the evaluation takes more steps than the limit of %d, in «%s»; --max-steps sets it"
	return &Failure{"FLANG_RECURSION_LIMIT", fmt.Sprintf(message, t.limit, t.function)}
}

// Nest stops a walk over a value that has no end, as a cyclic Go value has not.
func Nest(depth int) {
	if depth > MaxDepth {
		panic(tooDeep{})
	}
}
