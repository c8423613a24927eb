package vm

import (
	"slices"
	"strconv"
	"unsafe"

	"flang/runtime/go/rt"
)

func (c scope) value(n node) code[value] { return c.expression(n).boxed() }

func (c scope) test(n node) code[bool] { return as[bool](c.expression(n)) }

func (c scope) values(nodes []node) []code[value] {
	codes := make([]code[value], len(nodes))
	for i, n := range nodes {
		codes[i] = c.value(n)
	}
	return codes
}

func (c scope) expression(n node) compiled {
	if n.isAtom() {
		slot := c.slots[n.atom]
		return code[value](func(f frame) value { return f[slot] })
	}
	if fixed := literal(n); fixed != nil {
		return fixed
	}
	c.reserve()
	parts := n.items[1:]
	switch n.form() {
	case "call":
		return c.call(&c.functions[parts[0].position()], parts[1:])
	case "list":
		return newList(c.values(parts))
	case "new":
		return newData(uint64(parts[0].position()), c.values(parts[1:]))
	case "field":
		return c.field(parts[0].position(), parts[1])
	case "is":
		return c.is(parts[0].items, parts[1])
	case "both":
		left, right := c.test(parts[0]), c.test(parts[1])
		return code[bool](func(f frame) bool { return left(f) && right(f) })
	case "either":
		left, right := c.test(parts[0]), c.test(parts[1])
		return code[bool](func(f frame) bool { return left(f) || right(f) })
	}
	return c.primitive(n.form(), parts[0].items, parts[1:])
}

// fixed is a literal, which is boxed once.
type fixed[T any] struct{ code[T] }

func (l fixed[T]) boxed() code[value] { return constant(l.code.boxed()(nil)) }

// literal gives nil for any other node.
func literal(n node) compiled {
	switch n.form() {
	case "number":
		return fixed[float64]{constant(numeral(n))}
	case "depth":
		return fixed[int]{constant(n.items[1].position())}
	case "string":
		return fixed[rt.Text]{constant(rt.NewText(n.items[1].text()))}
	case "label":
		return fixed[string]{constant(n.items[1].text())}
	case "true", "false":
		return fixed[bool]{constant(n.form() == "true")}
	case "word":
		return words[n.items[1].atom].literal(n.items[2].atom)
	case "blank":
		return constant(value{})
	}
	return nil
}

func numeral(n node) float64 { return must(strconv.ParseFloat(n.items[1].atom, 64)) }

// call computes the arguments straight into the callee's frame, which starts at the free slots.
func (c scope) call(callee *function, nodes []node) code[value] {
	base := c.top
	arguments := make([]code[value], len(nodes))
	for i, n := range nodes {
		arguments[i] = c.value(n)
		c.reserve()
	}
	if len(arguments) == 2 {
		first, second := arguments[0], arguments[1]
		return func(f frame) value {
			own := f[base:]
			own[0] = first(f)
			own[1] = second(f)
			if len(own) <= callee.need {
				return callee.inNextSegment(own, 2)
			}
			return callee.body(own)
		}
	}
	return func(f frame) value {
		own := f[base:]
		for i, argument := range arguments {
			own[i] = argument(f)
		}
		if len(own) <= callee.need {
			return callee.inNextSegment(own, len(arguments))
		}
		return callee.body(own)
	}
}

func newList(items []code[value]) code[list] {
	return func(f frame) list {
		made, slots := rt.Reserve[value](len(items))
		for i, item := range items {
			slots[i] = item(f)
		}
		return made
	}
}

func newData(shape uint64, fields []code[value]) code[value] {
	if len(fields) == 0 {
		return constant(value{bits: shape})
	}
	return func(f frame) value {
		slots := make([]value, len(fields))
		for i, field := range fields {
			slots[i] = field(f)
		}
		return value{unsafe.Pointer(&slots[0]), shape}
	}
}

func (c scope) field(offset int, subject node) code[value] {
	if subject.isAtom() {
		slot := c.slots[subject.atom]
		return func(f frame) value { return f[slot].field(offset) }
	}
	whole := c.value(subject)
	return func(f frame) value { return whole(f).field(offset) }
}

func (c scope) is(nodes []node, subject node) code[bool] {
	var shapes []uint64
	for _, n := range nodes {
		shapes = append(shapes, uint64(n.position()))
	}
	if len(shapes) == 1 && subject.isAtom() {
		slot, shape := c.slots[subject.atom], shapes[0]
		return func(f frame) bool { return f[slot].bits == shape }
	}
	tested := c.value(subject)
	return func(f frame) bool { return slices.Contains(shapes, tested(f).bits) }
}
