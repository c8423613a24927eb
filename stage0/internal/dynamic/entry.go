package dynamic

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"flang/runtime/go/rt"
)

// variants holds every variant of the program, for reading JSON.
var variants []*Shape

// Declare makes the shape of a variant, or of a record when the name is empty.
func Declare(variant string, fields ...string) *Shape {
	shape := &Shape{variant, fields}
	variants = append(variants, shape)
	return shape
}

// Entry is a function that the command line may name.
type Entry struct {
	Parameters []string
	Call       Function
}

// Example computes what a function gives and what it should give.
type Example struct {
	Where string
	Run   func() (actual, expected any)
}

// Serve calls the function named by the first argument on the JSON object on standard input, and
// prints the result as JSON.
func Serve(entries map[string]Entry) {
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(2 << 30)
	ok := attempt(func() {
		if len(os.Args) != 2 || entries[os.Args[1]].Call == nil {
			rt.Fail("FLANG_CLI", "", "name one function of the entry module")
		}
		entry := entries[os.Args[1]]
		var given map[string]any
		if err := json.NewDecoder(os.Stdin).Decode(&given); err != nil {
			rt.Fail("FLANG_CLI", "", "the arguments are no JSON object: %v", err)
		}
		named := decode(given)
		fmt.Println(Show(entry.Call(rt.Items(convert(entry.Parameters, func(name string) any { return Field(named, name) }))...)))
	})
	if !ok {
		os.Exit(1)
	}
}

// Test runs examples and prints how many hold.
func Test(examples []Example) {
	failed := 0
	for _, example := range examples {
		ok := attempt(func() {
			if actual, expected := example.Run(); !Equal(actual, expected) {
				rt.Fail("FLANG_EXAMPLE", "", "expected %s, got %s", Show(expected), Show(actual))
			}
		})
		if !ok {
			failed++
			fmt.Fprintln(os.Stderr, "in the example at", example.Where)
		}
	}
	fmt.Printf("%d passed, %d failed\n", len(examples)-failed, failed)
	if failed > 0 {
		os.Exit(1)
	}
}

// attempt reports a failure, or a value of the wrong kind, with the flang lines that led to it.
func attempt(action func()) (ok bool) {
	defer func() {
		if cause := recover(); cause != nil {
			if failure := rt.FailureOf(cause); failure != nil {
				cause = failure
			}
			fmt.Fprintln(os.Stderr, cause)
			lines := slices.DeleteFunc(strings.Fields(string(debug.Stack())), func(word string) bool {
				return !strings.Contains(word, ".flang:")
			})
			for _, line := range lines[:min(len(lines), 10)] {
				fmt.Fprintln(os.Stderr, "  at", strings.TrimPrefix(line, "/"))
			}
		}
	}()
	action()
	return true
}

// Show gives a value as plain JSON, where NaN and the infinities are strings.
func Show(value any) string {
	text, err := json.Marshal(encode(value))
	if err != nil {
		panic(err)
	}
	return string(text)
}

func encode(value any) any {
	switch v := value.(type) {
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return rt.NumberToText(v).String()
		}
	case rt.Text:
		return v.String()
	case List:
		return append([]any{}, rt.Items(convert(rt.Items(v), encode))...)
	case Function:
		return "a function value"
	case *Data:
		fields := map[string]any{}
		for offset, name := range v.Shape().Fields {
			fields[name] = encode(At(v, offset))
		}
		if v.Shape().Variant == "" {
			return fields
		}
		return map[string]any{"variant": v.Shape().Variant, "fields": fields}
	}
	return value
}

func decode(plain any) any {
	switch v := plain.(type) {
	case string:
		return rt.NewText(v)
	case []any:
		return convert(v, decode)
	case map[string]any:
		shape, fields := &Shape{Fields: slices.Collect(maps.Keys(v))}, v
		name, named := v["variant"].(string)
		// An object with any further key is a record that happens to have a field called variant.
		if inner, nested := v["fields"].(map[string]any); named && (len(v) == 1 || len(v) == 2 && nested) {
			shape, fields = findVariant(name, inner), inner
		}
		parts := []any{shape}
		for _, name := range shape.Fields {
			parts = append(parts, decode(fields[name]))
		}
		return New(parts...)
	}
	return plain
}

// findVariant has no types to go by, so the name and the fields must single one variant out.
func findVariant(name string, fields map[string]any) *Shape {
	names := slices.Sorted(maps.Keys(fields))
	fitting := slices.DeleteFunc(slices.Clone(variants), func(shape *Shape) bool {
		return shape.Variant != name || !slices.Equal(slices.Sorted(slices.Values(shape.Fields)), names)
	})
	if len(fitting) != 1 {
		rt.Fail("FLANG_TYPE", "", "%d variants are named «%s» and have the fields %v", len(fitting), name, names)
	}
	return fitting[0]
}
