package rt

import (
	"encoding/base64"
	"encoding/json"
	"math"
	"strconv"
)

// DecodeTagged reads what [Wire.AppendTagged] or [Wire.AppendStored] wrote.
func DecodeTagged(text []byte) (data *Wire, err error) {
	defer Recover(&err)
	value, err := DecodeJSON(text)
	if err != nil {
		Fail("FLANG_TYPE", "", "a value is not JSON: %v", err)
	}
	return parseLevels(value, parseStoredShell), nil
}

// ParseTagged reads a value in the tagged JSON of the runner protocol, as [DecodeJSON] gives it.
func ParseTagged(value any) *Wire { return parseLevels(value, parseShell) }

// parseLevels goes level by level, and so needs no stack.
func parseLevels(value any, shell func(any) (*Wire, []any)) *Wire {
	type unfinished struct {
		wire  *Wire
		parts []any
	}
	root, parts := shell(value)
	for level, depth := []unfinished{{root, parts}}, 1; len(level) > 0; depth++ {
		Nest(depth)
		var below []unfinished
		for _, outer := range level {
			outer.wire.items = make([]*Wire, len(outer.parts))
			for i, part := range outer.parts {
				if outer.wire.items[i], parts = shell(part); len(parts) > 0 {
					below = append(below, unfinished{outer.wire.items[i], parts})
				}
			}
		}
		level = below
	}
	return root
}

// parseShell gives a wire that lacks its items, and the values that they are to be read from.
func parseShell(value any) (*Wire, []any) {
	switch v := value.(type) {
	case nil:
		return NullToWire(Null{}), nil
	case bool:
		return BooleanToWire(v), nil
	case map[string]any:
		_, hasFields := v["f"]
		switch {
		case len(v) == 2 && v["w"] != nil:
			return &Wire{kind: wordKind, word: part[string](v["w"]), text: part[string](v["v"])}, nil
		case len(v) == 2 && hasFields, len(v) == 1 && v["v"] != nil:
			return parseFields(NewWireVariant(part[string](v["v"])), v["f"])
		case len(v) != 1:
		case v["n"] != nil:
			return NumberToWire(parseNumber(part[string](v["n"]))), nil
		case v["s"] != nil:
			return &Wire{kind: textKind, text: part[string](v["s"])}, nil
		case v["l"] != nil:
			return &Wire{kind: listKind}, part[[]any](v["l"])
		case v["r"] != nil:
			return parseFields(NewWireRecord(), v["r"])
		}
	}
	panic(malformed())
}

func parseStoredShell(value any) (*Wire, []any) {
	members, _ := value.(map[string]any)
	if len(members) != 1 || members["b"] == nil {
		return parseShell(value)
	}
	data, err := base64.StdEncoding.DecodeString(part[string](members["b"]))
	if err != nil {
		panic(malformed())
	}
	return OctetsToWire(data), nil
}

func malformed() *Failure { return &Failure{"CLI", "an argument is not in tagged JSON"} }

func part[T any](value any) T {
	typed, ok := value.(T)
	if !ok {
		panic(malformed())
	}
	return typed
}

func parseNumber(digits string) float64 {
	switch digits {
	case "NaN":
		return math.NaN()
	case "Infinity":
		return math.Inf(1)
	case "-Infinity":
		return math.Inf(-1)
	}
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil || !isNumeral(digits) {
		panic(malformed())
	}
	return number
}

func parseFields(w *Wire, fields any) (_ *Wire, values []any) {
	if fields == nil {
		return w, nil
	}
	seen := map[string]bool{}
	for _, field := range part[[]any](fields) {
		pair := part[[]any](field)
		if len(pair) != 2 {
			panic(malformed())
		}
		name := part[string](pair[0])
		if seen[name] {
			Fail("FLANG_TYPE", "", "the field %s is given twice", name)
		}
		seen[name] = true
		w.names, values = append(w.names, name), append(values, pair[1])
	}
	return w, values
}

// NestsDeeperThan tells whether some part lies inside more than so many lists, records and variants.
func (w *Wire) NestsDeeperThan(levels int) bool {
	if levels == 0 {
		return w.Len() > 0
	}
	for _, item := range w.items {
		if item.NestsDeeperThan(levels - 1) {
			return true
		}
	}
	return false
}

// AppendTagged writes the tagged JSON. It is not a json.Marshaler, because those are read again at
// each level of nesting, which is quadratic and stops at a depth of 10,000.
func (w *Wire) AppendTagged(out []byte) []byte { return w.appendTagged(out, math.MaxInt) }

// AppendStored is AppendTagged for a store: a long packed list is {"b":"…"}, in base64.
func (w *Wire) AppendStored(out []byte) []byte { return w.appendTagged(out, 4096) }

func (w *Wire) appendTagged(out []byte, packsFrom int) []byte {
	if data, isPacked := w.Octets(); isPacked && len(data) >= packsFrom {
		return append(base64.StdEncoding.AppendEncode(append(out, `{"b":"`...), data), `"}`...)
	}
	switch w.kind {
	case nullKind:
		return append(out, "null"...)
	case booleanKind:
		return strconv.AppendBool(out, w.boolean)
	case numberKind:
		digits := format(w.number)
		if w.number == 0 && math.Signbit(w.number) {
			digits = "-0"
		}
		out = appendString(out, `{"n":`, digits)
	case textKind:
		out = appendString(out, `{"s":`, w.text)
	case wordKind:
		out = appendString(appendString(out, `{"w":`, w.word), `,"v":`, w.text)
	case listKind:
		out = w.appendItems(append(out, `{"l":`...), packsFrom)
	case recordKind:
		out = w.appendItems(append(out, `{"r":`...), packsFrom)
	case variantKind:
		out = w.appendItems(append(appendString(out, `{"v":`, w.text), `,"f":`...), packsFrom)
	}
	return append(out, '}')
}

func (w *Wire) appendItems(out []byte, packsFrom int) []byte {
	out = append(out, '[')
	for i := range w.Len() {
		item := w.item(i)
		if i > 0 {
			out = append(out, ',')
		}
		if w.kind == listKind {
			out = item.appendTagged(out, packsFrom)
		} else {
			out = append(item.appendTagged(append(appendString(out, "[", w.names[i]), ','), packsFrom), ']')
		}
	}
	return append(out, ']')
}

func appendString(out []byte, before, text string) []byte {
	quoted, _ := json.Marshal(text) // A string always has a JSON form.
	return append(append(out, before...), quoted...)
}
