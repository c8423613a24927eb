package vm

import (
	"math/big"
	"unsafe"

	"flang/runtime/go/rt"
)

// primitive compiles an operation. kinds are the types of its result and of its first two operands.
func (c scope) primitive(routine string, kinds, nodes []node) compiled {
	var result, first, second string
	for i, kind := range []*string{&result, &first, &second}[:len(kinds)] {
		*kind = kinds[i].atom
	}
	if direct := c.quick(routine, first, nodes); direct != nil {
		return direct
	}
	operands := make([]compiled, len(nodes))
	for i, n := range nodes {
		operands[i] = c.expression(n)
	}
	for _, build := range []builder{
		routines[routine+" "+first], routines[routine+" to "+result], onWords(routine, result, first, second), routines[routine],
	} {
		if build != nil {
			return build(operands)
		}
	}
	panic("the VM has no " + routine + " of " + first)
}

// routines are keyed by name, and then by the first operand's type or the result's where that matters.
var routines = map[string]builder{
	"Same":          of2(func(a, b value) bool { return a.bits == b.bits }),
	"SameReference": of2(func(a, b value) bool { return a == b }),
	"Need":          guard4(rt.Need),
	"NeedFall":      guard4(rt.NeedFall),
	"NeedCountdown": guard4(rt.NeedCountdown),
	"Deeper":        of2(rt.Deeper),
	"FreshMeter":    of1(rt.FreshMeter),
	"TurnMeter":     of1(rt.TurnMeter),
	"IsSpent":       of1(rt.IsSpent),
	"ToTagged":      of1(rt.ToTagged),
	"FullDepth":     of1(rt.FullDepth),

	"Percent":  of2(rt.Percent),
	"InRange":  of3(rt.InRange),
	"FromCode": of1(rt.FromCode),
	"NeedCode": guard2(rt.NeedCode),

	"Length list":  of1(func(l value) value { return ofNumber(float64(rt.Len(l.list()))) }),
	"IsEmpty list": of1(func(l value) bool { return rt.IsEmpty(l.list()) }),
	"Head list":    of1(func(l value) value { return rt.Head(l.list()) }),
	"Tail list":    of1(func(l value) value { return ofList(rt.Tail(l.list())) }),
	"Add":          of2(func(l, item value) value { return ofList(rt.Add(l.list(), item)) }),
	"Prepend":      of2(func(l, item value) value { return ofList(rt.Prepend(l.list(), item)) }),
	"Room":         of1(rt.Room[value]),
	"Item list":    of3(func(l, at, base value) value { return rt.At(l.list(), rt.Offset(at.number(), int(base.number()))) }),
	"NeedItem list": guard4(func(l, at, base value, site string) {
		rt.NeedPosition(rt.Len(l.list()), at.number(), int(base.number()), site)
	}),
	"IsSorted": of1(func(l list) bool { return rt.IsSorted(rt.ListFrom(rt.Items(l), value.number)) }),

	"ExactSum":          onDigits((*big.Int).Add),
	"ExactDifference":   onDigits((*big.Int).Sub),
	"ExactProduct":      onDigits((*big.Int).Mul),
	"ExactQuotient":     onDigits((*big.Int).Quo),
	"ExactRemainder":    onDigits((*big.Int).Rem),
	"ExactCommonFactor": onDigits(rt.GCD),

	"Same string":     of2(rt.TextSame),
	"Length string":   of1(func(t rt.Text) float64 { return float64(t.Len()) }),
	"IsEmpty string":  of1(rt.Text.IsEmpty),
	"Head string":     of1(rt.Text.Head),
	"Tail string":     of1(rt.Text.Tail),
	"Item string":     of3(func(t rt.Text, at, base float64) rt.Text { return t.At(rt.Offset(at, int(base))) }),
	"NeedItem string": guard4(func(t rt.Text, at, base float64, site string) { rt.NeedPosition(t.Len(), at, int(base), site) }),
	"Substring": func(operands []compiled) compiled {
		base := int(literalOf[float64](operands[3]))
		return of3(func(t rt.Text, from, to float64) rt.Text { return t.Substring(from, to, base) })(operands)
	},
	"NeedSubstring": func(operands []compiled) compiled {
		base, site := int(literalOf[float64](operands[3])), literalOf[string](operands[4])
		return guard3(func(t rt.Text, from, to float64) { rt.NeedSubstring(t, from, to, base, site) })(operands)
	},
	"Concat":       concat,
	"Contains":     of2(rt.Contains),
	"BeginsWith":   of2(rt.BeginsWith),
	"Compare":      of2(rt.Compare),
	"Code":         of1(rt.Code),
	"Hash":         of1(rt.Hash),
	"Join":         of2(func(l list, by rt.Text) rt.Text { return rt.Join(rt.ListFrom(rt.Items(l), value.text), by) }),
	"Split":        of2(func(t, by rt.Text) list { return rt.ListFrom(rt.Items(rt.Split(t, by)), ofText) }),
	"Decompose":    of1(func(t rt.Text) list { return rt.ListFrom(rt.Items(rt.Decompose(t)), ofText) }),
	"ToNumber":     of1(rt.ToNumber),
	"NumeralFault": of1(rt.NumeralFault),
	"NeedNumeral":  guard2(rt.NeedNumeral),

	"ToText number":  of1(rt.NumberToText),
	"ToText boolean": of1(rt.BooleanToText),
	"ToText null":    of1(rt.NullToText),
	"ToText any":     of1(rt.WireToText),

	"ToWire number":       of1(rt.NumberToWire),
	"ToWire boolean":      of1(rt.BooleanToWire),
	"ToWire null":         of1(rt.NullToWire),
	"ToWire string":       of1(rt.TextToWire),
	"ToWire list":         of1(func(l list) *rt.Wire { return rt.ListToWire(rt.ListFrom(rt.Items(l), value.wire)) }),
	"FromWire to number":  of2(rt.NumberFromWire),
	"FromWire to boolean": of2(rt.BooleanFromWire),
	"FromWire to null":    of2(rt.NullFromWire),
	"FromWire to string":  of2(rt.TextFromWire),
	"FromWire to list":    of2(func(w *rt.Wire, place string) list { return fromWires(rt.ListFromWire(w, place)) }),
	"Same any":            of2(rt.WireSame),
	"ToHandle":            of1(rt.ToHandle[value]),
	"FromHandle":          of2(rt.FromHandle[value]),
	"WriteEffect": func(operands []compiled) compiled {
		sink, delay, written := as[*rt.Wire](operands[0]), as[float64](operands[4]), operands[5].boxed()
		act, name, kind := as[rt.Text](operands[1]), as[rt.Text](operands[2]), as[rt.Text](operands[3])
		valueType := as[rt.Text](operands[6])
		return code[*rt.Wire](func(f frame) *rt.Wire {
			return rt.WriteEffect(sink(f), act(f), name(f), kind(f), delay(f), written(f), valueType(f))
		})
	},
	"NumbersToWire":   of1(func(l list) *rt.Wire { return rt.NumbersToWireAs(l, value.number) }),
	"NumbersFromWire": of2(func(w *rt.Wire, place string) list { return rt.NumbersFromWireAs(w, place, ofNumber) }),

	"WireIsNull":     of1(rt.WireIsNull),
	"WireIsScalar":   of1(rt.WireIsScalar),
	"WireVariant":    of2(rt.WireVariant),
	"WireHas":        of2(rt.WireHas),
	"WireField":      of3(rt.WireField),
	"WireWith":       of3(rt.WireWith),
	"NewWireVariant": of1(rt.NewWireVariant),
	"NewWireRecord": func([]compiled) compiled {
		return code[*rt.Wire](func(frame) *rt.Wire { return rt.NewWireRecord() })
	},
	"NeedRecord": fieldGuard(rt.NeedRecord),
	"NeedFields": fieldGuard(rt.NeedFields),
}

func onDigits(operate func(result, a, b *big.Int) *big.Int) builder {
	return of2(func(a, b list) list { return rt.OnDigits(operate, a, b) })
}

func concat(operands []compiled) compiled {
	pieces := make([]code[rt.Text], len(operands))
	for i, operand := range operands {
		pieces[i] = as[rt.Text](operand)
	}
	return code[rt.Text](func(f frame) rt.Text {
		texts := make([]rt.Text, 0, 4)
		for _, piece := range pieces {
			texts = append(texts, piece(f))
		}
		return rt.Concat(texts[0], texts[1:]...)
	})
}

func (v value) wire() *rt.Wire { return (*rt.Wire)(v.pointer) }

func fromWires(wires rt.List[*rt.Wire]) list {
	return rt.ListFrom(rt.Items(wires), func(w *rt.Wire) value { return value{pointer: unsafe.Pointer(w)} })
}

func fieldGuard(need func(w *rt.Wire, place string, names ...string)) func([]compiled) compiled {
	return func(operands []compiled) compiled {
		var names []string
		for _, operand := range operands[2:] {
			names = append(names, literalOf[string](operand))
		}
		return guard2(func(w *rt.Wire, place string) { need(w, place, names...) })(operands)
	}
}
