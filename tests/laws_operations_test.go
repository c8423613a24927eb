package tests

import (
	"math"
	"math/big"
	"slices"

	"flang/runtime/go/rt"
)

// operate does what a program's operation does: as the Go runtime has it for doubles and strings, and as the
// manual has it for words and exact numbers. The value of one that fails is nil, unless the laws settle on one.
func (m *lawModel) operate(operation lawTag, first, outcome lawSort, values []any) (value any, succeeds bool) {
	a, b := values[0], values[len(values)-1]
	fields := operation.Fields
	switch operation.Variant {
	case "Equal":
		return areSame(a, b), true
	case "Arithmetic":
		return rounded(fields.Operator.Variant, a.(float64), b.(float64)), true
	case "Percent":
		return rt.Percent(a.(float64), b.(float64)), true
	case "Order":
		x, y := amountOf(a), amountOf(b)
		return x != nil && y != nil && areInOrder(fields.Operator.Variant, x, y), true
	case "Word to number":
		if outcome.Variant == "Real" {
			return a, true
		}
		x, _ := a.(*big.Rat).Float64()
		return provided(math.Abs(x) < 1<<53, x)
	case "To word", "Word arithmetic", "Bitwise", "Bit not", "Shift":
		return wordTypes[outcome.Fields.Name].operate(operation, amountOf(a), amountOf(b))
	case "Exact":
		return operateExactly(*fields.Action, outcome.Fields.Name == "exact fraction", a, b)
	case "Wrap":
		return []any{a}, true
	case "Unwrap":
		return m.unwrapped(a, outcome)
	case "Read optional":
		if stored := a.([]any)[1]; outcome.Variant == "Opaque" {
			return stored, stored != "absent"
		}
		return m.unwrapped(a.([]any)[1], outcome)
	case "Add":
		return append(slices.Clone(b.([]any)), a), true
	case "Prepend":
		return append([]any{a}, b.([]any)...), true
	case "Item", "Char":
		for i, one := range b.([]any) {
			if float64(i+fields.Base) == a.(float64) {
				return asWritten(one), true
			}
		}
		return nil, false
	case "Is empty":
		return len(a.([]any)) == 0, true
	case "Head", "Tail":
		if items := a.([]any); len(items) > 0 {
			return map[string]any{"Head": asWritten(items[0]), "Tail": items[1:]}[operation.Variant], true
		}
		return nil, false
	case "Length", "Is sorted", "Contains":
		if first.key() == "Data Double" {
			return m.ofList(operation.Variant, outcome, a.([]any), values[1:]), true
		}
	}
	return operateOnStrings(operation, values)
}

func provided(succeeds bool, value any) (any, bool) {
	if !succeeds {
		return nil, false
	}
	return value, true
}

func (m *lawModel) unwrapped(stored any, sort lawSort) (any, bool) {
	if content, isThere := stored.([]any); isThere {
		return content[0], true
	}
	return m.open(sort, "content", stored), false
}

func asWritten(one any) any {
	if _, isCharacter := one.(rune); isCharacter {
		return []any{one}
	}
	return one
}

// amountOf gives nil for NaN.
func amountOf(value any) *big.Rat {
	if x, isDouble := value.(float64); isDouble {
		return magnitude(x)
	}
	return value.(*big.Rat)
}

func areInOrder(operator string, a, b *big.Rat) bool {
	sign := a.Cmp(b)
	return map[string]bool{"Less": sign < 0, "At most": sign <= 0, "Greater": sign > 0, "At least": sign >= 0}[operator]
}

type wordType struct {
	signed bool
	bits   uint
}

var wordTypes = map[string]wordType{
	"u8": {false, 8}, "u16": {false, 16}, "u32": {false, 32}, "u64": {false, 64},
	"i8": {true, 8}, "i16": {true, 16}, "i32": {true, 32}, "i64": {true, 64},
}

func (w wordType) least() *big.Int {
	if w.signed {
		return new(big.Int).Lsh(big.NewInt(-1), w.bits-1)
	}
	return new(big.Int)
}

func (w wordType) greatest() *big.Int {
	return w.wrap(new(big.Int).Sub(w.least(), big.NewInt(1))).Num()
}

func (w wordType) wrap(x *big.Int) *big.Rat {
	above := new(big.Int).Sub(x, w.least())
	above.Mod(above, new(big.Int).Lsh(big.NewInt(1), w.bits))
	return new(big.Rat).SetInt(above.Add(above, w.least()))
}

func (w wordType) checked(x *big.Int) (any, bool) {
	return provided(w.wrap(x).Num().Cmp(x) == 0, w.wrap(x))
}

func (w wordType) operate(operation lawTag, left, right *big.Rat) (any, bool) {
	if operation.Variant == "Shift" {
		return w.shift(operation.Fields.Operator.Variant, left, right)
	}
	if left == nil || !left.IsInt() {
		return nil, false
	}
	a, b := left.Num(), right.Num()
	switch operation.Variant {
	case "To word":
		return w.checked(a)
	case "Bit not":
		return w.wrap(new(big.Int).Not(a)), true
	}
	operator := operation.Fields.Operator.Variant
	if b.Sign() == 0 && (operator == "Divide" || operator == "Modulo") {
		return nil, false
	}
	exact := map[string]func(z, x, y *big.Int) *big.Int{
		"Plus": (*big.Int).Add, "Minus": (*big.Int).Sub, "Times": (*big.Int).Mul, "Divide": (*big.Int).Quo,
		"Modulo": (*big.Int).Rem, "Bit and": (*big.Int).And, "Bit or": (*big.Int).Or, "Bit xor": (*big.Int).Xor,
	}[operator](new(big.Int), a, b)
	if operation.Fields.Wraps {
		return w.wrap(exact), true
	}
	return w.checked(exact)
}

// A shift that fails gives its operand.
func (w wordType) shift(operator string, a, count *big.Rat) (any, bool) {
	bits := big.NewInt(int64(w.bits))
	isRotation := operator == "Rotate left" || operator == "Rotate right"
	if count == nil || !count.IsInt() || count.Sign() < 0 || count.Cmp(infinity) == 0 ||
		!isRotation && count.Num().Cmp(bits) >= 0 {
		return a, false
	}
	by := uint(new(big.Int).Mod(count.Num(), bits).Uint64())
	switch operator {
	case "Shift left":
		return w.wrap(new(big.Int).Lsh(a.Num(), by)), true
	case "Shift right":
		return w.wrap(new(big.Int).Rsh(a.Num(), by)), true
	case "Rotate right":
		by = w.bits - by
	}
	pattern := wordType{bits: w.bits}.wrap(a.Num()).Num()
	return w.wrap(new(big.Int).Or(new(big.Int).Lsh(pattern, by), new(big.Int).Rsh(pattern, w.bits-by))), true
}

func operateExactly(action lawTag, isFraction bool, left, right any) (any, bool) {
	if action.Variant == "From digits" {
		return fromDigits(left.([]any), isFraction)
	}
	a, b := left.(*big.Rat), right.(*big.Rat)
	switch action.Variant {
	case "Same":
		return a.Cmp(b) == 0, true
	case "Compare":
		return areInOrder(action.Fields.Operator.Variant, a, b), true
	case "Floor":
		return truncated(a), true
	case "From literal":
		if a.Sign() < 0 || b.Sign() <= 0 || !isFraction && !new(big.Rat).Quo(a, b).IsInt() {
			return nil, false
		}
		return new(big.Rat).Quo(a, b), true
	}
	switch operator := action.Fields.Operator.Variant; {
	case operator == "Plus":
		return new(big.Rat).Add(a, b), true
	case operator == "Times":
		return new(big.Rat).Mul(a, b), true
	case operator == "Minus":
		return provided(a.Cmp(b) >= 0, new(big.Rat).Sub(a, b))
	case b.Sign() == 0:
		return nil, false
	case operator == "Divide":
		return new(big.Rat).Quo(a, b), true
	}
	return new(big.Rat).SetInt(new(big.Int).Rem(a.Num(), b.Num())), true
}

func fromDigits(digits []any, isFraction bool) (any, bool) {
	if isFraction {
		if len(digits) != 2 {
			return nil, false
		}
		above, hasAbove := fromDigits(digits[0].([]any), false)
		below, hasBelow := fromDigits(digits[1].([]any), false)
		if !hasAbove || !hasBelow || below.(*big.Rat).Sign() == 0 {
			return nil, false
		}
		return new(big.Rat).Quo(above.(*big.Rat), below.(*big.Rat)), true
	}
	sum := new(big.Rat)
	for _, digit := range slices.Backward(digits) {
		if !rt.InRange(digit.(float64), 0, 1<<53-1) {
			return nil, false
		}
		sum.Add(sum.Mul(sum, big.NewRat(1<<22, 1)), magnitude(digit.(float64)))
	}
	return sum, true
}

func operateOnStrings(operation lawTag, values []any) (any, bool) {
	text := func(i int) rt.Text { return textOf(values[i]) }
	number := func(i int) float64 { return values[i].(float64) }
	written := func(text rt.Text) (any, bool) { return charactersOf(text.String()), true }
	pieces := func(list rt.List[rt.Text]) (any, bool) {
		all := []any{}
		for _, piece := range rt.Items(list) {
			all = append(all, charactersOf(piece.String()))
		}
		return all, true
	}
	switch base := operation.Fields.Base; operation.Variant {
	case "Substring":
		if !passesGuard(func() { rt.NeedSubstring(text(0), number(1), number(2), base, "") }) {
			return nil, false
		}
		return written(text(0).Substring(number(1), number(2), base))
	case "Character by code":
		if !passesGuard(func() { rt.NeedCode(number(0), "") }) {
			return nil, false
		}
		return written(rt.FromCode(number(0)))
	case "Split":
		if text(1).IsEmpty() {
			return nil, false
		}
		return pieces(rt.Split(text(0), text(1)))
	case "Character code":
		return rt.Code(text(0)), !text(0).IsEmpty()
	case "Begins with":
		return rt.BeginsWith(text(0), text(1)), true
	case "Contains":
		return rt.Contains(text(0), text(1)), true
	case "Decompose":
		return pieces(rt.Decompose(text(0)))
	case "Concat":
		return written(rt.Concat(text(0), text(1), text(2)))
	case "Join":
		return written(rt.Join(rt.ListFrom(values[0].([]any), textOf), text(1)))
	case "Hash":
		return written(rt.Hash(text(0)))
	case "To text":
		if _, isDouble := values[0].(float64); isDouble {
			return written(rt.NumberToText(number(0)))
		}
		return values[0], true
	}
	panic("no meaning for " + operation.Variant)
}

func passesGuard(guard func()) bool {
	run := func() (err error) {
		defer rt.Recover(&err)
		guard()
		return nil
	}
	return run() == nil
}

func textOf(characters any) rt.Text {
	var runes []rune
	for _, one := range characters.([]any) {
		runes = append(runes, one.(rune))
	}
	return rt.NewText(string(runes))
}

func charactersOf(text string) []any {
	characters := []any{}
	for _, one := range text {
		characters = append(characters, one)
	}
	return characters
}
