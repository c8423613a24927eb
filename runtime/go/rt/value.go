package rt

import (
	"sync/atomic"
	"unsafe"
)

// Null is the type with one value.
type Null = struct{}

// Blank is null, or a placeholder that is never looked at.
func Blank[T any]() (blank T) { return blank }

// Same is the equality of booleans, words, nulls and enumerations.
func Same[T comparable](a, b T) bool { return a == b }

// Pointer takes the tag at the start of a node to the whole node.
type Pointer = unsafe.Pointer

// Is tests the shape of a value that is held in an interface.
func Is[Shape any](value any) bool {
	_, is := value.(Shape)
	return is
}

// Constant keeps the value of a parameterless function.
type Constant[T any] struct {
	// value is a *T. As an atomic.Pointer it would make Go compile a set of methods for each type.
	value unsafe.Pointer
}

// Get computes the value on first use. A failure keeps nothing, so it happens at every use.
func (c *Constant[T]) Get(compute func() T) T {
	if kept := atomic.LoadPointer(&c.value); kept != nil {
		return *(*T)(kept)
	}
	value := compute()
	atomic.StorePointer(&c.value, unsafe.Pointer(&value))
	return value
}

// Holds returns its argument. It hides from go vet a condition that a program says twice.
func Holds(condition bool) bool { return condition }

// NeverSame is the test for one reference on values that are no references.
func NeverSame[T any](_, _ T) bool { return false }

// Box moves a wide field out of its struct, so that the struct fits in registers.
func Box[T any](value T) *T { return &value }
