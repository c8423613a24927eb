package rt

import (
	"math"
	"strconv"
	"strings"
)

// NumberToText spells a number as ECMAScript does.
func NumberToText(x float64) Text { return ASCII(format(x)) }

func format(x float64) string {
	if whole := int64(x); float64(whole) == x && math.Abs(x) <= largestExact {
		return strconv.FormatInt(whole, 10)
	}
	return string(appendNumber(make([]byte, 0, longestNumeral), x))
}

// longestNumeral is the size of "-0.0000012345678901234567".
const longestNumeral = 25

func appendNumber(out []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case size <= largestExact && float64(int64(x)) == x:
		return strconv.AppendInt(out, int64(x), 10)
	case size >= 1e-6 && size < 1e21:
		return strconv.AppendFloat(out, x, 'f', -1, 64)
	case math.IsNaN(x):
		return append(out, "NaN"...)
	case math.IsInf(x, 1):
		return append(out, "Infinity"...)
	case math.IsInf(x, -1):
		return append(out, "-Infinity"...)
	}
	// Go pads a one-digit exponent with a zero.
	return append(out, strings.Replace(strconv.FormatFloat(x, 'e', -1, 64), "e-0", "e-", 1)...)
}

const blanks = "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a" +
	"\u2028\u2029\u202f\u205f\u3000\ufeff"

// plainNumber reads a numeral of up to 15 characters with no blank and no exponent. Its digits and its power of
// ten are both exact as doubles, so their quotient is rounded correctly.
func plainNumber(s string) (x float64, isPlain bool) {
	unsigned := strings.TrimPrefix(s, "-")
	if len(unsigned) == 0 || len(unsigned) > 15 {
		return 0, false
	}
	digits, places := int64(0), 0
	for i := range len(unsigned) {
		switch c := unsigned[i]; {
		case c-'0' <= 9:
			digits = 10*digits + int64(c-'0')
		case c == '.' && places == 0 && i+1 < len(unsigned):
			places = len(unsigned) - i - 1
		default:
			return 0, false
		}
	}
	if x = float64(digits); places > 0 {
		x /= math.Pow10(places)
	}
	if len(unsigned) < len(s) {
		x = -x
	}
	return x, true
}

// isNumeral matches [+-]?(digits(.digits)?|.digits)([eE][+-]?digits)?.
func isNumeral(s string) bool {
	s, hasDigits := cutDigits(cutSign(s))
	if fraction, hasPoint := strings.CutPrefix(s, "."); hasPoint {
		s, hasDigits = cutDigits(fraction)
	}
	if hasDigits && s != "" && (s[0] == 'e' || s[0] == 'E') {
		s, hasDigits = cutDigits(cutSign(s[1:]))
	}
	return hasDigits && s == ""
}

func cutSign(s string) string {
	if s != "" && (s[0] == '+' || s[0] == '-') {
		return s[1:]
	}
	return s
}

func cutDigits(s string) (rest string, found bool) {
	size := 0
	for size < len(s) && s[size]-'0' <= 9 {
		size++
	}
	return s[size:], size > 0
}

// NumeralFault says why a text is no number, or is empty if it is one.
func NumeralFault(t Text) Text {
	s := t.String()
	switch _, isPlain := plainNumber(s); {
	case isPlain:
	case !isNumeral(strings.Trim(s, blanks)):
		return NewText(quoted(s) + " is not a decimal numeral")
	case math.IsInf(ToNumber(t), 0):
		return NewText(quoted(s) + " is too large for a number")
	}
	return Text{}
}

// ToNumber reads a decimal numeral. One that is too large gives an infinity.
func ToNumber(t Text) float64 {
	x, isPlain := plainNumber(t.String())
	if !isPlain {
		x, _ = strconv.ParseFloat(strings.Trim(t.String(), blanks), 64)
	}
	return x
}

// NeedNumeral guards to number.
func NeedNumeral(t Text, site string) {
	if fault := NumeralFault(t); !fault.IsEmpty() {
		Fail("FLANG_BUILTIN_ARGS", site, "%s", fault.String())
	}
}
