package rt

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// store holds the bytes of long texts, with a watermark at each end of the used part. The text that reaches a
// watermark may move it by compare-and-swap, and so grow in place. Used bytes never change.
//
// Characters are numbered so that the first one written has the same position as its first byte. In a store that is
// ASCII every character has, and only ASCII is ever added to it.
type store struct {
	// front and back are marks. known has the first position that the index covers, and how many it does.
	// As the first words, they are aligned on every processor.
	front, back, known uint64
	bytes              []byte
	// firsts points at those of the index, to spare a step. Both are set once, before anything is known.
	// An ASCII store needs no index, and its bytes are its firsts.
	firsts   unsafe.Pointer
	index    *textIndex
	indexing sync.Mutex
	origin   int32
	isASCII  bool
}

// mark is a place in a store: the position of a character, and the offset of its first byte.
func mark(position, offset int) uint64 { return uint64(position)<<32 | uint64(offset) }

// newStore gives the text of count code points that lies between two offsets.
func newStore(bytes []byte, from, to, count int) Text {
	s := &store{
		front: mark(from, from), back: mark(from+count, to), known: mark(from, 0),
		bytes: bytes, origin: int32(from), isASCII: count == to-from,
	}
	if s.isASCII {
		s.known, s.firsts = mark(0, len(bytes)), unsafe.Pointer(unsafe.SliceData(bytes))
	}
	return s.view(from, count)
}

func (s *store) view(start, count int) Text {
	return Text{unsafe.Pointer(s), ^int64(start)<<32 | int64(count)}
}

func (t Text) store() *store { return (*store)(t.at) }

// start is the position of the text's first character in its store.
func (t Text) start() int { return int(^t.shape >> 32) }

func storedBytes(t Text) string { return t.store().between(t, 0, t.Len()) }

// between gives the bytes of the text's characters from one offset up to another.
func (s *store) between(t Text, from, to int) string {
	lo, hi := t.start()+from, t.start()+to
	switch {
	case s.isASCII:
	case s.knows(lo) && s.knows(hi):
		lo, hi = s.index.offset(lo), s.index.offset(hi)
	default:
		lo, hi = s.locate(t, lo), s.locate(t, hi)
	}
	part := s.bytes[lo:hi]
	return unsafe.String(unsafe.SliceData(part), len(part))
}

// from gives bytes that begin with the text's character at an offset. Only that character may be read.
func (s *store) from(t Text, offset int) string {
	rest := s.bytes[s.locate(t, t.start()+offset):]
	return unsafe.String(unsafe.SliceData(rest), len(rest))
}

// knows tells whether the index covers a position.
func (s *store) knows(position int) bool {
	known := atomic.LoadUint64(&s.known)
	return uint32(position)-uint32(known>>32) < uint32(known)
}

// locate gives the offset of a position within the text or at its end. The ends of the newest text need no index.
func (s *store) locate(t Text, position int) int {
	switch {
	case s.isASCII || position == int(s.origin):
		return position
	case s.knows(position):
		return s.index.offset(position)
	}
	for _, end := range [...]uint64{atomic.LoadUint64(&s.back), atomic.LoadUint64(&s.front)} {
		if position == int(end>>32) {
			return int(uint32(end))
		}
	}
	if !s.knows(t.start()) || !s.knows(t.start()+t.Len()-1) {
		s.extendIndex(t)
	}
	if position < t.start()+t.Len() {
		return s.index.offset(position)
	}
	return s.after(position - 1)
}

// after gives the offset at which the character at a known position ends.
func (s *store) after(position int) int {
	offset := s.index.offset(position)
	return offset + int(widths[s.bytes[offset]>>4])
}
