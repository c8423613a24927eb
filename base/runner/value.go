package runner

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"flang/runtime/go/rt"
)

// largestExact is 2^53-1. A word beyond it would lose digits as a JSON number.
const largestExact = 1<<53 - 1

// Value is a flang value that a runner sent.
type Value struct {
	kind kind
	// scalar is plain JSON.
	scalar  string
	items   []Value
	variant string
	fields  []field
}

type kind int

const (
	scalarKind kind = iota
	listKind
	recordKind
	variantKind
)

type field struct {
	name  string
	value Value
}

// Plain gives the value as plain JSON, with fields in the runner's order.
func (v Value) Plain() string {
	var text strings.Builder
	v.write(&text, 0)
	return text.String()
}

// Lines gives the value for a diff: a line for each scalar inside it. Items are not numbered, so
// one more of them changes no other line.
func (v Value) Lines() string {
	var text strings.Builder
	v.writeLines(&text, 0, "")
	return text.String()
}

func (v Value) writeLines(text *strings.Builder, depth int, label string) {
	// A linked list nests as deep as it is long.
	const deepestIndent = 20
	heading := map[kind]string{scalarKind: v.scalar, listKind: "list", recordKind: "record", variantKind: "«" + v.variant + "»"}
	fmt.Fprintf(text, "%*s%s%s\n", 2*min(depth, deepestIndent), "", label, heading[v.kind])
	below(depth, func() {
		for _, item := range v.items {
			item.writeLines(text, depth+1, "")
		}
		for _, field := range v.fields {
			field.value.writeLines(text, depth+1, field.name+": ")
		}
	})
}

// below visits the parts of a value at some depth. A value may be deeper than one goroutine's stack allows.
func below(depth int, visit func()) {
	if rt.IsEndOfStack(depth + 1) {
		rt.OnNewStack(func() any { visit(); return nil })
	} else {
		visit()
	}
}

func (v Value) write(text *strings.Builder, depth int) {
	below(depth, func() { v.writeParts(text, depth+1) })
}

func (v Value) writeParts(text *strings.Builder, depth int) {
	switch v.kind {
	case scalarKind:
		text.WriteString(v.scalar)
	case listKind:
		text.WriteByte('[')
		for i, item := range v.items {
			if i > 0 {
				text.WriteByte(',')
			}
			item.write(text, depth)
		}
		text.WriteByte(']')
	case recordKind:
		writeFields(text, v.fields, depth)
	case variantKind:
		text.WriteString(`{"variant":` + quote(v.variant) + `,"fields":`)
		writeFields(text, v.fields, depth)
		text.WriteByte('}')
	}
}

func writeFields(text *strings.Builder, fields []field, depth int) {
	text.WriteByte('{')
	for i, field := range fields {
		if i > 0 {
			text.WriteByte(',')
		}
		text.WriteString(quote(field.name) + ":")
		field.value.write(text, depth)
	}
	text.WriteByte('}')
}

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	encoder.Encode(text) // Every string has an encoding, and a Builder takes every write.
	return strings.TrimSuffix(quoted.String(), "\n")
}

// ParseReply reads one line of a runner's output. It goes token by token, because json.Unmarshal
// stops at 10,000 levels, which a linked list of 3,400 items reaches.
func ParseReply(line []byte) (Reply, error) {
	r := reader{decoder: json.NewDecoder(bytes.NewReader(line))}
	var reply Reply
	r.expect('{')
	for r.more() {
		switch key := r.text(); key {
		case "ok":
			reply.OK = r.token() == true
		case "value":
			reply.Value = r.value()
		case "code":
			reply.Code = r.text()
		case "message":
			reply.Message = r.text()
		default:
			r.reject(key)
		}
	}
	r.expect('}')
	if r.err != nil {
		return Reply{}, fmt.Errorf("the runner's reply is malformed: %w", r.err)
	}
	return reply, nil
}

// reader keeps its first error, after which it reads nothing.
type reader struct {
	decoder *json.Decoder
	err     error
	// depth counts the values that are being read.
	depth int
}

func (r *reader) value() (value Value) {
	r.depth++
	below(r.depth, func() { value = r.taggedValue() })
	r.depth--
	return value
}

func (r *reader) taggedValue() Value {
	switch token := r.token(); token {
	case nil:
		return Value{scalar: "null"}
	case true, false:
		return Value{scalar: fmt.Sprint(token)}
	case json.Delim('{'):
	default:
		r.reject(token)
	}
	var value Value
	isWord := false
	for r.more() {
		switch tag := r.text(); tag {
		case "n":
			value.scalar = plainNumber(r.text())
		case "s":
			value.scalar = quote(r.text())
		case "l":
			value.kind, value.items = listKind, r.items()
		case "r":
			value.kind, value.fields = recordKind, r.fields()
		case "v":
			value.kind, value.variant = variantKind, r.text()
		case "f":
			value.fields = r.fields()
		case "w":
			isWord = r.text() != ""
		default:
			r.reject(tag)
		}
	}
	r.expect('}')
	if isWord {
		return Value{scalar: plainWord(value.variant)}
	}
	return value
}

func (r *reader) items() (items []Value) {
	r.expect('[')
	for r.more() {
		items = append(items, r.value())
	}
	r.expect(']')
	return items
}

func (r *reader) fields() (fields []field) {
	r.expect('[')
	for r.more() {
		r.expect('[')
		fields = append(fields, field{r.text(), r.value()})
		r.expect(']')
	}
	r.expect(']')
	return fields
}

func (r *reader) more() bool { return r.err == nil && r.decoder.More() }

func (r *reader) token() (token json.Token) {
	if r.err == nil {
		token, r.err = r.decoder.Token()
	}
	return token
}

func (r *reader) text() string {
	token := r.token()
	text, ok := token.(string)
	if !ok {
		r.reject(token)
	}
	return text
}

func (r *reader) expect(delimiter json.Delim) {
	if token := r.token(); token != delimiter {
		r.reject(token)
	}
}

func (r *reader) reject(token json.Token) {
	if r.err == nil {
		r.err = fmt.Errorf("unexpected %v", token)
	}
}

func plainNumber(digits string) string {
	if digits == "NaN" || digits == "Infinity" || digits == "-Infinity" {
		return quote(digits)
	}
	return digits
}

func plainWord(digits string) string {
	if n, err := strconv.ParseInt(digits, 10, 64); err != nil || n > largestExact || n < -largestExact {
		return quote(digits)
	}
	return digits
}
