package rt

import (
	"math"
	"unicode/utf8"
	"unsafe"
)

// TextBuilder is a text that is being written. The compiler uses each version once, so it needs no watermark.
// The zero value is empty.
type TextBuilder []byte

// NewTextBuilder starts with no text.
func NewTextBuilder() TextBuilder { return nil }

// reserve makes room for a number of bytes.
func (b TextBuilder) reserve(size int) TextBuilder { return reserve(b, size, enlarged) }

func reserve(b TextBuilder, size int, slow func(TextBuilder, int) TextBuilder) TextBuilder {
	if size > cap(b)-len(b) {
		return slow(b, size)
	}
	return b
}

func enlarged(b TextBuilder, size int) TextBuilder {
	needSize(len(b) + size)
	return append(make([]byte, 0, min(max(len(b)+size, 2*cap(b), min(4*cap(b), 256), 16), math.MaxInt32)), b...)
}

// WriteText puts a text last.
func WriteText(b TextBuilder, t Text) TextBuilder {
	if t.shape == oneByte && len(b) < cap(b) {
		return append(b, *(*byte)(t.at))
	}
	return WriteString(b, t.String())
}

// WriteString is WriteText for a literal.
func WriteString(b TextBuilder, s string) TextBuilder { return append(b.reserve(len(s)), s...) }

// WriteCharacter puts the character with the given code point last.
func WriteCharacter(b TextBuilder, code int64) TextBuilder { return writeCharacter(b, code, writeWide) }

func writeCharacter(b TextBuilder, code int64, slow func(TextBuilder, int64) TextBuilder) TextBuilder {
	if code < utf8.RuneSelf && len(b) < cap(b) {
		return append(b, byte(code))
	}
	return slow(b, code)
}

func writeWide(b TextBuilder, code int64) TextBuilder {
	return utf8.AppendRune(b.reserve(utf8.RuneLen(rune(code))), rune(code))
}

// WriteNumber puts last what NumberToText gives.
func WriteNumber(b TextBuilder, x float64) TextBuilder {
	return appendNumber(b.reserve(longestNumeral), x)
}

// WrittenSize is the number of bytes so far.
func WrittenSize(b TextBuilder) float64 { return float64(len(b)) }

// Unwrite takes back the separator that was written last, unless nothing was written since the size was start.
func Unwrite(b TextBuilder, start float64, separator Text) TextBuilder {
	return b[:max(int(start), len(b)-len(separator.String()))]
}

// FinishText gives what has been written.
func FinishText(b TextBuilder) Text { return NewText(unsafe.String(unsafe.SliceData(b), len(b))) }
