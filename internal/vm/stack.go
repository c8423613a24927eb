package vm

import (
	"unsafe"

	"flang/runtime/go/rt"
)

// frame is the stack from a function's first parameter to the end of its segment. The segment's
// last slot holds the next segment, once there is one, and the count of slots so far.
type frame []value

// A slot stands for a variable or for one level of nested code, which takes about 100 bytes of
// Go's stack. So each segment past the first few runs on a goroutine of its own, and mostSlots ends a
// recursion of huge frames before it takes all the memory.
const (
	firstSegment   = 256
	largestSegment = 1 << 19
	mostSlots      = 100_000_000
)

func newStack(need int) frame { return make(frame, max(firstSegment, need+1)) }

// inNextSegment calls a function whose frame lacks room.
func (fn *function) inNextSegment(f frame, arguments int) value {
	own := f.grown(fn.need, arguments)
	if own[len(own)-1].bits < largestSegment {
		return fn.body(own)
	}
	return rt.OnNewStack(func() value { return fn.body(own) })
}

// grown moves a frame that lacks room, and the arguments at its start, to the next segment.
func (f frame) grown(need, arguments int) frame {
	link := &f[len(f)-1]
	next := (*frame)(link.pointer)
	if next == nil || len(*next) <= need {
		size := max(need+1, firstSegment, min(int(link.bits)/2, largestSegment))
		if link.bits > mostSlots {
			rt.Fail("FLANG_RECURSION_LIMIT", "", "calls nest deeper than the stack allows")
		}
		next = new(make(frame, size))
		(*next)[size-1].bits = link.bits + uint64(size)
		link.pointer = unsafe.Pointer(next)
	}
	copy(*next, f[:arguments])
	return *next
}
