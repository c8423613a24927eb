package serve

import (
	"bufio"
	"bytes"
	"errors"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"flang/runtime/go/rt"
)

// A line of input is bounded in bytes, and in levels of JSON, which are walked on the stack.
const (
	longestLine = 16 << 20
	deepestLine = 250_000
)

// readLine keeps little more than longestLine of a line that is longer.
func readLine(lines *bufio.Reader) (line []byte, err error) {
	for {
		part, err := lines.ReadSlice('\n')
		if len(line) <= longestLine {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func trim(line []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))) }

func parseLine(line []byte) (to string, message *rt.Wire, err error) {
	defer rt.Recover(&err)
	if len(line) > longestLine {
		return "", nil, usage("the line is longer than %d MiB", longestLine>>20)
	} else if !utf8.Valid(line) {
		return "", nil, usage("the line is not UTF-8")
	}
	decoded, err := rt.DecodeJSONWithin(trim(line), deepestLine)
	if err != nil {
		return "", nil, usage("the line is not a JSON object: %v", err)
	}
	members, _ := decoded.(map[string]any)
	to, hasName := members["to"].(string)
	data, hasMessage := members["message"]
	if !hasName || !hasMessage || len(members) != 2 {
		return "", nil, usage(`a line is {"to": "Name", "message": …}`)
	}
	normaliseNames(data)
	return to, rt.ParsePlain(data), nil
}

// normaliseNames puts the names of fields and variants in NFC. Strings are data, and stay as they are.
func normaliseNames(data any) {
	switch data := data.(type) {
	case []any:
		for _, item := range data {
			normaliseNames(item)
		}
	case map[string]any:
		var spellings []string
		for name, value := range data {
			if normaliseNames(value); !norm.NFC.IsNormalString(name) {
				spellings = append(spellings, name)
			}
		}
		for _, spelling := range spellings {
			name := norm.NFC.String(spelling)
			if _, isThere := data[name]; isThere {
				rt.Fail("FLANG_TYPE", "", "the field %s is given twice", name)
			}
			data[name] = data[spelling]
			delete(data, spelling)
		}
		name, isNamed := data["variant"].(string)
		if _, hasFields := data["fields"].(map[string]any); isNamed && hasFields && len(data) == 2 {
			data["variant"] = norm.NFC.String(name)
		}
	}
}
