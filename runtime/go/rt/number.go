package rt

import "math"

// largestExact is 2^53-1, up to which doubles hold every whole number.
const largestExact = 1<<53 - 1

// Number hides a literal from Go's constant arithmetic, which is exact where flang's rounds.
func Number(x float64) float64 { return x }

// NegativeZero is -0, which no Go constant spells.
func NegativeZero() float64 { return math.Copysign(0, -1) }

// Infinity is the value of a literal too large for a double.
func Infinity(sign int) float64 { return math.Inf(sign) }

// NaN is the number that is none.
func NaN() float64 { return math.NaN() }

// Times multiplies, and gives no -0. The conversion forbids fusing with an addition.
func Times(a, b float64) float64 { return unsigned(float64(a * b)) }

// unsigned turns -0 into 0. Adding 0 would too, but would delay whatever waits for the result.
func unsigned(x float64) float64 {
	if math.Float64bits(x) == 1<<63 {
		return 0
	}
	return x
}

// Divide never fails, and gives no -0.
func Divide(a, b float64) float64 { return unsigned(float64(a / b)) }

// Percent is a hundredth of rate, times the amount.
func Percent(rate, amount float64) float64 { return Times(rate/100, amount) }

// Modulo has the sign of the dividend, and gives no -0.
func Modulo(a, b float64) float64 { return modulo(a, b, remainder) }

// A double that survives the round trip is whole, unless it is 2^63 and the processor saturates.
func modulo(a, b float64, slow func(a, b float64) float64) float64 {
	if x, y := int64(a), int64(b); float64(x) == a && float64(y) == b && y > 0 && max(x, y) < math.MaxInt64 {
		return float64(x % y)
	}
	return slow(a, b)
}

// remainder is math.Mod, which takes a turn for each bit of the quotient, with no loop where that is small.
// A remainder is always a double, so one fused operation finds it.
func remainder(a, b float64) float64 {
	quotient := math.Trunc(a / b)
	if !(math.Abs(quotient) < 1<<52) || math.IsInf(b, 0) {
		return unsigned(math.Mod(a, b))
	}
	rest := math.FMA(-quotient, b, a)
	if rest != 0 && (rest < 0) != (a < 0) {
		// The division has rounded up to the next whole number.
		rest = math.FMA(math.Copysign(1, quotient)-quotient, b, a)
	}
	return unsigned(rest)
}

// RawTimes is Times where the sign of a zero does not matter.
func RawTimes(a, b float64) float64 { return float64(a * b) }

// RawDivide is Divide where the sign of a zero does not matter.
func RawDivide(a, b float64) float64 { return float64(a / b) }

// Rounded gives what doubles would, for a sum or a product of machine integers.
func Rounded(sum int64) int64 {
	if uint64(sum+largestExact) > 2*largestExact {
		return int64(float64(sum))
	}
	return sum
}

// Choose compiles to a conditional move, which cannot be mispredicted.
func Choose(condition bool, consequent, alternative float64) float64 {
	taken, chosen := math.Float64bits(consequent), math.Float64bits(alternative)
	if condition {
		chosen = taken
	}
	return math.Float64frombits(chosen)
}

// NumberSame is flang's equality: NaN equals NaN, and 0 is not -0.
func NumberSame(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

// IsWhole tells whether a number has no fraction.
func IsWhole(x float64) bool { return x == math.Trunc(x) }

// InRange tells whether a number is whole and within the bounds.
func InRange(x, low, high float64) bool { return x >= low && x <= high && IsWhole(x) }
