package rt

import (
	"math/bits"
	"sync"
	"unsafe"
)

// The arrays of dead slices wait here for the next slice of their size, while they are still in the
// processor's cache. Their items hold no references, so any type of the same width can use them.
var spares [widestRecycled + 1][4 * 21]sync.Pool

const (
	widestRecycled = 64
	// The allocator is as quick as a pool for fewer bytes than this.
	leastRecycled = 128
	// A larger array would not stay in the cache, and would only hold memory.
	mostRecycled = 1 << 20
)

// bucket is the number of the largest size that is at most count. There are four sizes to each doubling.
func bucket(count int) int {
	shift := bits.Len(uint(count)) - 3
	return 4*shift + (count>>shift)&3
}

func bucketSize(bucket int) int { return (4 + bucket&3) << (bucket >> 2) }

func isRecycled(count int, width uintptr) bool {
	size := uintptr(count) * width
	return count > 4 && width <= widestRecycled && size >= leastRecycled && size <= mostRecycled
}

// Recycle takes the array of a slice that nobody will read again.
func Recycle[T any](items []T) {
	if width := unsafe.Sizeof(items[0]); isRecycled(cap(items), width) {
		spares[width][bucket(cap(items))].Put(unsafe.Pointer(unsafe.SliceData(items)))
	}
}

// ReserveRecycled is ReserveMore, with a recycled array if there is one.
func ReserveRecycled[T any](items []T, count float64) []T {
	size, width := sizeToReserve(len(items), cap(items), count), unsafe.Sizeof(items[0])
	if size == 0 {
		return items
	}
	if isRecycled(size, width) {
		fitting := bucket(size-1) + 1
		size = bucketSize(fitting)
		if spare := spares[width][fitting].Get(); spare != nil {
			return append(unsafe.Slice((*T)(spare.(unsafe.Pointer)), size)[:0], items...)
		}
	}
	return append(make([]T, 0, size), items...)
}
