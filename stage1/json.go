package stage1

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"flang/base/source"
	"flang/runtime/go/rt"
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
	value, err := readJSON(json.NewDecoder(bytes.NewReader(text)))
	if err == nil {
		// Package json takes half a surrogate pair for U+FFFD, and this refuses it.
		_, err = rt.DecodeJSON(text)
	}
	return value, err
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
	seen := map[string]bool{}
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		// A key is a name, and names are compared in one form.
		key := source.Normal(token.(string))
		if seen[key] {
			return nil, fmt.Errorf("the key %q is given twice", key)
		}
		seen[key] = true
		value, err := readJSON(decoder)
		if err != nil {
			return nil, err
		}
		object.Members = append(object.Members, compiler.Member{Key: key, Value: value})
	}
	normaliseVariant(object.Members)
	_, err := decoder.Token()
	return object, err
}

// normaliseVariant treats the name in {"variant": NAME, "fields": {...}} as it does a key.
func normaliseVariant(members []compiler.Member) {
	if len(members) != 2 {
		return
	}
	for i, member := range members {
		name, isText := member.Value.(compiler.JSONText)
		_, isObject := members[1-i].Value.(compiler.JSONObject)
		if member.Key == "variant" && isText && members[1-i].Key == "fields" && isObject {
			members[i].Value = compiler.JSONText{Value: source.Normal(name.Value)}
		}
	}
}

// asNames puts every string in the form in which names are compared.
func asNames(value compiler.JSON) compiler.JSON {
	switch v := value.(type) {
	case compiler.JSONText:
		return compiler.JSONText{Value: source.Normal(v.Value)}
	case compiler.JSONArray:
		return compiler.JSONArray{Items: convert(v.Items, asNames)}
	case compiler.JSONObject:
		return compiler.JSONObject{Members: convert(v.Members, func(member compiler.Member) compiler.Member {
			return compiler.Member{Key: member.Key, Value: asNames(member.Value)}
		})}
	}
	return value
}
