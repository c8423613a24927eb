package vm

import (
	"math"
	"reflect"
	"unsafe"

	"flang/runtime/go/rt"
)

// value holds any flang value in two words. The image is typed, so a value carries no tag:
//
//	number, boolean, word, depth   bits
//	wire, meter                    pointer
//	label                          pointer to a copy
//	string, list                   both words, as an rt.Text or an rt.List
//	record, variant                bits is the shape; pointer is the first field
type value struct {
	pointer unsafe.Pointer
	bits    uint64
}

type list = rt.List[value]

// A list or a text is read straight out of a value, so they must be laid out alike.
var (
	_ [unsafe.Sizeof(value{})]byte = [unsafe.Sizeof(list{})]byte{}
	_ [unsafe.Sizeof(value{})]byte = [unsafe.Sizeof(rt.Text{})]byte{}
)

func ofNumber(x float64) value { return value{bits: math.Float64bits(x)} }

func (v value) number() float64 { return math.Float64frombits(v.bits) }

func (v value) list() list { return *(*list)(unsafe.Pointer(&v)) }

func ofList(l list) value { return *(*value)(unsafe.Pointer(&l)) }

func (v value) field(offset int) value {
	return *(*value)(unsafe.Add(v.pointer, offset*int(unsafe.Sizeof(v))))
}

// code computes a T in a frame.
type code[T any] func(frame) T

// compiled is a code of whatever type is natural for its node. Only a reader that wants another
// type pays for going through a value.
type compiled interface {
	boxed() code[value]
	discarded() func(frame)
}

func (run code[T]) discarded() func(frame) { return func(f frame) { run(f) } }

func (run code[T]) boxed() code[value] {
	switch typed := any(run).(type) {
	case code[value]:
		return typed
	case code[float64]:
		return func(f frame) value { return ofNumber(typed(f)) }
	case code[rt.Text]:
		return func(f frame) value { return ofText(typed(f)) }
	case code[string]:
		return func(f frame) value { return value{pointer: unsafe.Pointer(new(typed(f)))} }
	}
	offset := offsetOf[T]()
	return func(f frame) (v value) {
		*(*T)(unsafe.Add(unsafe.Pointer(&v), offset)) = run(f)
		return v
	}
}

func ofText(t rt.Text) value { return *(*value)(unsafe.Pointer(&t)) }

func (v value) text() rt.Text { return *(*rt.Text)(unsafe.Pointer(&v)) }

// as gives a compiled node the type that its reader wants.
func as[T any](source compiled) code[T] {
	if same, ok := source.(code[T]); ok {
		return same
	}
	run := source.boxed()
	var typed any
	switch any((*T)(nil)).(type) {
	case *value:
		typed = run
	case *float64:
		typed = code[float64](func(f frame) float64 { return run(f).number() })
	case *rt.Text:
		typed = code[rt.Text](func(f frame) rt.Text { return run(f).text() })
	case *string:
		return func(f frame) T { return *(*T)(run(f).pointer) }
	default:
		offset := offsetOf[T]()
		return func(f frame) T {
			v := run(f)
			return *(*T)(unsafe.Add(unsafe.Pointer(&v), offset))
		}
	}
	return typed.(code[T])
}

// offsetOf is where in a value a T lies.
func offsetOf[T any]() uintptr {
	if kind := reflect.TypeFor[T]().Kind(); kind == reflect.Pointer || kind == reflect.Struct {
		return unsafe.Offsetof(value{}.pointer)
	}
	return unsafe.Offsetof(value{}.bits)
}

func constant[T any](fixed T) code[T] { return func(frame) T { return fixed } }
