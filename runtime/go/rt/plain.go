package rt

import (
	"bytes"
	"encoding/json"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
)

// Field reads a field of a record or a variant, and fails if it is missing.
func (w *Wire) Field(name string) *Wire { return WireField(w, name, name) }

// TextField reads a field that holds a string.
func (w *Wire) TextField(name string) string { return w.Field(name).need(textKind, name).text }

// NumberField reads a field that holds a number.
func (w *Wire) NumberField(name string) float64 { return NumberFromWire(w.Field(name), name) }

// ListField reads a field that holds a list. The caller must not change the slice.
func (w *Wire) ListField(name string) []*Wire { return w.Field(name).need(listKind, name).unpacked() }

// Fields goes through the fields of a record or a variant.
func (w *Wire) Fields() iter.Seq2[string, *Wire] {
	return func(yield func(string, *Wire) bool) {
		for i, name := range w.names {
			if !yield(name, w.items[i]) {
				return
			}
		}
	}
}

// Size is the bytes of a string, and the Len of anything else.
func (w *Wire) Size() int {
	if w.kind == textKind {
		return len(w.text)
	}
	return w.Len()
}

// Rewrite gives a copy in which each part is what change makes of it, the innermost first. change is told
// the name of the field that a part is in, which for this wire itself is given. Packed bytes are not parts.
func (w *Wire) Rewrite(field string, change func(field string, part *Wire) *Wire) *Wire {
	if len(w.items) == 0 {
		return change(field, w)
	}
	copied := *w
	copied.items = make([]*Wire, len(w.items))
	for i, item := range w.items {
		if w.kind == listKind {
			copied.items[i] = item.Rewrite(field, change)
		} else {
			copied.items[i] = item.Rewrite(w.names[i], change)
		}
	}
	return change(field, &copied)
}

// MapTexts is Rewrite for the strings alone.
func (w *Wire) MapTexts(convert func(field, text string) string) *Wire {
	return w.Rewrite("", func(field string, part *Wire) *Wire {
		if part.kind != textKind {
			return part
		}
		return &Wire{kind: textKind, text: convert(field, part.text)}
	})
}

// VariantName is empty for a wire that is no variant.
func (w *Wire) VariantName() string {
	if w.kind != variantKind {
		return ""
	}
	return w.text
}

// ParsePlain reads the JSON that people write, as encoding/json decodes it.
func ParsePlain(value any) *Wire {
	switch v := value.(type) {
	case []any:
		return ListToWire(ListFrom(v, ParsePlain))
	case map[string]any:
		w := NewWireRecord()
		name, isNamed := v["variant"].(string)
		if fields, hasFields := v["fields"].(map[string]any); isNamed && hasFields && len(v) == 2 {
			w, v = NewWireVariant(name), fields
		}
		for _, name := range slices.Sorted(maps.Keys(v)) {
			WireWith(w, name, ParsePlain(v[name]))
		}
		return w
	}
	scalar := WireFromGo(value, 0)
	scalar.plain = true
	return scalar
}

// AppendPlain writes the JSON that people read. A number that JSON cannot hold becomes a string.
func (w *Wire) AppendPlain(out []byte) []byte {
	const largestExact = 1<<53 - 1
	switch w.kind {
	case booleanKind:
		return strconv.AppendBool(out, w.boolean)
	case numberKind:
		if math.IsNaN(w.number) || math.IsInf(w.number, 0) {
			return appendQuoted(out, format(w.number))
		} else if w.number == 0 && math.Signbit(w.number) {
			return append(out, "-0"...)
		}
		return append(out, format(w.number)...)
	case textKind:
		return appendQuoted(out, w.text)
	case wordKind:
		if n, err := strconv.ParseInt(w.text, 10, 64); err != nil || n > largestExact || n < -largestExact {
			return appendQuoted(out, w.text)
		}
		return append(out, w.text...)
	case listKind:
		return w.appendPlainItems(out, '[', ']')
	case recordKind:
		return w.appendPlainItems(out, '{', '}')
	case variantKind:
		out = append(appendQuoted(append(out, `{"variant":`...), w.text), `,"fields":`...)
		return append(w.appendPlainItems(out, '{', '}'), '}')
	}
	return append(out, "null"...)
}

func (w *Wire) appendPlainItems(out []byte, opener, closer byte) []byte {
	out = append(out, opener)
	for i := range w.Len() {
		if i > 0 {
			out = append(out, ',')
		}
		if w.kind != listKind {
			out = append(appendQuoted(out, w.names[i]), ':')
		}
		out = w.item(i).AppendPlain(out)
	}
	return append(out, closer)
}

func appendQuoted(out []byte, text string) []byte {
	buffer := bytes.NewBuffer(out)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	encoder.Encode(text) // Every string has an encoding, and a Buffer takes every write.
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}
