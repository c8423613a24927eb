package rt

import (
	"encoding/binary"
	"sync/atomic"
	"unsafe"
)

// textIndex has, for each character of a store, its first byte and the low byte of its offset. That offset is within
// a signed byte of the base of the character's block, so the low byte tells it.
type textIndex struct {
	firsts, lows []byte
	bases        []int32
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
		tables := make([]byte, 2*positions)
		s.index = &textIndex{tables[:positions], tables[positions:], make([]int32, positions/indexBlock+1)}
		s.firsts = unsafe.Pointer(unsafe.SliceData(tables))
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
	position, firsts, lows := from, x.firsts[:to], x.lows[:to]
	// Eight bytes are taken at a time, with no branch on what they are.
	for ; position+8 <= to; offset += 8 {
		word := binary.LittleEndian.Uint64(bytes[offset : offset+8])
		// The product gathers the eight marks into one byte.
		p := &packings[startsIn(word)*0x0102040810204080>>56]
		places := (p.places + uint64(offset&0x7f)*everyByte) ^ uint64(offset&0x80)*everyByte
		binary.LittleEndian.PutUint64(firsts[position:position+8], p.pack(word))
		binary.LittleEndian.PutUint64(lows[position:position+8], places)
		position += p.count
	}
	for ; position < to; offset++ {
		if beginsCharacter(bytes[offset]) {
			firsts[position], lows[position] = bytes[offset], byte(offset)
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
			x.firsts[from], x.lows[from] = bytes[offset], byte(offset)
		}
	}
}

func beginsCharacter(b byte) bool { return b>>6 != 0b10 }

const everyByte = 0x0101010101010101

// startsIn has a 1 in each of eight bytes that begins a character.
func startsIn(word uint64) uint64 { return (^word>>7 | word>>6) & everyByte }

// packing moves some bytes of a word to its low end, in their order.
type packing struct {
	// kept masks the bytes, and places lists where they were, one to a byte.
	kept, places uint64
	// moves masks those that go down by one place, then by two, and then by four.
	moves [3]uint64
	count int
}

func (p *packing) pack(word uint64) uint64 {
	word &= p.kept
	word = word&^p.moves[0] | word&p.moves[0]>>8
	word = word&^p.moves[1] | word&p.moves[1]>>16
	return word&^p.moves[2] | word&p.moves[2]>>32
}

// packings has the packing of each set of places, by its bits.
var packings = func() (table [256]packing) {
	for set := range table {
		p := &table[set]
		for place := range 8 {
			if set>>place&1 == 0 {
				continue
			}
			p.kept |= 0xff << (8 * place)
			p.places |= uint64(place) << (8 * p.count)
			for step, distance := 0, place-p.count; step < len(p.moves); step++ {
				moved := distance & (1<<step - 1)
				p.moves[step] |= uint64(distance>>step&1) * 0xff << (8 * (place - moved))
			}
			p.count++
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
