package rt

import (
	"strings"
	"unicode/utf8"
	"unsafe"
)

// Code is the first code point.
func Code(t Text) float64 { return float64(Rune(t)) }

// Rune is Code as an integer.
func Rune(t Text) rune { return firstRune(t, wideRune) }

func firstRune(t Text, slow func(Text) rune) rune {
	if t.shape == oneByte {
		return rune(*(*byte)(t.at))
	}
	return slow(t)
}

func wideRune(t Text) rune {
	if t.IsEmpty() {
		return 0
	}
	return rune(t.CodeAt(0))
}

// CodeAt is the code point at an offset. It makes no call for an ASCII character of a text that is ASCII or indexed.
func (t Text) CodeAt(offset int) int64 { return codeAt(t, offset, Text.peek, wideCodeAt) }

func codeAt(t Text, offset int, quick, slow func(Text, int) int64) int64 {
	if first := quick(t, offset); first < utf8.RuneSelf {
		return first
	}
	return slow(t, offset)
}

// peek gives the first byte of the character at an offset if that is at hand, and else a byte that is not ASCII.
func (t Text) peek(offset int) int64 {
	if t.shape < 0 {
		if position := int(^t.shape>>32) + offset; (*store)(t.at).knows(position) {
			return int64(*(*byte)(unsafe.Add((*store)(t.at).firsts, position)))
		}
	} else if int32(t.shape>>32) == int32(t.shape) && uint(offset) < uint(uint32(t.shape)) {
		return int64(*(*byte)(unsafe.Add(t.at, offset)))
	}
	return utf8.RuneSelf
}

func wideCodeAt(t Text, offset int) int64 {
	var rest string
	if t.shape >= 0 {
		rest = skip(t.direct(), offset)
	} else if s, position := t.store(), t.start()+offset; !s.isASCII && s.knows(position) {
		rest = unsafe.String(unsafe.SliceData(s.bytes), len(s.bytes))[s.index.offset(position):]
	} else {
		rest = s.from(t, offset)
	}
	if first := rest[0]; first>>5 == 0b110 {
		return int64(first&0x1f)<<6 | int64(rest[1]&0x3f)
	}
	code, _ := utf8.DecodeRuneInString(rest)
	return int64(code)
}

// FromCode is the character with the given code point.
func FromCode(code float64) Text { return Character(int64(code)) }

// short spells the characters of one and two bytes, two bytes to each, so that they need no memory.
var short = func() string {
	var all [2 * 0x800]byte
	for code := range 0x800 {
		utf8.EncodeRune(all[2*code:], rune(code))
	}
	return string(all[:])
}()

// Character is FromCode for a machine integer.
func Character(code int64) Text {
	if uint64(code) >= 0x800 {
		return Direct(string(rune(code)), 1)
	}
	return Direct(short[2*code:][:min(code>>7, 1)+1], 1)
}

// CodeAmong tells whether a character is in a set of ASCII ones. The masks have a bit for each of those:
// the ones below 64, and the others.
func CodeAmong(low, high uint64, code int64) bool {
	return (low>>uint64(code)|high>>uint64(code-64))&1 != 0
}

// Among is Contains for an ASCII literal, with the masks of CodeAmong.
func Among(literal string, low, high uint64, part Text) bool {
	if part.Len() == 1 {
		return CodeAmong(low, high, int64(*(*byte)(part.at)))
	}
	return strings.Contains(literal, part.String())
}

// Codes is Decompose for a list that holds each character as its code.
func Codes(t Text) List[int64] {
	codes, slots := Reserve[int64](t.Len())
	for _, code := range t.String() {
		slots[0], slots = int64(code), slots[1:]
	}
	return codes
}

// JoinCodes is Join for such a list.
func JoinCodes(list List[int64], separator Text) Text {
	codes := Items(list)
	gaps, between := max(len(codes)-1, 0), separator.String()
	joined := TextBuilder(nil).reserve(len(codes) + gaps*len(between))
	for i, code := range codes {
		if i > 0 && between != "" {
			joined = WriteText(joined, separator)
		}
		joined = WriteCharacter(joined, code)
	}
	return FinishText(joined)
}
