package rt

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// ErrNotUnicode is for a string that json.Unmarshal would quietly change, by putting U+FFFD in it.
var ErrNotUnicode = errors.New("a string is not Unicode text")

// DecodeJSON gives what json.Unmarshal gives for an `any`, which stops at a depth of 10,000. This takes
// a tagged value of [MaxDepth], whose fields are three levels each, and a few levels around it.
func DecodeJSON(text []byte) (any, error) { return DecodeJSONWithin(text, 3*MaxDepth+16) }

// DecodeJSONWithin refuses a text whose arrays and objects nest deeper than levels.
func DecodeJSONWithin(text []byte, levels int) (any, error) {
	d := jsonDecoder{text: text}
	for d.err == nil {
		value, isWhole := d.begin(levels)
		for ; isWhole && len(d.open) > 0; value, isWhole = d.extend(value) {
		}
		if d.skipSpace(); isWhole && d.err == nil && d.at == len(text) {
			return value, nil
		} else if isWhole {
			d.refuse()
		}
	}
	return nil, d.err
}

// jsonDecoder reads the brackets itself, with no recursion, and leaves escapes and numbers to package json.
type jsonDecoder struct {
	text []byte
	at   int
	open []jsonContainer
	err  error
}

// jsonContainer is an object if it has members, and then name is that of the value being read.
type jsonContainer struct {
	items   []any
	members map[string]any
	name    string
}

// begin reads a value, unless that has parts: then it reads up to the first.
func (d *jsonDecoder) begin(levels int) (value any, isWhole bool) {
	isArray := d.takes('[')
	switch {
	case !isArray && !d.takes('{'):
		return d.scalar(), true
	case len(d.open) == levels:
		d.err = fmt.Errorf("it nests deeper than %d", levels)
	case isArray && d.takes(']'):
		return []any{}, true
	case isArray:
		d.open = append(d.open, jsonContainer{})
	case d.takes('}'):
		return map[string]any{}, true
	default:
		d.open = append(d.open, jsonContainer{members: map[string]any{}, name: d.name()})
	}
	return nil, false
}

// extend adds a value to the innermost container, and gives the container if it ends there.
func (d *jsonDecoder) extend(part any) (value any, isWhole bool) {
	inner, closer := &d.open[len(d.open)-1], byte(']')
	if inner.members == nil {
		inner.items = append(inner.items, part)
	} else {
		inner.members[inner.name], closer = part, '}'
	}
	switch {
	case d.takes(closer):
		if d.open = d.open[:len(d.open)-1]; inner.members == nil {
			return inner.items, true
		}
		return inner.members, true
	case !d.takes(','):
		d.refuse()
	case inner.members != nil:
		inner.name = d.name()
	}
	return nil, false
}

func (d *jsonDecoder) name() string {
	name, isString := d.scalar().(string)
	if !isString || !d.takes(':') {
		d.refuse()
	}
	return name
}

func (d *jsonDecoder) scalar() any {
	isString, isPlain := d.takes('"'), true
	start := d.at
	if isString {
		for ; d.at < len(d.text) && d.text[d.at] != '"'; d.at++ {
			if isPlain = isPlain && d.text[d.at] >= ' '; d.text[d.at] == '\\' {
				d.at, isPlain = d.at+1, false
			}
		}
		if d.at >= len(d.text) {
			d.refuse()
			return nil
		}
		if d.at++; isPlain && utf8.Valid(d.text[start:d.at]) {
			return string(d.text[start : d.at-1])
		}
		start--
	} else if length := bytes.IndexAny(d.text[start:], `,:[]{}"`); length >= 0 {
		d.at += length
	} else {
		d.at = len(d.text)
	}
	var value any
	if json.Unmarshal(d.text[start:d.at], &value) != nil {
		d.at = start
		d.refuse()
	} else if isString && d.err == nil && !isUnicode(d.text[start:d.at]) {
		d.err = ErrNotUnicode
	}
	return value
}

// isUnicode wants UTF-8 and whole surrogate pairs in a well-formed string.
func isUnicode(quoted []byte) bool {
	var first rune // Of a pair.
	for i := 0; i < len(quoted); i++ {
		var unit rune
		if quoted[i] == '\\' {
			if i++; quoted[i] == 'u' {
				digits, _ := strconv.ParseUint(string(quoted[i+1:i+5]), 16, 16)
				unit, i = rune(digits), i+4
			}
		}
		switch {
		case first != 0 && utf16.DecodeRune(first, unit) == utf8.RuneError:
			return false
		case first != 0:
			first = 0
		case utf16.IsSurrogate(unit):
			first = unit
		}
	}
	return utf8.Valid(quoted)
}

func (d *jsonDecoder) skipSpace() {
	for d.at < len(d.text) && (d.text[d.at] == ' ' || d.text[d.at] == '\t' || d.text[d.at] == '\r' || d.text[d.at] == '\n') {
		d.at++
	}
}

func (d *jsonDecoder) takes(mark byte) bool {
	if d.skipSpace(); d.at >= len(d.text) || d.text[d.at] != mark {
		return false
	}
	d.at++
	return true
}

func (d *jsonDecoder) refuse() {
	if d.at = min(d.at, len(d.text)); d.err == nil && d.at == len(d.text) {
		d.err = fmt.Errorf("it ends too soon, after %d bytes", d.at)
	} else if d.err == nil {
		d.err = fmt.Errorf("it is malformed at byte %d", d.at+1)
	}
}
