package rt

import (
	"crypto/sha256"
	"encoding/hex"
	"math"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// Text is a string that knows its length in code points, in two words. The zero value is empty.
//
// A direct text points at its bytes. It is ASCII or short, so a position in it is found at once or by a short
// scan. Any other text is a range of the characters of a store, which indexes them and has room to grow. Such a
// text is never short.
type Text struct {
	// at is the first byte, or a *store.
	at unsafe.Pointer
	// shape has the number of code points in its low half. The high half is the number of bytes, or else the
	// complement of the first character's position in the store, which makes the whole negative.
	shape int64
}

// shortText is the number of code points up to which scanning or copying beats keeping a store.
const shortText = 32

// oneByte is the shape of an ASCII character. Every text loses as much when it loses one from its front.
const oneByte = 1<<32 | 1

// ASCII wraps a string that is known to be ASCII.
func ASCII(s string) Text { return Text{unsafe.Pointer(unsafe.StringData(s)), int64(len(s)) * oneByte} }

// Direct wraps valid UTF-8 of count code points that is short or ASCII.
func Direct(s string, count int) Text {
	return Text{unsafe.Pointer(unsafe.StringData(s)), int64(len(s))<<32 | int64(count)}
}

// NewText wraps valid UTF-8.
func NewText(s string) Text { return Counted(s, countCharacters(s)) }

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
	if count <= shortText || count == len(s) {
		return Direct(s, count)
	}
	// The store is full, so nothing ever writes to the string's bytes.
	return newStore(unsafe.Slice(unsafe.StringData(s), len(s)), 0, len(s), count)
}

func needSize(size int) {
	if size > math.MaxInt32 {
		Fail("FLANG_MEMORY", "", "a string is too long")
	}
}

// The functions that take their slow path as a parameter do so because Go inlines them only then.

func (t Text) String() string { return bytesOf(t, storedBytes) }

func bytesOf(t Text, slow func(Text) string) string {
	if t.shape < 0 {
		return slow(t)
	}
	return unsafe.String((*byte)(t.at), t.shape>>32)
}

// direct is String for a direct text.
func (t Text) direct() string { return unsafe.String((*byte)(t.at), t.shape>>32) }

// isPlain tells whether the text is direct and ASCII.
func (t Text) isPlain() bool { return int32(t.shape>>32) == int32(t.shape) }

// Len is the number of code points.
func (t Text) Len() int { return int(uint32(t.shape)) }

// IsEmpty tells whether there are no characters.
func (t Text) IsEmpty() bool { return t.shape == 0 }

// widths gives the size of a code point from the top four bits of its first byte.
const widths = "\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x02\x02\x03\x04"

// Head is the first character.
func (t Text) Head() Text { return t.At(0) }

// Tail is all but the first character.
func (t Text) Tail() Text { return textTail(t, wideTail) }

func textTail(t Text, slow func(Text) Text) Text {
	if t.shape < 0 && uint32(t.shape) > shortText+1 {
		return Text{t.at, t.shape - oneByte}
	}
	if t.shape > oneByte && *(*int8)(t.at) >= 0 {
		return Text{unsafe.Add(t.at, 1), t.shape - oneByte}
	}
	return slow(t)
}

func wideTail(t Text) Text {
	s := t.String()
	return Direct(s[widths[s[0]>>4]:], t.Len()-1)
}

// At is the character at an offset.
func (t Text) At(offset int) Text { return characterAt(t, offset, wideAt) }

func characterAt(t Text, offset int, slow func(Text, int) Text) Text {
	if t.isPlain() && uint(offset) < uint(uint32(t.shape)) {
		return Text{unsafe.Add(t.at, offset), oneByte}
	}
	return slow(t, offset)
}

func wideAt(t Text, offset int) Text {
	var rest string
	if t.shape < 0 {
		rest = t.store().from(t, offset)
	} else {
		rest = skip(t.direct(), offset)
	}
	return FirstCharacter(rest)
}

// FirstCharacter is the one that valid UTF-8 begins with.
func FirstCharacter(s string) Text { return Direct(s[:widths[s[0]>>4]], 1) }

// skip drops a number of characters.
func skip(s string, count int) string {
	at := 0
	for ; count > 0; count-- {
		at += int(widths[s[at]>>4])
	}
	return s[at:]
}

// Substring is the characters between two positions. From a base of 0, the last is not included.
func (t Text) Substring(first, last float64, base int) Text {
	return t.Slice(int(first)-base, int(last))
}

// Slice is the characters from one offset up to another.
func (t Text) Slice(from, to int) Text {
	count := to - from
	switch {
	case t.isPlain():
		return ASCII(t.direct()[from:to])
	case t.shape >= 0:
		rest := skip(t.direct(), from)
		if to < t.Len() {
			rest = rest[:len(rest)-len(skip(rest, count))]
		}
		return Direct(rest, count)
	case count > shortText:
		return t.store().view(t.start()+from, count)
	}
	return Direct(t.store().between(t, from, to), count)
}

// TextSame is the equality of texts.
func TextSame(a, b Text) bool { return sameText(a, b, sameBytes) }

func sameText(a, b Text, slow func(a, b Text) bool) bool {
	return uint32(a.shape) == uint32(b.shape) && (a == b || slow(a, b))
}

func sameBytes(a, b Text) bool {
	switch {
	case a.shape|b.shape < 0:
		return a.String() == b.String()
	case a.shape != b.shape:
		return false
	case a.shape == 0:
		return true
	}
	return *(*byte)(a.at) == *(*byte)(b.at) && (a.shape == oneByte || a.direct() == b.direct())
}

// Is compares the text with a short string. Go compares a constant with no call.
func (t Text) Is(short string) bool {
	return t.shape>>32 == int64(len(short)) && unsafe.String((*byte)(t.at), len(short)) == short
}

// Compare orders two texts by code point, giving -1, 0 or 1.
func Compare(left, right Text) float64 {
	return float64(strings.Compare(left.String(), right.String()))
}

// Contains tells whether part occurs in the text.
func Contains(t, part Text) bool { return strings.Contains(t.String(), part.String()) }

// BeginsWith tells whether the text starts with the prefix.
func BeginsWith(t, prefix Text) bool {
	switch {
	case prefix.Len() > t.Len():
		return false
	case t.shape >= 0:
		return strings.HasPrefix(t.direct(), prefix.String())
	}
	if first := t.peek(0); prefix.shape > 0 && first < utf8.RuneSelf && byte(first) != *(*byte)(prefix.at) {
		return false
	}
	return t.store().between(t, 0, prefix.Len()) == prefix.String()
}

// BeginsWithCode is BeginsWith for a prefix of one character.
func (t Text) BeginsWithCode(code int64) bool { return t.shape != 0 && t.CodeAt(0) == code }

// Split cuts at each occurrence of a separator that is not empty.
func Split(t, separator Text) List[Text] {
	s, by := t.String(), separator.String()
	pieces, slots := Reserve[Text](strings.Count(s, by) + 1)
	for piece := range strings.SplitSeq(s, by) {
		if len(s) == t.Len() {
			slots[0] = ASCII(piece)
		} else {
			slots[0] = NewText(piece)
		}
		slots = slots[1:]
	}
	return pieces
}

// Decompose lists the characters.
func Decompose(t Text) List[Text] {
	characters, slots := Reserve[Text](t.Len())
	s := t.String()
	for i := range slots {
		slots[i] = FirstCharacter(s)
		s = s[len(slots[i].direct()):]
	}
	return characters
}

// Hash is the SHA-256 of the text in hexadecimal.
func Hash(t Text) Text {
	sum := sha256.Sum256([]byte(t.String()))
	return ASCII(hex.EncodeToString(sum[:]))
}

// BooleanToText spells a boolean, in Russian whatever the program's keywords.
func BooleanToText(value bool) Text {
	if value {
		return Direct("да", 2)
	}
	return Direct("нет", 3)
}

// NullToText spells null.
func NullToText(Null) Text { return Direct("ничто", 5) }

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
