package rt

import (
	"slices"
	"strconv"
)

// unprintable has controls, blanks, format characters, those for private use, and non-characters.
// Every target has this list, so that the text depends on no version of Unicode.
var unprintable = [][2]rune{
	{0x0, 0x1f}, {0x7f, 0xa0}, {0xad, 0xad}, {0x600, 0x605}, {0x61c, 0x61c}, {0x6dd, 0x6dd}, {0x70f, 0x70f},
	{0x890, 0x891}, {0x8e2, 0x8e2}, {0x1680, 0x1680}, {0x180e, 0x180e}, {0x2000, 0x200f}, {0x2028, 0x202f},
	{0x205f, 0x206f}, {0x3000, 0x3000}, {0xd7fc, 0xf8ff}, {0xfdd0, 0xfdef}, {0xfeff, 0xfeff}, {0xffef, 0xfffb},
	{0x110bd, 0x110bd}, {0x110cd, 0x110cd}, {0x13430, 0x1343f}, {0x1bca0, 0x1bca3}, {0x1d173, 0x1d17a},
	{0x323b0, 0xe00ff}, {0xe01f0, 0x10ffff},
}

// quoted shows a text in a message that a program can read.
func quoted(text string) string {
	out := []byte{'"'}
	for _, c := range text {
		isListed := slices.ContainsFunc(unprintable, func(span [2]rune) bool { return span[0] <= c && c <= span[1] })
		if isListed || c&0xfffe == 0xfffe || c == '"' || c == '\\' {
			escaped := strconv.QuoteToASCII(string(c))
			out = append(out, escaped[1:len(escaped)-1]...)
		} else {
			out = append(out, string(c)...)
		}
	}
	return string(append(out, '"'))
}
