package rt

import (
	"math"
	"slices"
	"unsafe"
)

// A list that nothing prepends to, and that only its sole owner adds to, is a plain slice.

// Size is a length, as make wants it.
func Size(length float64) int {
	size := int(length)
	needLength(size)
	return size
}

// ReserveMore makes room for a loop that will add count items.
//
//go:noinline
func ReserveMore[T any](items []T, count float64) []T {
	size := sizeToReserve(len(items), cap(items), count)
	if size == 0 {
		return items
	}
	return append(make([]T, 0, size), items...)
}

// sizeToReserve is 0 if there is room already. It at least doubles, so that many short loops stay linear.
func sizeToReserve(length, room int, count float64) int {
	if !(count > float64(room-length)) {
		return 0
	}
	size := length + max(length, int(count))
	needLength(size)
	return size
}

// AddPrefix puts the first count of all the items last. With nothing to add them to it gives a view of
// them, unless that would keep a much longer array alive.
func AddPrefix[T any](taken, all []T, count float64) []T {
	if n := int(count); len(taken) == 0 && 4*n >= len(all) {
		return all[:n:n]
	}
	return PushAll(taken, all[:int(count)])
}

// ListAddPrefix is AddPrefix for lists. It always copies.
//
//go:noinline
func ListAddPrefix[T any](taken, all List[T], count float64) List[T] {
	b := ReserveMore(Open(taken), count)
	for range int(count) {
		b, all = append(b, Head(all)), Tail(all)
	}
	return Close(b, taken)
}

// SameSlice tells whether two slices are one list.
func SameSlice[T any](a, b []T) bool {
	return len(a) == len(b) && unsafe.SliceData(a) == unsafe.SliceData(b)
}

// OffsetIfWhole is Offset, or -1 for a number that is no position.
func OffsetIfWhole(position float64, base int) int {
	if whole := int(position); math.Float64bits(float64(whole)) == math.Float64bits(position) && whole >= 0 {
		return whole - base
	}
	return -1
}

// SliceOverwrite changes the item at an offset, if there is one. Nobody else may hold the slice.
func SliceOverwrite[T any](items []T, offset int, item T) []T {
	if uint(offset) < uint(len(items)) {
		items[offset] = item
	}
	return items
}

// SliceReplace is SliceOverwrite on a copy.
func SliceReplace[T any](items []T, offset int, item T) []T {
	return SliceOverwrite(slices.Clone(items), offset, item)
}

// ListOver is a list whose array is the slice's. It never grows into the room behind the slice.
//
//go:noinline
func ListOver[T any](items []T) List[T] {
	return Close(items[:len(items):len(items)], List[T]{})
}

// ListOverwrite is SliceOverwrite for a list. A chain is copied, once.
func ListOverwrite[T any](l List[T], offset int, item T) List[T] {
	if l.shared == nil || l.hi > l.shared.size {
		return ListReplace(l, offset, item)
	}
	if uint(offset) < uint(Len(l)) {
		*AtSlot(l, offset) = item
	}
	return l
}

// ListReplace is ListOverwrite on a copy.
//
//go:noinline
func ListReplace[T any](l List[T], offset int, item T) List[T] {
	if IsEmpty(l) {
		return List[T]{}
	}
	return ListOverwrite(spread(l, 0, 0), offset, item)
}
