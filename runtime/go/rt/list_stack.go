package rt

import (
	"slices"
	"unsafe"
)

// Stack is a list that lies backwards in an array, so that a prepend writes the slot after it. The
// compiler has shown that no version which reaches that slot is still in use. The zero value is empty.
//
// Every write goes to the array at home, which all versions share. So one that outgrows the array
// replaces it for them all, while the others still read their items from the old one.
type Stack[T any] struct {
	items []T
	home  *[]T
}

// StackOf copies the items into a new stack.
func StackOf[T any](items ...T) Stack[T] {
	if len(items) == 0 {
		return Stack[T]{}
	}
	slots := make([]T, len(items)+len(items)/2+2)
	for i, item := range items {
		slots[len(items)-1-i] = item
	}
	return Stack[T]{slots[:len(items)], &slots}
}

// StackItems copies the items into a new slice.
func StackItems[T any](s Stack[T]) []T {
	items := slices.Clone(s.items)
	slices.Reverse(items)
	return items
}

// SameStack tells whether two stacks are one list.
func SameStack[T any](a, b Stack[T]) bool { return SameSlice(a.items, b.items) }

// Len is the number of items.
func (s Stack[T]) Len() int { return len(s.items) }

// IsEmpty tells whether there are no items.
func (s Stack[T]) IsEmpty() bool { return len(s.items) == 0 }

// Head is the first item.
func (s Stack[T]) Head() T { return s.items[len(s.items)-1] }

// At is the item at an offset.
func (s Stack[T]) At(offset int) T { return s.items[len(s.items)-1-offset] }

// Tail is all but the first item.
func (s Stack[T]) Tail() Stack[T] { return Stack[T]{s.items[:len(s.items)-1], s.home} }

// Prepend puts an item first.
func (s Stack[T]) Prepend(item T) Stack[T] {
	size := len(s.items)
	if s.home == nil || size == len(*s.home) {
		s.home = deeper(s.home)
	}
	(*s.home)[size] = item
	return Stack[T]{(*s.home)[:size+1], s.home}
}

//go:noinline
func deeper[T any](home *[]T) *[]T {
	if home == nil {
		both := new(withFour[[]T, T])
		both.header = unsafe.Slice(&both.first, 4)
		return &both.header
	}
	larger := make([]T, grownSize(len(*home), 0))
	copy(larger, *home)
	*home = larger
	return home
}

// StackOverwrite changes the item at an offset, if there is one. Nobody else may hold the stack.
func StackOverwrite[T any](s Stack[T], offset int, item T) Stack[T] {
	if size := len(s.items); uint(offset) < uint(size) {
		s.items = (*s.home)[:size]
		s.items[size-1-offset] = item
	}
	return s
}

// StackReplace is StackOverwrite on a copy.
func StackReplace[T any](s Stack[T], offset int, item T) Stack[T] {
	slots := slices.Clone(s.items)
	return StackOverwrite(Stack[T]{slots, &slots}, offset, item)
}
