// Package dynamic is the untyped runtime of the Go that stage0 writes. A value is a float64, a
// bool, nil, an rt.Text, a List, a *Data or a Function. Every partial form keeps its check.
package dynamic

import (
	"slices"

	"flang/runtime/go/rt"
)

type (
	// List is a list of any values.
	List = rt.List[any]
	// Constant keeps the value of a function without parameters.
	Constant = rt.Constant[any]
	// Function is a function value with its captures applied.
	Function = func(...any) any
)

// Shape describes a record or a variant.
type Shape struct {
	// Variant is empty for a record.
	Variant string
	Fields  []string
}

// Data is a record or a variant.
type Data struct {
	Shape  *Shape
	Values []any
}

// Updated is the built-in record in which a function returns its value beside a state parameter.
var Updated = &Shape{Fields: []string{"value", "state"}}

// New builds a value from its fields in declared order.
func New(shape *Shape, values ...any) any { return &Data{shape, values} }

// Is tests the variant.
func Is(value any, shape *Shape) bool { return value.(*Data).Shape == shape }

// At is the field at an offset.
func At(value any, offset int) any { return value.(*Data).Values[offset] }

// Field is the field of a name.
func Field(value any, name string) any {
	data := value.(*Data)
	return data.Values[data.offset(name)]
}

// With copies a record with one field replaced.
func With(value any, name string, replacement any) any {
	data := value.(*Data)
	values := slices.Clone(data.Values)
	values[data.offset(name)] = replacement
	return &Data{data.Shape, values}
}

func (d *Data) offset(name string) int {
	offset := slices.Index(d.Shape.Fields, name)
	if offset < 0 {
		rt.Fail("FLANG_UNKNOWN_NAME", "", "no field %s among %v", name, d.Shape.Fields)
	}
	return offset
}

// Equal is flang's structural equality.
func Equal(left, right any) bool {
	switch a := left.(type) {
	case float64:
		return rt.NumberSame(a, right.(float64))
	case rt.Text:
		return a.String() == right.(rt.Text).String()
	case List:
		return slices.EqualFunc(rt.Items(a), rt.Items(right.(List)), Equal)
	case *Data:
		b := right.(*Data)
		if a == b || a.Shape.Variant != b.Shape.Variant {
			return a == b
		}
		for offset, name := range a.Shape.Fields {
			if !Equal(a.Values[offset], Field(b, name)) {
				return false
			}
		}
		return true
	}
	return left == right
}

// NoCase ends a match that took no case.
func NoCase(subject any) error {
	return &rt.Failure{Code: "FLANG_MATCH_NOT_EXHAUSTIVE", Message: "no case takes " + Show(subject)}
}
