package rt

import (
	"math"
	"sync/atomic"
	"unsafe"
)

// Builder is a list that one loop is growing. It holds all the free room of its array, so it needs
// no compare-and-swap for each item.
type Builder[T any] []T

// Open claims the room behind the list. If another has, the first Push copies.
func Open[T any](l List[T]) Builder[T] {
	if claim(l, math.MaxInt32) {
		return l.shared.slots[l.lo:l.hi]
	}
	items := Items(l)
	return items[:len(items):len(items)]
}

// Push puts an item last. The loop may well add as many more as guess says.
func Push[T any](b Builder[T], item T, guess float64) Builder[T] {
	return append(withRoom(b, guess, grown[T]), item)
}

func withRoom[T any](b Builder[T], guess float64, slow func(Builder[T], float64) Builder[T]) Builder[T] {
	if len(b) == cap(b) {
		return slow(b, guess)
	}
	return b
}

// grown trusts a guess only so far, since a loop may end early.
func grown[T any](b Builder[T], guess float64) Builder[T] {
	size := len(b) + max(len(b), 2, min(int(guess), 16*len(b)+16))
	needLength(size)
	return append(make([]T, 0, size), b...)
}

// Close gives back the room that is left. The builder was opened from origin.
func Close[T any](b Builder[T], origin List[T]) List[T] {
	s := origin.shared
	switch {
	case cap(b) == 0:
		return origin
	case s == nil || !isWithin(b, s.slots[origin.lo:]):
		needLength(len(b))
		return List[T]{&array[T]{slots: b[:cap(b)], back: int32(len(b))}, 0, int32(len(b))}
	case cap(b) > Len(origin):
		origin.hi = origin.lo + int32(len(b))
		atomic.StoreInt32(&s.back, origin.hi)
	}
	return origin
}

// isWithin tells whether the builder still lies at the start of the slots. Arrays of items with no
// size may all have one address, so it must fit too.
func isWithin[T any](b Builder[T], slots []T) bool {
	return cap(b) <= len(slots) && unsafe.SliceData(b) == unsafe.SliceData(slots)
}
