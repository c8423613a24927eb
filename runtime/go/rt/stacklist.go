package rt

import (
	"slices"
	"unsafe"
)

// Stack is a list that lies backwards in an array, so that a prepend writes the slot after it. The
// compiler has shown that no version which reaches that slot is still in use. The zero value is empty.
//
// All versions share the slice, so an array that one of them has outgrown is replaced for them all.
type Stack[T any] struct {
	slots *[]T
	size  int
}

// StackOf copies the items into a new stack.
func StackOf[T any](items ...T) Stack[T] {
	if len(items) == 0 {
		return Stack[T]{}
	}
	slots := make([]T, len(items), len(items)+len(items)/2+2)
	for i, item := range items {
		slots[len(items)-1-i] = item
	}
	slots = slots[:cap(slots)]
	return Stack[T]{&slots, len(items)}
}

// StackItems copies the items into a new slice.
func StackItems[T any](s Stack[T]) []T {
	items := make([]T, s.size)
	for i := range items {
		items[i] = s.At(i)
	}
	return items
}

// Len is the number of items.
func (s Stack[T]) Len() int { return s.size }

// IsEmpty tells whether there are no items.
func (s Stack[T]) IsEmpty() bool { return s.size <= 0 }

// Head is the first item.
func (s Stack[T]) Head() T { return (*s.slots)[s.size-1] }

// At is the item at an offset.
func (s Stack[T]) At(offset int) T { return (*s.slots)[s.size-1-offset] }

// Tail is all but the first item.
func (s Stack[T]) Tail() Stack[T] { return Stack[T]{s.slots, s.size - 1} }

// Prepend puts an item first.
func (s Stack[T]) Prepend(item T) Stack[T] {
	if s.slots == nil || s.size == len(*s.slots) {
		s.slots = deeper(s.slots)
	}
	(*s.slots)[s.size] = item
	return Stack[T]{s.slots, s.size + 1}
}

//go:noinline
func deeper[T any](slots *[]T) *[]T {
	if slots == nil {
		both := new(withFour[[]T, T])
		both.header = unsafe.Slice(&both.first, 4)
		return &both.header
	}
	larger := make([]T, grownSize(len(*slots), 0))
	copy(larger, *slots)
	*slots = larger
	return slots
}

// StackOverwrite changes the item at an offset, if there is one. Nobody else may hold the stack.
func StackOverwrite[T any](s Stack[T], offset int, item T) Stack[T] {
	if uint(offset) < uint(s.size) {
		(*s.slots)[s.size-1-offset] = item
	}
	return s
}

// StackReplace is StackOverwrite on a copy.
func StackReplace[T any](s Stack[T], offset int, item T) Stack[T] {
	if s.size == 0 {
		return Stack[T]{}
	}
	slots := slices.Clone((*s.slots)[:s.size])
	return StackOverwrite(Stack[T]{&slots, s.size}, offset, item)
}
