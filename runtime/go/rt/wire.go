package rt

import (
	"maps"
	"math"
	"math/big"
	"slices"
)

// Wire is an untyped value on its way in or out. A FromWire function fails with FLANG_TYPE on a
// wire of another kind, naming the place that it was given.
type Wire struct {
	kind    kind
	boolean bool
	// plain marks a scalar of plain JSON, which spells a word or an infinity as it can.
	plain  bool
	number float64
	// text is a string's value, a variant's name or a word's digits.
	text string
	// word is a word's type, such as "u32".
	word string
	// items are the values of the fields in names, or the items of a list that is not packed.
	items []*Wire
	names []string
	// held is the typed value in a handle, or the bytes of a packed list.
	held any
}

// kind is spelled as messages say it.
type kind string

const (
	nullKind    kind = "null"
	booleanKind kind = "a boolean"
	numberKind  kind = "a number"
	textKind    kind = "a string"
	wordKind    kind = "a word"
	listKind    kind = "a list"
	recordKind  kind = "a record"
	variantKind kind = "a variant"
	handleKind  kind = "a handle"
)

func (w *Wire) need(wanted kind, place string) *Wire {
	if w.kind != wanted {
		w.refuse(wanted, place)
	}
	return w
}

// refuse stands apart so that need is inlined.
//
//go:noinline
func (w *Wire) refuse(wanted kind, place string) {
	Fail("FLANG_TYPE", "", "%s: expected %s, got %s", place, wanted, w.kind)
}

// NullFromWire reads null.
func NullFromWire(w *Wire, place string) Null {
	w.need(nullKind, place)
	return Null{}
}

// BooleanFromWire reads a boolean.
func BooleanFromWire(w *Wire, place string) bool { return w.need(booleanKind, place).boolean }

// NumberFromWire reads a number.
func NumberFromWire(w *Wire, place string) float64 {
	if w.plain && w.kind == textKind && (w.text == "NaN" || w.text == "Infinity" || w.text == "-Infinity") {
		return parseNumber(w.text)
	}
	return w.need(numberKind, place).number
}

// TextFromWire reads a string.
func TextFromWire(w *Wire, place string) Text { return NewText(w.need(textKind, place).text) }

// ListFromWire reads a list.
func ListFromWire(w *Wire, place string) List[*Wire] {
	return ListOf(w.need(listKind, place).unpacked()...)
}

// WordFromWire reads a word of exactly this type.
func WordFromWire[W Word](w *Wire, place string) W {
	if w.plain && w.kind == numberKind && math.Abs(w.number) <= largestExact {
		w = &Wire{kind: wordKind, word: wordName[W](), text: format(w.number)}
	} else if w.plain && w.kind == textKind {
		w = &Wire{kind: wordKind, word: wordName[W](), text: w.text}
	}
	value, isNumeral := new(big.Int).SetString(w.need(wordKind, place).text, 10)
	if isNumeral && w.word == wordName[W]() {
		if value.IsUint64() && W(value.Uint64()) >= 0 && uint64(W(value.Uint64())) == value.Uint64() {
			return W(value.Uint64())
		}
		if value.IsInt64() && W(value.Int64()) < 0 && int64(W(value.Int64())) == value.Int64() {
			return W(value.Int64())
		}
	}
	Fail("FLANG_TYPE", "", "%s: expected %s, got %s %s", place, wordName[W](), w.word, w.text)
	return 0
}

// NullToWire writes null.
func NullToWire(Null) *Wire { return &Wire{kind: nullKind} }

// BooleanToWire writes a boolean.
func BooleanToWire(value bool) *Wire { return &Wire{kind: booleanKind, boolean: value} }

// NumberToWire writes a number.
func NumberToWire(value float64) *Wire { return &Wire{kind: numberKind, number: value} }

// TextToWire writes a string.
func TextToWire(value Text) *Wire { return &Wire{kind: textKind, text: value.String()} }

// ListToWire writes a list.
func ListToWire(items List[*Wire]) *Wire { return &Wire{kind: listKind, items: Items(items)} }

// WordToWire writes a word.
func WordToWire[W Word](value W) *Wire {
	return &Wire{kind: wordKind, word: wordName[W](), text: WordToText(value).String()}
}

// NewWireRecord has no fields yet.
func NewWireRecord() *Wire { return &Wire{kind: recordKind} }

// NewWireVariant has no fields yet.
func NewWireVariant(name string) *Wire { return &Wire{kind: variantKind, text: name} }

// WireWith adds a field to a wire that nothing else holds.
func WireWith(w *Wire, name string, value *Wire) *Wire {
	w.names, w.items = append(w.names, name), append(w.items, value)
	return w
}

// WireIsNull tests for null.
func WireIsNull(w *Wire) bool { return w.kind == nullKind }

// WireIsScalar tells whether the wire has a text.
func WireIsScalar(w *Wire) bool {
	return w.kind != listKind && w.kind != recordKind && w.kind != variantKind && w.kind != handleKind
}

// WireVariant is the name of a variant.
func WireVariant(w *Wire, place string) Text { return NewText(w.need(variantKind, place).text) }

// NeedRecord wants a record with no field but those named.
func NeedRecord(w *Wire, place string, names ...string) {
	NeedFields(w.need(recordKind, place), place, names...)
}

// NeedFields wants no field but those named.
func NeedFields(w *Wire, place string, names ...string) {
	for _, name := range w.names {
		if !slices.Contains(names, name) {
			Fail("FLANG_TYPE", "", "%s: its type has no field %s", place, name)
		}
	}
}

// WireHas tells whether a field is there.
func WireHas(w *Wire, name string) bool { return slices.Contains(w.names, name) }

// WireField reads a field that must be there.
func WireField(w *Wire, name, place string) *Wire {
	offset := slices.Index(w.names, name)
	if offset < 0 {
		Fail("FLANG_TYPE", "", "%s is missing", place)
	}
	return w.items[offset]
}

// WireToText spells a scalar.
func WireToText(w *Wire) Text {
	switch w.kind {
	case nullKind:
		return NullToText(Null{})
	case booleanKind:
		return BooleanToText(w.boolean)
	case numberKind:
		return NumberToText(w.number)
	}
	return NewText(w.text)
}

// WireSame is flang's equality. The order of fields does not count.
func WireSame(a, b *Wire) bool {
	if a.kind != b.kind || a.boolean != b.boolean || !NumberSame(a.number, b.number) ||
		a.text != b.text || a.word != b.word || a.Len() != b.Len() {
		return false
	}
	for i := range a.Len() {
		item := a.item(i)
		if a.kind != listKind {
			i = slices.Index(b.names, a.names[i])
		}
		if i < 0 || !WireSame(item, b.item(i)) {
			return false
		}
	}
	return true
}

// WireFromGo takes the values that encoding/json decodes to, for a parameter of a generic type.
func WireFromGo(value any, depth int) *Wire {
	Nest(depth)
	switch v := value.(type) {
	case nil:
		return NullToWire(Null{})
	case bool:
		return BooleanToWire(v)
	case float64:
		return NumberToWire(v)
	case string:
		return TextToWire(CheckedText(v))
	case []any:
		return ListToWire(ListFrom(v, func(item any) *Wire { return WireFromGo(item, depth+1) }))
	case map[string]any:
		record := NewWireRecord()
		for _, name := range slices.Sorted(maps.Keys(v)) {
			WireWith(record, name, WireFromGo(v[name], depth+1))
		}
		return record
	}
	Fail("FLANG_TYPE", "", "a generic value is nil, bool, float64, string, []any or map[string]any, not %T", value)
	return nil
}

// WireToGo undoes WireFromGo. A generic function can return no wire but those that it was given.
func WireToGo(w *Wire) any {
	switch w.kind {
	case booleanKind:
		return w.boolean
	case numberKind:
		return w.number
	case textKind:
		return w.text
	case listKind:
		return SliceFrom(ListOf(w.unpacked()...), WireToGo)
	case recordKind:
		fields := map[string]any{}
		for i, name := range w.names {
			fields[name] = WireToGo(w.items[i])
		}
		return fields
	}
	return nil
}
