package rt

import (
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"
	"unsafe"
)

// Text is a string that knows its length in code points. The zero value is empty.
//
// A long text is a view of a shared store. The view that ends at the store's watermark is extended
// in place, and the store indexes its code points the first time a position is looked up.
type Text struct {
	s     string
	count int32
	// start is the number of code points before the view in the store.
	start int32
	store *store
}

type store struct {
	bytes []byte
	used  atomic.Int64
	// offsets holds where each code point starts, as far as anyone has looked.
	offsets  atomic.Pointer[[]int32]
	indexing sync.Mutex
}

// shortText is the size in bytes up to which scanning or copying beats keeping a store.
const shortText = 32

// ASCII wraps a string that is known to be ASCII.
func ASCII(s string) Text { return Text{s: s, count: int32(len(s))} }

// NewText wraps valid UTF-8.
func NewText(s string) Text { return Counted(s, utf8.RuneCountInString(s)) }

// CheckedText wraps a string from outside.
func CheckedText(s string) Text {
	if !utf8.ValidString(s) {
		Fail("FLANG_TYPE", "", "a string is not valid UTF-8")
	}
	return NewText(s)
}

// Counted wraps valid UTF-8 whose length in code points is known.
func Counted(s string, count int) Text {
	needSize(len(s))
	t := Text{s: s, count: int32(count)}
	if len(s) > shortText && len(s) != count {
		// The store is full, so nothing ever writes to the string's bytes.
		t.store = &store{bytes: unsafe.Slice(unsafe.StringData(s), len(s))}
		t.store.used.Store(int64(len(s)))
	}
	return t
}

func needSize(size int) {
	if size > math.MaxInt32 {
		Fail("FLANG_MEMORY", "", "a string is too long")
	}
}

func (t Text) String() string { return t.s }

// Len is the number of code points.
func (t Text) Len() int { return int(t.count) }

// IsEmpty tells whether there are no characters.
func (t Text) IsEmpty() bool { return t.count == 0 }

// widths gives the size of a code point from the top four bits of its first byte.
const widths = "\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x02\x02\x03\x04"

// begins tells from the top two bits of a byte whether it is the first of a code point.
const begins = "\x01\x01\x00\x01"

// Head is the first character.
func (t Text) Head() Text { return Text{s: t.s[:widths[t.s[0]>>4]], count: 1} }

// Tail is all but the first character.
func (t Text) Tail() Text {
	return Text{t.s[widths[t.s[0]>>4]:], t.count - 1, t.start + 1, t.store}
}

// At is the character at an offset.
func (t Text) At(offset int) Text {
	return Text{s: t.at(offset, Text.wideAt), count: 1}
}

func (t Text) at(offset int, slow func(Text, int) string) string {
	if len(t.s) == int(t.count) {
		return t.s[offset : offset+1]
	}
	return slow(t, offset)
}

func (t Text) wideAt(offset int) string {
	if t.store != nil {
		if known := t.store.offsets.Load(); known != nil && int(t.start)+offset+1 < len(*known) {
			offsets := (*known)[t.start:]
			return t.s[offsets[offset]-offsets[0] : offsets[offset+1]-offsets[0]]
		}
	}
	offset = t.locate(offset)
	return t.s[offset : offset+int(widths[t.s[offset]>>4])]
}

// TextSame compares characters of one or two bytes with no call and no branch on their values.
func TextSame(a, b Text) bool {
	if last := len(a.s) - 1; uint(last) < 2 && len(a.s) == len(b.s) {
		return (a.s[0]^b.s[0])|(a.s[last]^b.s[last]) == 0
	}
	return a.s == b.s
}

// Substring is the characters between two positions. From a base of 0, the last is not included.
func (t Text) Substring(first, last float64, base int) Text {
	from, to := int(first)-base, int(last)
	if from == to {
		return Text{}
	}
	lo, hi := from, to
	if len(t.s) != int(t.count) {
		lo, hi = t.locate(from), t.locate(to)
	}
	return Text{t.s[lo:hi], int32(to - from), t.start + int32(from), t.store}
}

// locate turns an offset in code points into one in bytes.
func (t Text) locate(offset int) int {
	if offset == int(t.count) {
		return len(t.s)
	}
	if len(t.s) <= shortText || offset <= 4 {
		at := 0
		for ; offset > 0; offset-- {
			at += int(widths[t.s[at]>>4])
		}
		return at
	}
	wanted := int(t.start) + offset
	offsets := t.store.offsets.Load()
	if offsets == nil || wanted >= len(*offsets) {
		offsets = t.store.index(t.end())
	}
	return int((*offsets)[wanted] - (*offsets)[t.start])
}

// end is where a view that is not empty ends among its store's bytes.
func (t Text) end() int {
	first := uintptr(unsafe.Pointer(unsafe.SliceData(t.store.bytes)))
	return int(uintptr(unsafe.Pointer(unsafe.StringData(t.s)))-first) + len(t.s)
}

// index extends the offsets over the first size bytes.
func (s *store) index(size int) *[]int32 {
	s.indexing.Lock()
	defer s.indexing.Unlock()
	var offsets []int32
	at := 0
	if known := s.offsets.Load(); known != nil {
		offsets = *known
		last := int(offsets[len(offsets)-1])
		at = last + int(widths[s.bytes[last]>>4])
	}
	// Each byte is written as if it began a character, so the loop does not branch on the text.
	count := len(offsets)
	if at < size {
		offsets = slices.Grow(offsets, size-at)[:count+size-at]
		for i, b := range s.bytes[at:size] {
			offsets[count] = int32(at + i)
			count += int(begins[b>>6])
		}
	}
	offsets = offsets[:count]
	s.offsets.Store(&offsets)
	return &offsets
}

// Concat joins texts, extending the first in place when it can.
func Concat(first Text, rest ...Text) Text {
	added, count := 0, first.Len()
	for _, piece := range rest {
		added += len(piece.s)
		count += piece.Len()
	}
	if added == 0 {
		return first
	}
	size := len(first.s) + added
	needSize(size)
	joined := Text{count: int32(count)}
	var bytes []byte
	switch {
	case first.claim(added):
		joined.start, joined.store = first.start, first.store
		bytes = first.store.bytes[first.end()-len(first.s) : first.end()]
	case size <= shortText:
		bytes = append(make([]byte, 0, size), first.s...)
	default:
		// Room grows with the first text alone, so a one-off join of long pieces wastes little.
		joined.store = &store{bytes: make([]byte, size+len(first.s))}
		joined.store.used.Store(int64(size))
		bytes = append(joined.store.bytes[:0], first.s...)
	}
	for _, piece := range rest {
		bytes = append(bytes, piece.s...)
	}
	joined.s = unsafe.String(unsafe.SliceData(bytes), size)
	return joined
}

// claim takes the bytes after the view, if they are free.
func (t Text) claim(size int) bool {
	if t.store == nil || t.count == 0 {
		return false
	}
	end := t.end()
	return end+size <= len(t.store.bytes) && t.store.used.CompareAndSwap(int64(end), int64(end+size))
}

// Join puts a separator between the pieces.
func Join(pieces List[Text], separator Text) Text {
	switch Len(pieces) {
	case 0:
		return Text{}
	case 1:
		return Head(pieces)
	}
	size, count := -len(separator.s), -separator.Len()
	for _, piece := range Items(pieces) {
		size += len(separator.s) + len(piece.s)
		count += separator.Len() + piece.Len()
	}
	needSize(size)
	var joined strings.Builder
	joined.Grow(size)
	for i, piece := range Items(pieces) {
		if i > 0 {
			joined.WriteString(separator.s)
		}
		joined.WriteString(piece.s)
	}
	return Counted(joined.String(), count)
}

// Split cuts at each occurrence of a separator that is not empty.
func Split(t, separator Text) List[Text] {
	pieces, slots := Reserve[Text](strings.Count(t.s, separator.s) + 1)
	for piece := range strings.SplitSeq(t.s, separator.s) {
		slots[0], slots = NewText(piece), slots[1:]
	}
	return pieces
}

// Decompose lists the characters.
func Decompose(t Text) List[Text] {
	characters, slots := Reserve[Text](t.Len())
	for i := range slots {
		slots[i], t = t.Head(), t.Tail()
	}
	return characters
}

// Contains tells whether part occurs in the text.
func Contains(t, part Text) bool { return strings.Contains(t.s, part.s) }

// BeginsWith tells whether the text starts with the prefix.
func BeginsWith(t, prefix Text) bool { return strings.HasPrefix(t.s, prefix.s) }

// Compare orders two texts by code point, giving -1, 0 or 1.
func Compare(left, right Text) float64 { return float64(strings.Compare(left.s, right.s)) }

// Hash is the SHA-256 of the text in hexadecimal.
func Hash(t Text) Text {
	sum := sha256.Sum256([]byte(t.s))
	return ASCII(hex.EncodeToString(sum[:]))
}

// BooleanToText spells a boolean, in Russian whatever the program's keywords.
func BooleanToText(value bool) Text {
	if value {
		return Text{s: "да", count: 2}
	}
	return Text{s: "нет", count: 3}
}

// NullToText spells null.
func NullToText(Null) Text { return Text{s: "ничто", count: 5} }

// NeedSubstring guards Substring.
func NeedSubstring(t Text, from, to float64, base int, site string) {
	offset, length := from-float64(base), t.Len()
	if !(IsWhole(from) && IsWhole(to) && offset >= 0 && offset <= to && to <= float64(length)) {
		Fail("FLANG_BUILTIN_ARGS", site, "there is no substring from %s to %s in a length of %d",
			format(from), format(to), length)
	}
}

// NeedCode guards character by code.
func NeedCode(code float64, site string) {
	if !(InRange(code, 0, utf8.MaxRune) && utf8.ValidRune(rune(code))) {
		Fail("FLANG_BUILTIN_ARGS", site, "no character has the code %s", format(code))
	}
}
