package rt

import (
	"fmt"
	"math"
	"math/bits"
	"unsafe"
)

// Word is a machine word. Its arithmetic wraps; the guards say whether that happened.
type Word interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

// Numeric is what can count a shift or be converted.
type Numeric interface{ Word | float64 }

func width[W Word]() uint64 { return uint64(unsafe.Sizeof(W(0))) * 8 }

func isSigned[W Word]() bool { return ^W(0) < 0 }

func wordName[W Word]() string {
	if isSigned[W]() {
		return fmt.Sprint("i", width[W]())
	}
	return fmt.Sprint("u", width[W]())
}

// WordPlus wraps.
func WordPlus[W Word](a, b W) W { return a + b }

// WordMinus wraps.
func WordMinus[W Word](a, b W) W { return a - b }

// WordTimes wraps.
func WordTimes[W Word](a, b W) W { return a * b }

// WordDivide truncates.
func WordDivide[W Word](a, b W) W { return a / b }

// WordModulo has the sign of the dividend.
func WordModulo[W Word](a, b W) W { return a % b }

// HighProduct is the upper half of the full product of two unsigned words.
func HighProduct[W Word](a, b W) W {
	high, low := bits.Mul64(uint64(a), uint64(b))
	if width[W]() == 64 {
		return W(high)
	}
	return W(low >> width[W]())
}

// BitAnd is as in C.
func BitAnd[W Word](a, b W) W { return a & b }

// BitOr is as in C.
func BitOr[W Word](a, b W) W { return a | b }

// BitXor is as in C.
func BitXor[W Word](a, b W) W { return a ^ b }

// BitNot is as in C.
func BitNot[W Word](a W) W { return ^a }

// ShiftLeft drops the bits that leave.
func ShiftLeft[W Word, C Numeric](a W, count C) W { return a << uint64(count) }

// ShiftRight keeps the sign of a signed word.
func ShiftRight[W Word, C Numeric](a W, count C) W { return a >> uint64(count) }

// RotateLeft takes the count modulo the width.
func RotateLeft[W Word, C Numeric](a W, count C) W { return rotate(a, turns(count)) }

// RotateRight takes the count modulo the width.
func RotateRight[W Word, C Numeric](a W, count C) W { return rotate(a, -turns(count)) }

// turns is the count modulo 2^64. A double of 2^64 or more is a multiple of every width.
func turns[C Numeric](count C) uint64 {
	if _, isNumber := any(count).(float64); isNumber && float64(count) >= 1<<64 {
		return 0
	}
	return uint64(count)
}

func rotate[W Word](a W, count uint64) W {
	size := width[W]()
	count %= size
	unsigned := uint64(a) & (math.MaxUint64 >> (64 - size))
	return W(unsigned<<count | unsigned>>(size-count))
}

// Convert keeps the value.
func Convert[To, From Numeric](value From) To { return To(value) }

// WordToText is signed decimal.
func WordToText[W Word](a W) Text { return ASCII(fmt.Sprint(a)) }

// NeedPlus guards a sum of words.
func NeedPlus[W Word](a, b W, site string) {
	if (a+b < a) != (b < 0) {
		failWord(a, "plus", b, site)
	}
}

// NeedMinus guards a difference of words.
func NeedMinus[W Word](a, b W, site string) {
	if (a-b > a) != (b < 0) {
		failWord(a, "minus", b, site)
	}
}

// NeedTimes guards a product of words.
func NeedTimes[W Word](a, b W, site string) {
	if b != 0 && (a*b/b != a || negationOverflows(a, b)) {
		failWord(a, "times", b, site)
	}
}

// NeedDivide guards a quotient of words.
func NeedDivide[W Word](a, b W, site string) {
	if b == 0 || negationOverflows(a, b) {
		failWord(a, "divided by", b, site)
	}
}

// NeedModulo guards a remainder of words.
func NeedModulo[W Word](a, b W, site string) {
	if b == 0 {
		failWord(a, "modulo", b, site)
	}
}

// negationOverflows tells whether a is the least signed word and b is -1.
func negationOverflows[W Word](a, b W) bool { return a < 0 && -a < 0 && b+1 == 0 }

func failWord[W Word](a W, operator string, b W, site string) {
	Fail("FLANG_OVERFLOW", site, "%d %s %d is no %s", a, operator, b, wordName[W]())
}

// NeedConversion guards Convert. Its second argument only names the type.
func NeedConversion[From, To Numeric](value From, _ To, site string) {
	converted := To(value)
	// A double out of range converts to anything, so 2^63 and 2^64 could seem to survive the round trip.
	_, fromNumber := any(value).(float64)
	_, toNumber := any(converted).(float64)
	_, toSigned64 := any(converted).(int64)
	size := float64(value)
	if From(converted) != value || (converted < 0) != (value < 0) ||
		toNumber && math.Abs(size) > largestExact ||
		fromNumber && (size >= 1<<64 || toSigned64 && size >= 1<<63) {
		Fail("FLANG_OVERFLOW", site, "%s is out of range for the conversion", spell(value))
	}
}

// NeedCount guards a shift or a rotation.
func NeedCount[C Numeric](count C, greatest float64, site string) {
	if size := float64(count); !InRange(size, 0, greatest) || math.IsInf(size, 0) {
		Fail("FLANG_BUILTIN_ARGS", site, "a word cannot be moved by %s bits", spell(count))
	}
}

func spell[N Numeric](value N) string {
	if number, isNumber := any(value).(float64); isNumber {
		return format(number)
	}
	return fmt.Sprint(value)
}
