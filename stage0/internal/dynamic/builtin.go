package dynamic

import (
	"math"
	"slices"

	"flang/runtime/go/rt"
)

// The operators and built-in forms, with their operands in written order.

func Plus(a, b any) any       { return number(a.(float64) + b.(float64)) }
func Minus(a, b any) any      { return number(a.(float64) - b.(float64)) }
func Times(a, b any) any      { return rt.Times(a.(float64), b.(float64)) }
func Divide(a, b any) any     { return rt.Divide(a.(float64), b.(float64)) }
func Modulo(a, b any) any     { return rt.Modulo(a.(float64), b.(float64)) }
func Less(a, b any) any       { return a.(float64) < b.(float64) }
func AtMost(a, b any) any     { return a.(float64) <= b.(float64) }
func Greater(a, b any) any    { return a.(float64) > b.(float64) }
func AtLeast(a, b any) any    { return a.(float64) >= b.(float64) }
func Same(a, b any) any       { return Equal(a, b) }
func Differs(a, b any) any    { return !Equal(a, b) }
func Not(a any) any           { return !a.(bool) }
func True(a any) bool         { return a.(bool) }
func Text(s string) any       { return rt.NewText(s) }
func FromBits(b uint64) any   { return math.Float64frombits(b) }
func Items(list any) []any    { return rt.Items(list.(List)) }
func Length(a any) any        { return number(float64(size(a))) }
func Empty(a any) any         { return size(a) == 0 }
func Add(x, list any) any     { return rt.Add(list.(List), x) }
func Prepend(x, list any) any { return rt.Prepend(list.(List), x) }
func BeginsWith(a, b any) any { return rt.BeginsWith(a.(rt.Text), b.(rt.Text)) }
func Hash(a any) any          { return rt.Hash(a.(rt.Text)) }

// Compare is the library's «Compare» of strings.
func Compare(a, b any) any { return number(rt.Compare(a.(rt.Text), b.(rt.Text))) }

// Go allocates for each number or list that it puts in an interface, so the commonest are put there once.
var (
	smallNumbers = func() (numbers [1 << 16]any) {
		for i := range numbers {
			numbers[i] = float64(i - 1)
		}
		return numbers
	}()
	emptyList any = List{}
)

func number(n float64) any {
	if i := int(n) + 1; i >= 0 && i < len(smallNumbers) && math.Float64bits(n) == math.Float64bits(float64(i-1)) {
		return smallNumbers[i]
	}
	return n
}

func ListOf(items ...any) any {
	if len(items) == 0 {
		return emptyList
	}
	return rt.ListOf(items...)
}

func size(a any) int {
	if text, ok := a.(rt.Text); ok {
		return text.Len()
	}
	return rt.Len(a.(List))
}

// Quotient divides whole numbers. Taking the remainder off first makes the division exact, and adding 0 clears a -0.
func Quotient(a, b any) any {
	dividend, divisor := a.(float64), b.(float64)
	rt.Need(divisor != 0, "FLANG_BUILTIN_ARGS", "the divisor is zero", "")
	return (dividend-math.Mod(dividend, divisor))/divisor + 0
}

func Unreachable(reason string) any {
	rt.Need(false, "FLANG_UNREACHABLE", reason, "")
	return nil
}

func Head(a any) any {
	rt.Need(size(a) > 0, "FLANG_BUILTIN_ARGS", "the list is empty", "")
	if text, ok := a.(rt.Text); ok {
		return text.Head()
	}
	return rt.Head(a.(List))
}

func Tail(a any) any {
	rt.Need(size(a) > 0, "FLANG_BUILTIN_ARGS", "the list is empty", "")
	if text, ok := a.(rt.Text); ok {
		return text.Tail()
	}
	return rt.Tail(a.(List))
}

func Item(position, list any) any {
	rt.NeedPosition(rt.Len(list.(List)), position.(float64), 1, "")
	return rt.At(list.(List), rt.Offset(position.(float64), 1))
}

func Char(position, text any) any {
	rt.NeedPosition(text.(rt.Text).Len(), position.(float64), 1, "")
	return text.(rt.Text).At(rt.Offset(position.(float64), 1))
}

func Substring(text, from, to any) any {
	rt.NeedSubstring(text.(rt.Text), from.(float64), to.(float64), 1, "")
	return text.(rt.Text).Substring(from.(float64), to.(float64), 1)
}

func Contains(whole, part any) any {
	if text, ok := whole.(rt.Text); ok {
		return rt.Contains(text, part.(rt.Text))
	}
	return slices.ContainsFunc(Items(whole), func(item any) bool { return Equal(item, part) })
}

func Concat(pieces ...any) any {
	texts := make([]rt.Text, 0, 16)
	for _, piece := range pieces {
		texts = append(texts, piece.(rt.Text))
	}
	return rt.Concat(texts[0], texts[1:]...)
}

func Join(pieces, separator any) any {
	if _, ok := pieces.(rt.Text); ok {
		return Concat(pieces, separator)
	}
	return rt.Join(convert(Items(pieces), func(piece any) rt.Text { return piece.(rt.Text) }), separator.(rt.Text))
}

func Split(text, separator any) any {
	rt.Need(size(separator) > 0, "FLANG_BUILTIN_ARGS", "the separator is empty", "")
	return convert(rt.Items(rt.Split(text.(rt.Text), separator.(rt.Text))), box)
}

func Decompose(text any) any { return convert(rt.Items(rt.Decompose(text.(rt.Text))), box) }

func Code(text any) any {
	rt.Need(size(text) > 0, "FLANG_BUILTIN_ARGS", "the string is empty", "")
	return rt.Code(text.(rt.Text))
}

func FromCode(code any) any {
	rt.NeedCode(code.(float64), "")
	return rt.FromCode(code.(float64))
}

func ToNumber(text any) any {
	rt.NeedNumeral(text.(rt.Text), "")
	return rt.ToNumber(text.(rt.Text))
}

func ToText(value any) any {
	switch scalar := value.(type) {
	case float64:
		return rt.NumberToText(scalar)
	case bool:
		return rt.BooleanToText(scalar)
	case nil:
		return rt.NullToText(rt.Null{})
	}
	_ = value.(rt.Text)
	return value
}

func box(text rt.Text) any { return text }

func convert[A, B any](items []A, each func(A) B) rt.List[B] {
	list, slots := rt.Reserve[B](len(items))
	for i, item := range items {
		slots[i] = each(item)
	}
	return list
}
