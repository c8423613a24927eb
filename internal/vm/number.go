package vm

import (
	"unsafe"

	"flang/runtime/go/rt"
)

// quick compiles the commonest primitives with no call but to their operands. It gives nil for others.
func (c scope) quick(routine, kind string, operands []node) compiled {
	switch {
	case routine == "Deeper" && operands[0].isAtom():
		slot, name := c.slots[operands[0].atom], operands[1].items[1].text()
		return code[value](func(f frame) (v value) {
			*(*int)(unsafe.Pointer(&v.bits)) = rt.Deeper(*(*int)(unsafe.Pointer(&f[slot].bits)), name)
			return v
		})
	case routine == "Step" && operands[0].isAtom():
		slot, name := c.slots[operands[0].atom], operands[1].items[1].text()
		return effect(func(f frame) { rt.Step((*rt.Meter)(f[slot].pointer), name) })
	case routine == "Not":
		operand := c.test(operands[0])
		return code[bool](func(f frame) bool { return !operand(f) })
	case kind != "number" || len(operands) != 2:
		return nil
	case operands[0].isAtom() && operands[1].form() == "number":
		if direct := withConstant(routine, c.slots[operands[0].atom], numeral(operands[1])); direct != nil {
			return direct
		}
	}
	if build := onNumbers[routine]; build != nil {
		return build(c.value(operands[0]), c.value(operands[1]))
	}
	return nil
}

func withConstant(routine string, slot int, k float64) compiled {
	switch routine {
	case "Plus":
		return code[value](func(f frame) value { return ofNumber(f[slot].number() + k) })
	case "Minus":
		return code[value](func(f frame) value { return ofNumber(f[slot].number() - k) })
	case "Less":
		return code[bool](func(f frame) bool { return f[slot].number() < k })
	case "AtMost":
		return code[bool](func(f frame) bool { return f[slot].number() <= k })
	case "Greater":
		return code[bool](func(f frame) bool { return f[slot].number() > k })
	case "AtLeast":
		return code[bool](func(f frame) bool { return f[slot].number() >= k })
	}
	return nil
}

var onNumbers = map[string]func(a, b code[value]) compiled{
	"Plus": func(a, b code[value]) compiled {
		return code[value](func(f frame) value { return ofNumber(a(f).number() + b(f).number()) })
	},
	"Minus": func(a, b code[value]) compiled {
		return code[value](func(f frame) value { return ofNumber(a(f).number() - b(f).number()) })
	},
	"Times": func(a, b code[value]) compiled {
		return code[value](func(f frame) value { return ofNumber(rt.Times(a(f).number(), b(f).number())) })
	},
	"Divide": func(a, b code[value]) compiled {
		return code[value](func(f frame) value { return ofNumber(rt.Divide(a(f).number(), b(f).number())) })
	},
	"Modulo": func(a, b code[value]) compiled {
		return code[value](func(f frame) value { return ofNumber(rt.Modulo(a(f).number(), b(f).number())) })
	},
	"Same": func(a, b code[value]) compiled {
		return code[bool](func(f frame) bool { return rt.NumberSame(a(f).number(), b(f).number()) })
	},
	"Less": func(a, b code[value]) compiled {
		return code[bool](func(f frame) bool { return a(f).number() < b(f).number() })
	},
	"AtMost": func(a, b code[value]) compiled {
		return code[bool](func(f frame) bool { return a(f).number() <= b(f).number() })
	},
	"Greater": func(a, b code[value]) compiled {
		return code[bool](func(f frame) bool { return a(f).number() > b(f).number() })
	},
	"AtLeast": func(a, b code[value]) compiled {
		return code[bool](func(f frame) bool { return a(f).number() >= b(f).number() })
	},
}
