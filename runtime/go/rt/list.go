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
// Go compiles generic code again for each item type, and a large program has hundreds. So only what
// allocates or writes items is generic, and that is kept from being inlined. The operations are
// functions because Go compiles every method for every item type, used or not.
type List[T any] view

// view has no name of its own, so that every List is assignable to it.
type view = struct {
	shared *array
	lo, hi int32
}

type array struct {
	// This spares Go an equality function for each struct that holds an array.
	_           [0]func()
	slots       unsafe.Pointer
	size        int32
	front, back int32
	// isLink tells whether the array is the start of a link.
	isLink bool
}

// link is an array that more items follow.
type link struct {
	array array
	rest  view
	index atomic.Pointer[index]
}

// index serves positions in the rest of a link. It counts the links that look-ups have followed, until
// a table of all the slots has been paid for.
type index struct {
	links int
	slots []unsafe.Pointer
}

func linkOf(a *array) *link {
	if !a.isLink {
		panic("rt: a position past the end of a list")
	}
	return (*link)(unsafe.Pointer(a))
}

// These put a short array in one allocation with its header.
type (
	withOne[Header, T any] struct {
		header Header
		first  T
	}
	withTwo[Header, T any] struct {
		header   Header
		first, _ T
	}
	withFour[Header, T any] struct {
		header         Header
		first, _, _, _ T
	}
)

//go:noinline
func newArray[T any](size int) *array {
	var a *array
	var first *T
	switch {
	case size <= 1:
		both := new(withOne[array, T])
		a, first, size = &both.header, &both.first, 1
	case size <= 2:
		both := new(withTwo[array, T])
		a, first, size = &both.header, &both.first, 2
	case size <= 4:
		both := new(withFour[array, T])
		a, first, size = &both.header, &both.first, 4
	default:
		a = newHeader(size)
		first = unsafe.SliceData(make([]T, size))
	}
	a.slots, a.size = unsafe.Pointer(first), int32(size)
	return a
}

//go:noinline
func newHeader(size int) *array {
	needLength(size)
	return new(array)
}

//go:noinline
func newLink[T any](size int) *link {
	var l *link
	var first *T
	switch {
	case size <= 1:
		both := new(withOne[link, T])
		l, first, size = &both.header, &both.first, 1
	case size <= 2:
		both := new(withTwo[link, T])
		l, first, size = &both.header, &both.first, 2
	case size <= 4:
		both := new(withFour[link, T])
		l, first, size = &both.header, &both.first, 4
	default:
		needLength(size)
		l, first = new(link), unsafe.SliceData(make([]T, size))
	}
	l.array.slots, l.array.size, l.array.isLink = unsafe.Pointer(first), int32(size), true
	return l
}

// needLength leaves half the range of an int32 for the room in front.
func needLength(size int) {
	if size > math.MaxInt32/2 {
		Fail("FLANG_MEMORY", "", "a list is too long")
	}
}

// ListOf copies the items into a new list.
//
//go:noinline
func ListOf[T any](items ...T) List[T] {
	if len(items) == 0 {
		return List[T]{}
	}
	a := newArray[T](len(items))
	a.back = int32(copy(unsafe.Slice((*T)(a.slots), len(items)), items))
	return List[T]{a, 0, a.back}
}

// Reserve makes a list of the given length, whose slots the caller fills before anyone reads it.
func Reserve[T any](size int) (List[T], []T) {
	if size == 0 {
		return List[T]{}, nil
	}
	a := newArray[T](size)
	a.back = int32(size)
	return List[T]{a, 0, a.back}, unsafe.Slice((*T)(a.slots), size)
}

// Room makes an empty list that can grow to the given size without copying.
//
//go:noinline
func Room[T any](size float64) List[T] {
	if size == 0 {
		return List[T]{}
	}
	return List[T]{shared: newArray[T](int(size))}
}

// Len is the number of items.
func Len(l view) int { return int(l.hi - l.lo) }

// IsEmpty tells whether there are no items.
func IsEmpty(l view) bool { return l.hi == l.lo }

// Items is a slice that must not be written to.
//
//go:noinline
func Items[T any](l List[T]) []T {
	if l.hi == l.lo {
		return nil
	}
	if l.hi > l.shared.size {
		l = spread(l, 0, 0)
	}
	return unsafe.Slice((*T)(l.shared.slots), uint32(l.hi))[l.lo:]
}

// Head is the first item.
func Head[T any](l List[T]) T { return *(*T)(first(l, unsafe.Sizeof(*new(T)))) }

// HeadSlot is where Head lies. Go copies a wide result twice, and the second copy stalls.
func HeadSlot[T any](l List[T]) *T { return (*T)(first(l, unsafe.Sizeof(*new(T)))) }

func first(l view, width uintptr) unsafe.Pointer {
	if l.lo >= l.hi {
		panic("rt: the head of an empty list")
	}
	return unsafe.Add(l.shared.slots, uintptr(l.lo)*width)
}

// Tail is all but the first item.
func Tail[T any](l List[T]) List[T] { return tail(l) }

func tail(l view) view {
	if l.lo++; l.lo != l.shared.size {
		return l
	}
	if l.shared.isLink {
		return (*link)(unsafe.Pointer(l.shared)).rest
	}
	return view{}
}

// At is the item at an offset.
func At[T any](l List[T], offset int) T {
	return *(*T)(at(l.shared, offset+int(l.lo), unsafe.Sizeof(*new(T)), beyond))
}

// AtSlot is to At as HeadSlot is to Head.
func AtSlot[T any](l List[T], offset int) *T {
	return (*T)(at(l.shared, offset+int(l.lo), unsafe.Sizeof(*new(T)), beyond))
}

// at is handed its slow path, because Go would not inline it with a plain call of that.
func at(a *array, offset int, width uintptr, slow func(*array, int, uintptr) unsafe.Pointer) unsafe.Pointer {
	if uint(offset) < uint(a.size) {
		return unsafe.Add(a.slots, uintptr(offset)*width)
	}
	return slow(a, offset, width)
}

// beyond follows the chain. Threads may lose each other's counts, which only delays the index.
func beyond(a *array, offset int, width uintptr) unsafe.Pointer {
	const freeLinks = 4
	payer := linkOf(a)
	for l, links := payer, 1; ; links++ {
		offset -= int(l.array.size)
		var found unsafe.Pointer
		if known := l.index.Load(); known != nil && known.slots != nil {
			found = known.slots[offset]
		} else if offset, a = offset+int(l.rest.lo), l.rest.shared; uint(offset) < uint(a.size) {
			found = unsafe.Add(a.slots, uintptr(offset)*width)
		}
		if found != nil {
			if links > freeLinks {
				charge(payer, links, width)
			}
			return found
		}
		// A link some way down the chain outlives a few pushes and pops.
		if l = linkOf(a); links <= freeLinks {
			payer = l
		}
	}
}

func charge(l *link, links int, width uintptr) {
	next := &index{links: links}
	if known := l.index.Load(); known != nil {
		if known.slots != nil {
			return
		}
		next.links += known.links
	}
	// Following a link costs about as much as listing eight slots.
	if next.links*8 >= Len(l.rest) {
		next.slots = make([]unsafe.Pointer, 0, Len(l.rest))
		for rest := l.rest; !IsEmpty(rest); rest = tail(rest) {
			next.slots = append(next.slots, first(rest, width))
		}
	}
	l.index.Store(next)
}

// Add puts an item last.
//
//go:noinline
func Add[T any](l List[T], item T) List[T] {
	if !claim(l, l.hi+1) {
		l = spread(l, roomToKeep(l), Len(l)+2)
		l.shared.back++
	}
	*(*T)(unsafe.Add(l.shared.slots, uintptr(l.hi)*unsafe.Sizeof(item))) = item
	return List[T]{l.shared, l.lo, l.hi + 1}
}

// claim moves the back watermark, if this view ends at it and there is room.
func claim(l view, back int32) bool {
	a := l.shared
	return a != nil && l.hi < a.size && atomic.CompareAndSwapInt32(&a.back, l.hi, back)
}

// roomToKeep is the room in front that a copy keeps, which makes growth at both ends by turns amortised too.
//
//go:noinline
func roomToKeep(l view) int {
	if l.shared == nil {
		return 0
	}
	// A chain has been prepended to, and will be again.
	if l.hi > l.shared.size {
		return Len(l)
	}
	return min(max(0, int(atomic.LoadInt32(&l.shared.front))), Len(l))
}

// Prepend puts an item first.
//
//go:noinline
func Prepend[T any](l List[T], item T) List[T] {
	a := l.shared
	switch {
	case a == nil:
		a = newArray[T](2)
		a.front, a.back, l = 1, 2, List[T]{a, 2, 2}
	case atomic.LoadInt32(&a.front) != l.lo || !atomic.CompareAndSwapInt32(&a.front, l.lo, l.lo-1):
		l = chain(newLink[T](1), l)
	case l.lo > 0:
	// Only one view ever outgrows an array, so making that array has paid for a larger one.
	case l.hi > a.size:
		l = chain(newLink[T](2*int(a.size)), l)
	default:
		l = spread(l, Len(l)+2, min(int(a.size-l.hi), Len(l)))
		l.shared.front--
	}
	*(*T)(unsafe.Add(l.shared.slots, uintptr(l.lo-1)*unsafe.Sizeof(item))) = item
	return List[T]{l.shared, l.lo - 1, l.hi}
}

// chain puts a new link before the list, and claims its last slot, which the view does not yet reach.
func chain(l *link, rest view) view {
	needLength(Len(rest) + 1)
	end := l.array.size
	l.array.front, l.array.back, l.rest = end-1, end, rest
	return view{&l.array, end, end + rest.hi - rest.lo}
}

// spread copies the list into a new array with free slots before and after it.
//
//go:noinline
func spread[T any](l List[T], before, after int) List[T] {
	a := newArray[T](before + Len(l) + after)
	a.front, a.back = int32(before), int32(before)
	for width, rest := unsafe.Sizeof(*new(T)), view(l); !IsEmpty(rest); {
		var to, from unsafe.Pointer
		var count uint32
		to, from, count, rest = nextRun(a, rest, width)
		copy(unsafe.Slice((*T)(to), count), unsafe.Slice((*T)(from), count))
	}
	return List[T]{a, a.front, a.back}
}

// nextRun gives the items of the list that lie in its first array, and claims as many slots of the target.
//
//go:noinline
func nextRun(target *array, l view, width uintptr) (to, from unsafe.Pointer, count uint32, rest view) {
	to, from = unsafe.Add(target.slots, uintptr(target.back)*width), first(l, width)
	if l.hi > l.shared.size {
		l.hi, rest = l.shared.size, linkOf(l.shared).rest
	}
	target.back += l.hi - l.lo
	return to, from, uint32(Len(l)), rest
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
		panic(badPosition{Unpack(position), length, site})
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
