package rt

import (
	"math"
	"strings"
	"sync/atomic"
	"unsafe"
)

// Concat joins texts. When one of them is most of the result, the others are written around it in its store, so
// growing a text at either end is linear overall.
func Concat(first Text, rest ...Text) Text {
	count, core, place := first.Len(), first, -1
	for i, piece := range rest {
		if count += piece.Len(); piece.Len() > core.Len() {
			core, place = piece, i
		}
	}
	switch {
	case core.Len() == count:
		return core
	case count <= 2*shortText || 3*core.Len() <= 2*count:
	case place < 0:
		return surround(nil, first, rest)
	default:
		return surround(append(append(make([]Text, 0, 4), first), rest[:place]...), core, rest[place+1:])
	}
	start := first.String()
	size := len(start) + sizeOf(rest)
	needSize(size)
	bytes := make([]byte, size)
	fill(bytes[copy(bytes, start):], rest)
	return Counted(unsafe.String(unsafe.SliceData(bytes), size), count)
}

func sizeOf(pieces []Text) (size int) {
	for _, piece := range pieces {
		size += len(piece.String())
	}
	return size
}

func lengthOf(pieces []Text) (count int) {
	for _, piece := range pieces {
		count += piece.Len()
	}
	return count
}

func fill(bytes []byte, pieces []Text) {
	for _, piece := range pieces {
		bytes = bytes[copy(bytes, piece.String()):]
	}
}

func surround(before []Text, core Text, after []Text) Text {
	frontSize, backSize := sizeOf(before), sizeOf(after)
	frontCount, backCount := lengthOf(before), lengthOf(after)
	count := frontCount + core.Len() + backCount
	if core.shape < 0 && (!core.store().isASCII || frontSize+backSize == frontCount+backCount) {
		s, start := core.store(), core.start()
		if tail, isFree := s.claim(&s.back, start+core.Len(), backCount, backSize); isFree {
			if head, isFree := s.claim(&s.front, start, -frontCount, -frontSize); isFree {
				fill(head, before)
				fill(tail, after)
				return s.view(start-frontCount, count)
			}
		}
	}
	middle := core.String()
	size := frontSize + len(middle) + backSize
	needSize(size)
	frontRoom, backRoom := core.rooms(frontSize > 0, backSize > 0, min(len(middle), (math.MaxInt32-size)/2))
	bytes := make([]byte, frontRoom+size+backRoom)
	fill(bytes[frontRoom:], before)
	copy(bytes[frontRoom+frontSize:], middle)
	fill(bytes[frontRoom+size-backSize:], after)
	return newStore(bytes, frontRoom, frontRoom+size, count)
}

// claim moves a watermark that is at the position by some characters and bytes, and gives the bytes it has passed.
func (s *store) claim(watermark *uint64, position, count, size int) (claimed []byte, isFree bool) {
	if size == 0 {
		return nil, true
	}
	old := atomic.LoadUint64(watermark)
	from := int(uint32(old))
	to := from + size
	if int(old>>32) != position || uint(to) > uint(len(s.bytes)) ||
		!atomic.CompareAndSwapUint64(watermark, old, mark(position+count, to)) {
		return nil, false
	}
	return s.bytes[min(from, to):max(from, to)], true
}

// rooms says how many free bytes to leave at each end of a copy of the text. An end that is not growing keeps the
// room that it had, so that growth at both ends by turns is amortised too.
func (t Text) rooms(growsFront, growsBack bool, most int) (front, back int) {
	if t.shape >= 0 {
		// Most texts grow only once.
		most /= 4
	} else {
		s := t.store()
		front = min(most, int(uint32(atomic.LoadUint64(&s.front))))
		back = min(most, len(s.bytes)-int(uint32(atomic.LoadUint64(&s.back))))
	}
	if growsFront {
		front = most
	}
	if growsBack {
		back = most
	}
	return front, back
}

// Join puts a separator between the pieces.
func Join(list List[Text], separator Text) Text {
	pieces := Items(list)
	switch len(pieces) {
	case 0:
		return Text{}
	case 1:
		return pieces[0]
	}
	gaps, between := len(pieces)-1, separator.String()
	size := sizeOf(pieces) + gaps*len(between)
	needSize(size)
	var joined strings.Builder
	joined.Grow(size)
	for i, piece := range pieces {
		if i > 0 && between != "" {
			joined.WriteString(between)
		}
		joined.WriteString(piece.String())
	}
	return Counted(joined.String(), lengthOf(pieces)+gaps*separator.Len())
}

// ReplaceAll is the Join by replacement of the Split at a separator that is not empty.
func ReplaceAll(t, separator, replacement Text) Text {
	s, old, instead := t.String(), separator.String(), replacement.String()
	times := strings.Count(s, old)
	if times == 0 {
		return t
	}
	needSize(len(s) + times*(len(instead)-len(old)))
	return Counted(strings.Replace(s, old, instead, times), t.Len()+times*(replacement.Len()-separator.Len()))
}
