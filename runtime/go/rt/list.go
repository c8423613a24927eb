package rt

import (
	"math"
	"sync/atomic"
	"unsafe"
)

// List is an immutable view of part of a shared array. The zero value is the empty list.
//
// The array has a watermark at each end of its used part. A view that reaches a watermark may move
// it by compare-and-swap and so grow in place. Used slots never change. Any other view copies itself
// to add, but to prepend it chains a new array in front: hi then lies past that array's end.
//
// Its operations are functions because Go compiles every method for every item type, used or not.
type List[T any] struct {
	shared *array[T]
	lo, hi int32
}

type array[T any] struct {
	slots       []T
	front, back int32
	// rest is what follows the last slot.
	rest List[T]
	// index serves positions in rest. It is an *index[T]; as an atomic.Pointer it would make Go compile
	// a set of methods for each item type.
	index unsafe.Pointer
}

// index counts the links that look-ups have followed, until a flat copy of the rest has been paid for.
type index[T any] struct {
	links int
	flat  []T
}

// newArray allocates a short array together with its header.
func newArray[T any](size int) *array[T] {
	switch {
	case size <= 1:
		both := new(struct {
			array[T]
			inline [1]T
		})
		both.slots = both.inline[:]
		return &both.array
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
	}
	needLength(size)
	return &array[T]{slots: make([]T, size)}
}

// needLength leaves half the range of an int32 for the room in front.
func needLength(size int) {
	if size > math.MaxInt32/2 {
		Fail("FLANG_MEMORY", "", "a list is too long")
	}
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

// Room makes an empty list that can grow to the given size without copying.
func Room[T any](size float64) List[T] {
	if size == 0 {
		return List[T]{}
	}
	return List[T]{shared: newArray[T](int(size))}
}

// Len is the number of items.
func Len[T any](l List[T]) int { return int(l.hi - l.lo) }

// IsEmpty tells whether there are no items.
func IsEmpty[T any](l List[T]) bool { return l.hi == l.lo }

// Items is a slice that must not be written to.
func Items[T any](l List[T]) []T {
	switch {
	case l.shared == nil:
		return nil
	case int(l.hi) > len(l.shared.slots):
		return appendTo(l, make([]T, 0, Len(l)))
	}
	return l.shared.slots[l.lo:l.hi]
}

func appendTo[T any](l List[T], items []T) []T {
	for ; !IsEmpty(l); l = l.shared.rest {
		if int(l.hi) <= len(l.shared.slots) {
			return append(items, l.shared.slots[l.lo:l.hi]...)
		}
		items = append(items, l.shared.slots[l.lo:]...)
	}
	return items
}

// Head is the first item.
func Head[T any](l List[T]) T { return l.shared.slots[l.lo] }

// Tail is all but the first item.
func Tail[T any](l List[T]) List[T] {
	if int(l.lo)+1 == len(l.shared.slots) {
		return l.shared.rest
	}
	return List[T]{l.shared, l.lo + 1, l.hi}
}

// At is the item at an offset.
func At[T any](l List[T], offset int) T { return *at(l.shared, offset+int(l.lo), beyond[T]) }

// HeadSlot is where Head lies. Go copies a wide result twice, and the second copy stalls.
func HeadSlot[T any](l List[T]) *T { return &l.shared.slots[l.lo] }

// AtSlot is to At as HeadSlot is to Head.
func AtSlot[T any](l List[T], offset int) *T { return at(l.shared, offset+int(l.lo), beyond[T]) }

func at[T any](a *array[T], offset int, slow func(*array[T], int) *T) *T {
	if uint(offset) < uint(len(a.slots)) {
		return &a.slots[offset]
	}
	return slow(a, offset)
}

// beyond follows the chain. Threads may lose each other's counts, which only delays the copy.
func beyond[T any](a *array[T], offset int) *T {
	const freeLinks = 4
	payer := a
	for links := 1; ; links++ {
		offset -= len(a.slots)
		var found *T
		if known := (*index[T])(atomic.LoadPointer(&a.index)); known != nil && known.flat != nil {
			found = &known.flat[offset]
		} else if offset, a = offset+int(a.rest.lo), a.rest.shared; offset < len(a.slots) {
			found = &a.slots[offset]
		}
		switch {
		case found != nil && links > freeLinks:
			charge(payer, links)
			fallthrough
		case found != nil:
			return found
		case links <= freeLinks:
			// An array some way down the chain outlives a few pushes and pops.
			payer = a
		}
	}
}

func charge[T any](a *array[T], links int) {
	next := &index[T]{links: links}
	if known := (*index[T])(atomic.LoadPointer(&a.index)); known != nil {
		if known.flat != nil {
			return
		}
		next.links += known.links
	}
	// Following a link costs about as much as copying eight items.
	if next.links*8 >= Len(a.rest) {
		next.flat = Items(a.rest)
	}
	atomic.StorePointer(&a.index, unsafe.Pointer(next))
}

// Add puts an item last.
func Add[T any](l List[T], item T) List[T] {
	if !claim(l, l.hi+1) {
		// Keeping the room in front makes growth at both ends by turns amortised too.
		l = spread(l, min(roomInFront(l), Len(l)), Len(l)+2)
		l.shared.back++
	}
	l.shared.slots[l.hi] = item
	return List[T]{l.shared, l.lo, l.hi + 1}
}

// claim moves the back watermark, if this view ends at it and there is room.
func claim[T any](l List[T], back int32) bool {
	s := l.shared
	return s != nil && int(l.hi) < len(s.slots) && atomic.CompareAndSwapInt32(&s.back, l.hi, back)
}

// Prepend puts an item first.
func Prepend[T any](l List[T], item T) List[T] {
	s := l.shared
	switch {
	case s == nil:
		return chain(l, item, 2)
	case atomic.LoadInt32(&s.front) != l.lo || !atomic.CompareAndSwapInt32(&s.front, l.lo, l.lo-1):
		return chain(l, item, 1)
	case l.lo > 0:
	// Only one view ever outgrows an array, so making that array has paid for a larger one.
	case int(l.hi) > len(s.slots):
		return chain(l, item, 2*len(s.slots))
	default:
		l = spread(l, Len(l)+2, min(len(s.slots)-int(l.hi), Len(l)))
		l.shared.front--
	}
	l.shared.slots[l.lo-1] = item
	return List[T]{l.shared, l.lo - 1, l.hi}
}

func chain[T any](l List[T], item T, size int) List[T] {
	needLength(Len(l) + 1)
	shared := newArray[T](size)
	end := int32(len(shared.slots))
	shared.slots[end-1], shared.front, shared.back, shared.rest = item, end-1, end, l
	return List[T]{shared, end - 1, end + l.hi - l.lo}
}

func roomInFront[T any](l List[T]) int {
	if l.shared == nil {
		return 0
	}
	// A chain has been prepended to, and will be again.
	if int(l.hi) > len(l.shared.slots) {
		return Len(l)
	}
	return max(0, int(atomic.LoadInt32(&l.shared.front)))
}

// spread copies the list into a new array with free slots before and after it.
func spread[T any](l List[T], before, after int) List[T] {
	shared := newArray[T](before + Len(l) + after)
	appendTo(l, shared.slots[before:before])
	shared.front, shared.back = int32(before), int32(before+Len(l))
	return List[T]{shared, shared.front, shared.back}
}

// IsSorted tells whether each item is at most the next.
func IsSorted(l List[float64]) bool {
	items := Items(l)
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
	items := make([]B, Len(list))
	for i, item := range Items(list) {
		items[i] = convert(item)
	}
	return items
}

// Offset counts a position from 0. Positions start at base.
func Offset[N int64 | float64](position N, base int) int { return int(position) - base }

// NeedPosition guards At, in a list or a text.
func NeedPosition(length int, position float64, base int, site string) {
	if whole := int(position); float64(whole) != position || uint(whole-base) >= uint(length) {
		panic(badPosition{position, length, site})
	}
}

// NeedWholePosition is NeedPosition for a machine integer.
func NeedWholePosition(length int, position, base int64, site string) {
	if uint64(position-base) >= uint64(length) {
		panic(badPosition{float64(position), length, site})
	}
}

type badPosition struct {
	position float64
	length   int
	site     string
}

func (b badPosition) failure() *Failure {
	return newFailure("FLANG_BUILTIN_ARGS", b.site, "there is no position %s in a length of %d", format(b.position), b.length)
}
