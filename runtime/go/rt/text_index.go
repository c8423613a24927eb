package rt

import (
	"encoding/binary"
	"sync/atomic"
	"unsafe"
)

// textIndex gives the offset of a store's character from its position, in little more than a byte for each. That offset
// is within a signed byte of the base of the character's block, so its low byte tells it.
type textIndex struct {
	lows  []byte
	bases []int32
}

const indexBlock = 32

func (x *textIndex) offset(position int) int {
	base := x.bases[uint(position)/indexBlock]
	return int(base) + int(int8(x.lows[position]-byte(base)))
}

// extendIndex makes the index cover the text, and all that lies between it and the origin. It reads no other byte,
// since another thread may be writing those.
func (s *store) extendIndex(t Text) {
	s.indexing.Lock()
	defer s.indexing.Unlock()
	known := atomic.LoadUint64(&s.known)
	from, to := int(known>>32), int(known>>32)+int(uint32(known))
	if s.index == nil {
		back := atomic.LoadUint64(&s.back)
		positions := int(back>>32) + len(s.bytes) - int(uint32(back))
		s.index = &textIndex{make([]byte, positions), make([]int32, positions/indexBlock+1)}
		s.index.bases[from/indexBlock], s.index.lows[from] = s.origin, byte(s.origin)
	}
	if end := t.start() + t.Len(); end > to {
		offset := to
		if to > int(s.origin) {
			offset = s.after(to - 1)
		}
		s.index.forwards(s.bytes, offset, to, end)
		to = end
	}
	if t.start() < from {
		s.index.backwards(s.bytes, from, t.start())
		from = t.start()
	}
	atomic.StoreUint64(&s.known, mark(from, to-from))
}

// forwards indexes the positions from one, which is at the offset, up to another.
func (x *textIndex) forwards(bytes []byte, offset, from, to int) {
	position, lows := from, x.lows[:to]
	// Eight bytes are taken at a time, with no branch on what they are.
	for ; position+8 <= to; offset += 8 {
		starts := startsIn(binary.LittleEndian.Uint64(bytes[offset:]))
		places := placesOfBits[starts*0x0102040810204080>>56] + uint64(offset&0x7f)*everyByte
		binary.LittleEndian.PutUint64(lows[position:], places^uint64(offset&0x80)*everyByte)
		position += int(starts * everyByte >> 56)
	}
	for ; position < to; offset++ {
		if beginsCharacter(bytes[offset]) {
			lows[position] = byte(offset)
			position++
		}
	}
	for block := (from + indexBlock - 1) / indexBlock; block*indexBlock < to; block++ {
		// The origin's block has its base already.
		if x.bases[block] == 0 && block > 0 {
			before := x.offset(block*indexBlock - 1)
			x.bases[block] = int32(before) + int32(lows[block*indexBlock]-byte(before))
		}
	}
}

// backwards indexes the positions before one, down to another.
func (x *textIndex) backwards(bytes []byte, from, to int) {
	for offset := x.offset(from) - 1; from > to; offset-- {
		if beginsCharacter(bytes[offset]) {
			if from%indexBlock == 0 {
				x.bases[from/indexBlock-1] = int32(offset)
			}
			from--
			x.lows[from] = byte(offset)
		}
	}
}

func beginsCharacter(b byte) bool { return b>>6 != 0b10 }

const everyByte = 0x0101010101010101

// startsIn has a 1 in each of eight bytes that begins a character.
func startsIn(word uint64) uint64 { return (^word>>7 | word>>6) & everyByte }

// placesOfBits lists the bits that are set in a byte, one to a byte and the lowest first.
var placesOfBits = func() (table [256]uint64) {
	for bits := range table {
		for place := 7; place >= 0; place-- {
			if bits>>place&1 == 1 {
				table[bits] = table[bits]<<8 | uint64(place)
			}
		}
	}
	return table
}()

// countCharacters counts the code points of valid UTF-8.
func countCharacters(s string) (count int) {
	rest := unsafe.Slice(unsafe.StringData(s), len(s))
	for ; len(rest) >= 8; rest = rest[8:] {
		count += int(startsIn(binary.LittleEndian.Uint64(rest)) * everyByte >> 56)
	}
	for _, b := range rest {
		count += int(startsIn(uint64(b)) & 1)
	}
	return count
}
