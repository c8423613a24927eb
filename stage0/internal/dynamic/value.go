// Package dynamic is the untyped runtime of the Go that stage0 writes. A value is a float64, a
// bool, nil, an rt.Text, a List, a *Data or a Function. Every partial form keeps its check.
package dynamic

import (
	"slices"
	"strings"
	"unsafe"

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

// Data is a record or a variant. It is the first item of an array, in which its fields follow, so that
// it takes one allocation.
type Data struct{ shape any }

func (d *Data) Shape() *Shape { return d.shape.(*Shape) }

// parts are the shape, and then the fields.
func (d *Data) parts() []any { return unsafe.Slice(&d.shape, 1+len(d.shape.(*Shape).Fields)) }

// Updated is the built-in record in which a function returns its value beside a state parameter.
var Updated = &Shape{Fields: []string{"value", "state"}}

// New builds a value from its shape, and then all its fields in declared order.
func New(parts ...any) any { return (*Data)(unsafe.Pointer(&parts[0])) }

// Is tests the variant.
func Is(value any, shape *Shape) bool { return value.(*Data).Shape() == shape }

// At is the field at an offset.
func At(value any, offset int) any { return value.(*Data).parts()[1+offset] }

// Field is the field of a name.
func Field(value any, name string) any { return At(value, offsetOf(value, name)) }

// With copies a record, and replaces fields. Each name in changes is followed by its value.
func With(value any, changes ...any) any {
	parts := slices.Clone(value.(*Data).parts())
	for ; len(changes) > 0; changes = changes[2:] {
		parts[1+offsetOf(value, changes[0].(string))] = changes[1]
	}
	return New(parts...)
}

func offsetOf(value any, name string) int {
	fields := value.(*Data).Shape().Fields
	offset := slices.Index(fields, name)
	if offset < 0 {
		rt.Fail("FLANG_UNKNOWN_NAME", "", "no field %s among %v", strings.Clone(name), fields)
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
		if a == b || a.Shape().Variant != b.Shape().Variant {
			return a == b
		}
		for offset, name := range a.Shape().Fields {
			if !Equal(At(a, offset), Field(b, name)) {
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
