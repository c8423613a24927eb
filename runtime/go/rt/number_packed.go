package rt

import "math"

// A machine integer can pack any double: see self/ir/core/number-operation.flang. Each routine here is quick on whole
// numbers that are small enough, and leaves any others to doubles. It takes its slow path as a parameter, because
// the inliner counts a call of a parameter as cheap.

// Sizes of packed numbers. A fraction's bits are added to those of the infinity, and those of 1, which is no
// fraction, stand for NaN and -0.
const (
	lastPlain      = 1 << 53
	largeOffset    = (1023+53)<<52 - lastPlain
	packedInfinity = 2047<<52 - largeOffset
	packedNaN      = packedInfinity + 1023<<52
)

// Pack gives the machine integer that stands for a double.
func Pack(x float64) int64 { return pack(x, packRare) }

func pack(x float64, slow func(float64) int64) int64 {
	if n := int64(x); math.Float64bits(float64(n)) == math.Float64bits(x) && uint64(n+lastPlain) <= 2*lastPlain {
		return n
	}
	return slow(x)
}

//go:noinline
func packRare(x float64) int64 {
	size := int64(math.Float64bits(math.Abs(x)))
	switch {
	case math.IsNaN(x):
		return packedNaN
	case x == 0:
		return -packedNaN
	case math.Abs(x) > lastPlain:
		size -= largeOffset
	default:
		size += packedInfinity
	}
	if x < 0 {
		return -size
	}
	return size
}

// Unpack gives the double that a machine integer stands for.
func Unpack(n int64) float64 { return unpack(n, unpackRare) }

func unpack(n int64, slow func(int64) float64) float64 {
	if uint64(n+lastPlain) <= 2*lastPlain {
		return float64(n)
	}
	return slow(n)
}

//go:noinline
func unpackRare(n int64) float64 {
	size := max(n, -n)
	switch {
	case n == packedNaN:
		return math.NaN()
	case n == -packedNaN:
		size = 0
	case size <= packedInfinity:
		size += largeOffset
	default:
		size -= packedInfinity
	}
	return math.Float64frombits(uint64(size) | uint64(n)&(1<<63))
}

// Capped is Rounded for a counter, which passes 2^53 by 1 at most.
func Capped(n int64) int64 { return min(n, lastPlain) }

// areSmall tells whether both are within 2^52 of zero.
func areSmall(a, b int64) bool { return uint64((a+1<<52)|(b+1<<52))>>53 == 0 }

// CheckedPlus adds packed numbers.
func CheckedPlus(a, b int64) int64 { return checkedPlus(a, b, rarePlus) }

func checkedPlus(a, b int64, slow func(a, b int64) int64) int64 {
	if areSmall(a, b) {
		return a + b
	}
	return slow(a, b)
}

// UnsignedPlus is CheckedPlus where neither is negative, so that a small sum has small terms.
func UnsignedPlus(a, b int64) int64 { return unsignedPlus(a, b, rarePlus) }

func unsignedPlus(a, b int64, slow func(a, b int64) int64) int64 {
	if uint64(a+b)>>53 == 0 {
		return a + b
	}
	return slow(a, b)
}

// CheckedMinus subtracts packed numbers.
func CheckedMinus(a, b int64) int64 { return checkedMinus(a, b, rareMinus) }

func checkedMinus(a, b int64, slow func(a, b int64) int64) int64 {
	if areSmall(a, b) {
		return a - b
	}
	return slow(a, b)
}

// CheckedTimes multiplies packed numbers.
func CheckedTimes(a, b int64) int64 { return checkedTimes(a, b, rareTimes) }

// The ones keep a zero from hiding an infinity.
func checkedTimes(a, b int64, slow func(a, b int64) int64) int64 {
	if x, y := float64(a), float64(b); (x*x+1)*(y*y+1) < 1<<105 {
		return a * b
	}
	return slow(a, b)
}

// CheckedScale is CheckedTimes for a factor that is a literal, from which Go works out the limit as it compiles.
func CheckedScale(a, factor int64) int64 { return checkedScale(a, factor, rareTimes) }

func checkedScale(a, factor int64, slow func(a, b int64) int64) int64 {
	if limit := lastPlain / max(factor, -factor, 1); uint64(a+limit) <= uint64(2*limit) {
		return a * factor
	}
	return slow(a, factor)
}

// CheckedDivide divides packed numbers.
func CheckedDivide(a, b int64) int64 { return checkedDivide(a, b, rareDivide) }

func checkedDivide(a, b int64, slow func(a, b int64) int64) int64 {
	if uint64(a|(b-1))>>53 == 0 && uint64(a)%uint64(b) == 0 {
		return int64(uint64(a) / uint64(b))
	}
	return slow(a, b)
}

// CheckedModulo is Modulo of packed numbers.
func CheckedModulo(a, b int64) int64 { return checkedModulo(a, b, rareModulo) }

func checkedModulo(a, b int64, slow func(a, b int64) int64) int64 {
	if uint64(a|(b-1))>>53 == 0 {
		return int64(uint64(a) % uint64(b))
	}
	return slow(a, b)
}

// CheckedLess compares packed numbers.
func CheckedLess(a, b int64) bool { return checkedLess(a, b, rareLess) }

// CheckedGreater compares packed numbers.
func CheckedGreater(a, b int64) bool { return checkedLess(b, a, rareLess) }

func checkedLess(a, b int64, slow func(a, b int64) bool) bool {
	if areSmall(a, b) {
		return a < b
	}
	return slow(a, b)
}

// CheckedAtMost compares packed numbers.
func CheckedAtMost(a, b int64) bool { return checkedAtMost(a, b, rareAtMost) }

// CheckedAtLeast compares packed numbers.
func CheckedAtLeast(a, b int64) bool { return checkedAtMost(b, a, rareAtMost) }

func checkedAtMost(a, b int64, slow func(a, b int64) bool) bool {
	if areSmall(a, b) {
		return a <= b
	}
	return slow(a, b)
}

// WholeLess is CheckedLess where neither is a fraction or -0, so that only NaN is out of order.
func WholeLess(a, b int64) bool { return a < b && b != packedNaN }

// WholeAtMost is the same for CheckedAtMost.
func WholeAtMost(a, b int64) bool { return a <= b && b != packedNaN }

// WholeGreater is the same for CheckedGreater.
func WholeGreater(a, b int64) bool { return WholeLess(b, a) }

// WholeAtLeast is the same for CheckedAtLeast.
func WholeAtLeast(a, b int64) bool { return WholeAtMost(b, a) }

func rarePlus(a, b int64) int64   { return Pack(Unpack(a) + Unpack(b)) }
func rareMinus(a, b int64) int64  { return Pack(Unpack(a) - Unpack(b)) }
func rareTimes(a, b int64) int64  { return Pack(Times(Unpack(a), Unpack(b))) }
func rareDivide(a, b int64) int64 { return Pack(Divide(Unpack(a), Unpack(b))) }
func rareModulo(a, b int64) int64 { return Pack(Modulo(Unpack(a), Unpack(b))) }

//go:noinline
func rareLess(a, b int64) bool { return Unpack(a) < Unpack(b) }

//go:noinline
func rareAtMost(a, b int64) bool { return Unpack(a) <= Unpack(b) }
