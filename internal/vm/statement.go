package vm

import (
	"slices"
	"unsafe"

	"flang/runtime/go/rt"
)

// unit is what is known of the function being compiled.
type unit struct {
	functions []function
	slots     map[string]int
	need      int
}

// scope is a place in a function. The slots from top on are free there.
type scope struct {
	*unit
	top int
}

func (c *scope) reserve() int {
	c.top++
	c.need = max(c.need, c.top)
	return c.top - 1
}

func (c *scope) declare(name string) int {
	c.slots[name] = c.reserve()
	return c.slots[name]
}

// again is the result that starts a function's body once more.
var again = value{pointer: unsafe.Pointer(new(byte))}

// step is an effect, or else a way out and its condition.
type step struct {
	effect  func(frame)
	when    code[bool]
	outcome code[value]
}

// outcome compiles a block that ends by returning or repeating.
func (c scope) outcome(statements []node) code[value] {
	c.reserve()
	var steps []step
	for !ends(statements[:1]) {
		first := statements[0]
		if first.form() == "if" && ends(first.items[2].items) {
			steps = append(steps, step{when: c.test(first.items[1]), outcome: c.outcome(first.items[2].items)})
		} else {
			steps = append(steps, step{effect: c.effect(first)})
		}
		statements = statements[1:]
	}
	return sequence(steps, c.ending(statements[0]))
}

// ends tells whether a block's last statement leaves the function. An `if` that does so has no
// alternative: the statements after it serve as one.
func ends(statements []node) bool {
	if len(statements) == 0 {
		return false
	}
	last := statements[len(statements)-1]
	return last.form() == "return" || last.form() == "repeat" || last.form() == "switch" && ends(last.items[2].items)
}

func sequence(steps []step, last code[value]) code[value] {
	if len(steps) > 4 {
		return func(f frame) value {
			for i := range steps {
				if s := &steps[i]; s.effect != nil {
					s.effect(f)
				} else if s.when(f) {
					return s.outcome(f)
				}
			}
			return last(f)
		}
	}
	// A closure for each step predicts better than a loop, but it nests, so only short blocks get one.
	for _, s := range slices.Backward(steps) {
		effect, when, outcome, rest := s.effect, s.when, s.outcome, last
		if effect != nil {
			last = func(f frame) value { effect(f); return rest(f) }
			continue
		}
		last = func(f frame) value {
			if when(f) {
				return outcome(f)
			}
			return rest(f)
		}
	}
	return last
}

func (c scope) ending(statement node) code[value] {
	parts := statement.items[1:]
	switch statement.form() {
	case "return":
		return c.value(parts[0])
	case "switch":
		subject, arms, otherwise := choices(c, parts, scope.outcome)
		return func(f frame) value {
			if shape := subject(f).bits; shape < uint64(len(arms)) {
				return arms[shape](f)
			}
			return otherwise(f)
		}
	}
	// All new values are computed before any parameter changes.
	first := c.top
	var targets []int
	var values []code[value]
	for pair := range slices.Chunk(parts, 2) {
		targets, values = append(targets, c.slots[pair[0].atom]), append(values, c.value(pair[1]))
		c.reserve()
	}
	return func(f frame) value {
		for i, compute := range values {
			f[first+i] = compute(f)
		}
		for i, target := range targets {
			f[target] = f[first+i]
		}
		return again
	}
}

// choices compiles a switch to a table of arms by shape.
func choices[Arm any](c scope, parts []node, block func(scope, []node) Arm) (code[value], []Arm, Arm) {
	otherwise := block(c, parts[1].items)
	var arms []Arm
	for pair := range slices.Chunk(parts[2:], 2) {
		arm := block(c, pair[1].items)
		for _, shape := range pair[0].items {
			for len(arms) <= shape.position() {
				arms = append(arms, otherwise)
			}
			arms[shape.position()] = arm
		}
	}
	return c.value(parts[0]), arms, otherwise
}

// effects compiles a block that falls through.
func (c scope) effects(statements []node) func(frame) {
	c.reserve()
	effects := make([]func(frame), len(statements))
	for i, statement := range statements {
		effects[i] = c.effect(statement)
	}
	if len(effects) == 1 {
		return effects[0]
	}
	return func(f frame) {
		for _, effect := range effects {
			effect(f)
		}
	}
}

func (c *scope) effect(statement node) func(frame) {
	parts := statement.items[1:]
	switch statement.form() {
	case "declare":
		c.declare(parts[0].atom)
		return func(frame) {}
	case "define":
		compute := c.value(parts[1])
		slot := c.declare(parts[0].atom)
		return func(f frame) { f[slot] = compute(f) }
	case "assign":
		slot, compute := c.slots[parts[0].atom], c.value(parts[1])
		return func(f frame) { f[slot] = compute(f) }
	case "do":
		return c.expression(parts[0]).discarded()
	case "if":
		when, consequent, alternative := c.test(parts[0]), c.effects(parts[1].items), c.effects(parts[2].items)
		return func(f frame) {
			if when(f) {
				consequent(f)
			} else {
				alternative(f)
			}
		}
	case "switch":
		subject, arms, otherwise := choices(*c, parts, scope.effects)
		return func(f frame) {
			if shape := subject(f).bits; shape < uint64(len(arms)) {
				arms[shape](f)
			} else {
				otherwise(f)
			}
		}
	case "each":
		source, inner := c.value(parts[1]), *c
		slot := inner.declare(parts[0].atom)
		turn := inner.effects(parts[2].items)
		return func(f frame) {
			for _, item := range rt.Items(source(f).list()) {
				f[slot] = item
				turn(f)
			}
		}
	}
	panic("the image has the statement " + statement.form())
}
