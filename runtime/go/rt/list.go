package rt

import (
	"math"
	"sync/atomic"
)

// List is an immutable view of part of a shared array. The zero value is the empty list.
//
// The array has a watermark at each end of its used part. A view that reaches a watermark may move
// it by compare-and-swap and so grow in place; any other view copies. Used slots never change.
type List[T any] struct {
	shared *array[T]
	lo, hi int32
}

type array[T any] struct {
	slots       []T
	front, back int32
}

// newArray allocates a short array together with its header.
func newArray[T any](size int) *array[T] {
	switch {
	case size <= 2:
		both := new(struct {
			array[T]
			inline [2]T
		})
		both.slots = both.inline[:]
		return &both.array
	case size <= 4:
		both := new(struct {
			array[T]
			inline [4]T
		})
		both.slots = both.inline[:]
		return &both.array
	case size > math.MaxInt32:
		Fail("FLANG_MEMORY", "", "a list is too long")
	}
	return &array[T]{slots: make([]T, size)}
}

// ListOf copies the items into a new list.
func ListOf[T any](items ...T) List[T] {
	list, slots := Reserve[T](len(items))
	copy(slots, items)
	return list
}

// Reserve makes a list of the given length, whose slots the caller fills before anyone reads it.
func Reserve[T any](size int) (List[T], []T) {
	if size == 0 {
		return List[T]{}, nil
	}
	shared := newArray[T](size)
	shared.back = int32(size)
	return List[T]{shared, 0, int32(size)}, shared.slots[:size]
}

// Len is the number of items.
func (l List[T]) Len() int { return int(l.hi - l.lo) }

// IsEmpty tells whether there are no items.
func (l List[T]) IsEmpty() bool { return l.hi == l.lo }

// Items is a view that must not be written to.
func (l List[T]) Items() []T {
	if l.shared == nil {
		return nil
	}
	return l.shared.slots[l.lo:l.hi]
}

// Head is the first item.
func (l List[T]) Head() T { return l.shared.slots[l.lo] }

// Tail is all but the first item.
func (l List[T]) Tail() List[T] { return List[T]{l.shared, l.lo + 1, l.hi} }

// Item is the item at a position. Positions start at base.
func (l List[T]) Item(position float64, base int) T {
	return l.shared.slots[int(l.lo)+int(position)-base]
}

// NeedItem guards Item.
func (l List[T]) NeedItem(position float64, base int, site string) {
	needPosition(position, base, l.Len(), site)
}

// Room makes an empty list that Push can fill without copying.
func Room[T any](size float64) List[T] {
	if size == 0 {
		return List[T]{}
	}
	return List[T]{shared: newArray[T](int(size))}
}

// Push is Add for a list that nothing else holds, so it needs no compare-and-swap.
func (l List[T]) Push(item T) List[T] {
	if s := l.shared; s != nil && int(l.hi) < len(s.slots) {
		s.slots[l.hi] = item
		s.back++
		return List[T]{s, l.lo, l.hi + 1}
	}
	return l.Add(item)
}

// Add puts an item last.
func (l List[T]) Add(item T) List[T] {
	if s := l.shared; s != nil && int(l.hi) < len(s.slots) && atomic.CompareAndSwapInt32(&s.back, l.hi, l.hi+1) {
		s.slots[l.hi] = item
		return List[T]{s, l.lo, l.hi + 1}
	}
	// Keeping the room in front makes growth at both ends by turns amortised too.
	grown := l.spread(min(l.roomInFront(), l.Len()), l.Len()+2)
	grown.shared.slots[grown.hi] = item
	grown.hi++
	grown.shared.back = grown.hi
	return grown
}

// Prepend puts an item first.
func (l List[T]) Prepend(item T) List[T] {
	if s := l.shared; s != nil && l.lo > 0 && atomic.CompareAndSwapInt32(&s.front, l.lo, l.lo-1) {
		s.slots[l.lo-1] = item
		return List[T]{s, l.lo - 1, l.hi}
	}
	grown := l.spread(l.Len()+2, min(l.roomBehind(), l.Len()))
	grown.lo--
	grown.shared.slots[grown.lo] = item
	grown.shared.front = grown.lo
	return grown
}

func (l List[T]) roomInFront() int {
	if l.shared == nil {
		return 0
	}
	return int(atomic.LoadInt32(&l.shared.front))
}

func (l List[T]) roomBehind() int {
	if l.shared == nil {
		return 0
	}
	return len(l.shared.slots) - int(atomic.LoadInt32(&l.shared.back))
}

// spread copies the list into a new array with free slots before and after it.
func (l List[T]) spread(before, after int) List[T] {
	shared := newArray[T](before + l.Len() + after)
	copy(shared.slots[before:], l.Items())
	lo, hi := int32(before), int32(before+l.Len())
	shared.front = lo
	shared.back = hi
	return List[T]{shared, lo, hi}
}

// IsSorted tells whether each item is at most the next.
func IsSorted(l List[float64]) bool {
	items := l.Items()
	for i := 1; i < len(items); i++ {
		if !(items[i-1] <= items[i]) {
			return false
		}
	}
	return true
}

// ListFrom converts a slice from outside.
func ListFrom[A, B any](items []A, convert func(A) B) List[B] {
	list, slots := Reserve[B](len(items))
	for i, item := range items {
		slots[i] = convert(item)
	}
	return list
}

// SliceFrom converts a list into a new slice.
func SliceFrom[A, B any](list List[A], convert func(A) B) []B {
	items := make([]B, list.Len())
	for i, item := range list.Items() {
		items[i] = convert(item)
	}
	return items
}

func needPosition(position float64, base, length int, site string) {
	if whole := int(position); float64(whole) != position || uint(whole-base) >= uint(length) {
		failPosition(position, length, site)
	}
}

func failPosition(position float64, length int, site string) {
	Fail("FLANG_BUILTIN_ARGS", site, "there is no position %s in a length of %d", format(position), length)
}
