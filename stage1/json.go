package stage1

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	compiler "flang/stage1/internal"
)

// parseJSON gives the compiler's form of a JSON text, with the members of objects in their order.
func parseJSON(text []byte) (compiler.JSON, error) {
	if !utf8.Valid(text) {
		return nil, errors.New("it is not UTF-8")
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	// Unlike a Decoder, this refuses trailing text and bounds the nesting.
	if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
		return nil, err
	}
	return readJSON(json.NewDecoder(bytes.NewReader(text)))
}

func readJSON(decoder *json.Decoder) (compiler.JSON, error) {
	token, err := decoder.Token()
	if tooLarge, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("the %s is out of range", tooLarge.Value)
	} else if err != nil {
		return nil, err
	}
	switch t := token.(type) {
	case bool:
		return compiler.JSONBoolean{Value: t}, nil
	case float64:
		return compiler.JSONNumber{Value: t}, nil
	case string:
		return compiler.JSONText{Value: t}, nil
	case json.Delim:
		if t == '[' {
			return readArray(decoder)
		}
		return readObject(decoder)
	}
	return compiler.JSONNull{}, nil
}

func readArray(decoder *json.Decoder) (compiler.JSON, error) {
	var array compiler.JSONArray
	for decoder.More() {
		item, err := readJSON(decoder)
		if err != nil {
			return nil, err
		}
		array.Items = append(array.Items, item)
	}
	_, err := decoder.Token()
	return array, err
}

func readObject(decoder *json.Decoder) (compiler.JSON, error) {
	var object compiler.JSONObject
	seen := map[json.Token]bool{}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		if seen[key] {
			return nil, fmt.Errorf("the key %q is given twice", key)
		}
		seen[key] = true
		value, err := readJSON(decoder)
		if err != nil {
			return nil, err
		}
		object.Members = append(object.Members, compiler.Member{Key: key.(string), Value: value})
	}
	_, err := decoder.Token()
	return object, err
}
