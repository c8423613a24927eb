package rt

import (
	"math"
	"sync/atomic"
	"unsafe"
)

// A builder is a slice that one loop is growing. It holds all the free room of its array, so it needs
// no compare-and-swap for each item.

// Open claims the room behind the list. If another has, the first Push copies.
//
//go:noinline
func Open[T any](l List[T]) []T {
	if claim(l, math.MaxInt32) {
		return unsafe.Slice((*T)(l.shared.slots), uint32(l.shared.size))[l.lo:l.hi]
	}
	return Items(l)
}

// Push puts an item last. The loop may well add as many more as guess says.
func Push[T any](b []T, item T, guess float64) []T {
	if len(b) == cap(b) {
		b = grown(b, guess)
	}
	return append(b, item)
}

// Fill is Push where room has been made. A loop with no call in it keeps its values in registers.
func Fill[T any](b []T, item T) []T {
	b = b[:len(b)+1]
	b[len(b)-1] = item
	return b
}

// PushAll puts the items last.
//
//go:noinline
func PushAll[T any](b, items []T) []T {
	return append(ReserveMore(b, float64(len(items))), items...)
}

//go:noinline
func grown[T any](b []T, guess float64) []T {
	larger := make([]T, len(b), grownSize(len(b), guess))
	copy(larger, b)
	return larger
}

// grownSize trusts a guess only so far, since a loop may end early.
//
//go:noinline
func grownSize(length int, guess float64) int {
	size := length + max(length, 2, min(int(guess), 16*length+16))
	needLength(size)
	return size
}

// Close gives back the room that is left. The builder was opened from origin.
//
//go:noinline
func Close[T any](b []T, origin List[T]) List[T] {
	return closed(unsafe.Pointer(unsafe.SliceData(b)), len(b), cap(b), origin, unsafe.Sizeof(b[0]))
}

func closed(slots unsafe.Pointer, length, room int, origin view, width uintptr) view {
	a := origin.shared
	switch {
	case room == 0:
		return origin
	// Arrays of items with no size may all have one address, so a builder that has not moved must fit too.
	case a == nil || room > int(a.size-origin.lo) || uintptr(slots) != uintptr(a.slots)+uintptr(origin.lo)*width:
		needLength(length)
		return view{&array{slots: slots, size: int32(room), back: int32(length)}, 0, int32(length)}
	case room > Len(origin):
		origin.hi = origin.lo + int32(length)
		atomic.StoreInt32(&a.back, origin.hi)
	}
	return origin
}
