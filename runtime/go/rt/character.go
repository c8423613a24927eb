package rt

import (
	"strings"
	"unicode/utf8"
)

// Code is the first code point.
func Code(t Text) float64 { return float64(Rune(t)) }

// Rune is Code as an integer.
func Rune(t Text) rune {
	for _, first := range t.s {
		return first
	}
	return 0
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
		return Text{s: string(rune(code)), count: 1}
	}
	return Text{s: short[2*code:][:min(code>>7, 1)+1], count: 1}
}

// CodeAmong tells whether a character is in a set of ASCII ones. The masks have a bit for each of those:
// the ones below 64, and the others.
func CodeAmong(low, high uint64, code int64) bool {
	return (low>>uint64(code)|high>>uint64(code-64))&1 != 0
}

// Among is Contains for an ASCII literal, with the masks of CodeAmong.
func Among(literal string, low, high uint64, part Text) bool {
	if part.count == 1 {
		return CodeAmong(low, high, int64(part.s[0]))
	}
	return strings.Contains(literal, part.s)
}

// Codes is Decompose for a list that holds each character as its code.
func Codes(t Text) List[int64] {
	codes, slots := Reserve[int64](t.Len())
	for _, code := range t.s {
		slots[0], slots = int64(code), slots[1:]
	}
	return codes
}

// JoinCodes is Join for such a list.
func JoinCodes(codes List[int64], separator Text) Text {
	gaps := max(Len(codes)-1, 0)
	needSize(gaps * len(separator.s))
	var joined strings.Builder
	joined.Grow(Len(codes) + gaps*len(separator.s))
	for i, code := range Items(codes) {
		if i > 0 {
			joined.WriteString(separator.s)
		}
		joined.WriteRune(rune(code))
	}
	return Counted(joined.String(), Len(codes)+gaps*separator.Len())
}
