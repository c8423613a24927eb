package rt

import (
	"encoding/binary"
	"math/bits"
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
	// front and back are marks. As the first words they are aligned on every processor.
	front, back uint64
	bytes       []byte
	// known is a *textIndex.
	known    unsafe.Pointer
	indexing sync.Mutex
	origin   int32
	isASCII  bool
}

// mark is a place in a store: the position of a character, and the offset of its first byte.
func mark(position, offset int) uint64 { return uint64(position)<<32 | uint64(offset) }

// textIndex finds the characters from a position on, as far as anyone has looked. A later one shares its tables.
type textIndex struct {
	from int
	// leads has the first byte of each of those characters, and end is the offset after the last.
	leads []byte
	end   int
	// The tables go by position. A character's offset is within a signed byte of its block's base, so its low
	// byte tells it.
	allLeads, lows []byte
	bases          []int32
}

const indexBlock = 32

var nothingKnown = textIndex{from: -1}

// newStore gives the text of count code points that lies between two offsets.
func newStore(bytes []byte, from, to, count int) Text {
	s := &store{
		front: mark(from, from), back: mark(from+count, to), bytes: bytes,
		known: unsafe.Pointer(&nothingKnown), origin: int32(from), isASCII: count == to-from,
	}
	return s.view(from, count)
}

func (s *store) view(start, count int) Text {
	return Text{unsafe.Pointer(s), ^int64(start)<<32 | int64(count)}
}

func (t Text) store() *store { return (*store)(t.at) }

// start is the position of the text's first character in its store.
func (t Text) start() int { return int(^t.shape >> 32) }

func (s *store) index() *textIndex { return (*textIndex)(atomic.LoadPointer(&s.known)) }

func storedBytes(t Text) string { return t.store().between(t, 0, t.Len()) }

// between gives the bytes of the text's characters from one offset up to another.
func (s *store) between(t Text, from, to int) string {
	lo, hi := t.start()+from, t.start()+to
	if known := s.index(); !s.isASCII && known.has(lo) && known.has(hi) {
		lo, hi = known.offset(lo), known.offset(hi)
	} else if !s.isASCII {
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

// locate gives the offset of a position within the text or at its end. The ends of the newest text need no index.
func (s *store) locate(t Text, position int) int {
	known := s.index()
	switch {
	case s.isASCII || position == int(s.origin):
		return position
	case known.has(position):
		return known.offset(position)
	}
	for _, end := range [...]uint64{atomic.LoadUint64(&s.back), atomic.LoadUint64(&s.front)} {
		if position == int(end>>32) {
			return int(uint32(end))
		}
	}
	if position != known.from+len(known.leads) {
		known = s.extend(t)
	}
	if known.has(position) {
		return known.offset(position)
	}
	return known.end
}

func (x *textIndex) has(position int) bool { return uint(position-x.from) < uint(len(x.leads)) }

func (x *textIndex) offset(position int) int {
	base := x.bases[uint(position)/indexBlock]
	return int(base) + int(int8(x.lows[position]-byte(base)))
}

// extend makes the index cover the text. It reads no byte that is further from the origin than the text's, since
// another thread may be writing those.
func (s *store) extend(t Text) *textIndex {
	s.indexing.Lock()
	defer s.indexing.Unlock()
	x := *s.index()
	if x.lows == nil {
		back := atomic.LoadUint64(&s.back)
		positions := int(back>>32) + len(s.bytes) - int(uint32(back))
		tables := make([]byte, 2*positions)
		x = textIndex{from: int(s.origin), end: int(s.origin), allLeads: tables[:positions], lows: tables[positions:]}
		x.bases = make([]int32, positions/indexBlock+1)
		x.bases[x.from/indexBlock], x.lows[x.from] = s.origin, byte(s.origin)
	}
	to := x.from + len(x.leads)
	if end := t.start() + t.Len(); end > to {
		x.end, to = x.forwards(s.bytes, to, end), end
	}
	if t.start() < x.from {
		x.backwards(s.bytes, t.start())
	}
	x.leads = x.allLeads[x.from:to]
	atomic.StorePointer(&s.known, unsafe.Pointer(&x))
	return &x
}

// begins tells from the top two bits of a byte whether it is the first of a code point.
const begins = "\x01\x01\x00\x01"

// forwards indexes the positions from the end of what is known up to another, and gives the offset of that one.
func (x *textIndex) forwards(bytes []byte, from, to int) int {
	at := x.end
	for from < to {
		next := min(to, from/indexBlock*indexBlock+indexBlock)
		if from%indexBlock == 0 {
			x.bases[from/indexBlock] = int32(at)
		}
		leads := x.allLeads[from:next]
		lows := x.lows[from:next][:len(leads)]
		// Each byte is written as if it began a character, so the loop does not branch on the text.
		for i := 0; uint(i) < uint(len(leads)); at++ {
			b := bytes[at]
			leads[i], lows[i] = b, byte(at)
			i += int(begins[b>>6])
		}
		at, from = at-1+int(widths[bytes[at-1]>>4]), next
	}
	return at
}

// backwards indexes the positions before what is known, down to the given one.
func (x *textIndex) backwards(bytes []byte, from int) {
	for at := x.offset(x.from); x.from > from; {
		if at--; begins[bytes[at]>>6] == 0 {
			continue
		}
		if x.from%indexBlock == 0 {
			x.bases[x.from/indexBlock-1] = int32(at)
		}
		x.from--
		x.allLeads[x.from], x.lows[x.from] = bytes[at], byte(at)
	}
}

// countCharacters counts the code points of valid UTF-8, eight bytes at a time.
func countCharacters(s string) int {
	count := len(s)
	rest := unsafe.Slice(unsafe.StringData(s), len(s))
	for ; len(rest) >= 8; rest = rest[8:] {
		word := binary.LittleEndian.Uint64(rest)
		count -= bits.OnesCount64(word &^ (word << 1) & 0x8080808080808080)
	}
	for _, b := range rest {
		count -= 1 - int(begins[b>>6])
	}
	return count
}
