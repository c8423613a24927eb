package rt

import (
	"math/big"
	"math/bits"
	"sync"
	"unsafe"
)

// An exact integer is a list of digits, lowest first, with no high zero.
const (
	digitBits = 22
	digitMask = 1<<digitBits - 1
)

// ExactSum is a + b.
func ExactSum(a, b List[float64]) List[float64] { return OnDigits((*big.Int).Add, a, b) }

// ExactDifference is a - b, for an a that is at least b.
func ExactDifference(a, b List[float64]) List[float64] { return OnDigits((*big.Int).Sub, a, b) }

// ExactProduct is a × b.
func ExactProduct(a, b List[float64]) List[float64] { return OnDigits((*big.Int).Mul, a, b) }

// ExactQuotient is the whole part of a / b, for a b that is not zero.
func ExactQuotient(a, b List[float64]) List[float64] { return OnDigits((*big.Int).Quo, a, b) }

// ExactRemainder is what ExactQuotient leaves.
func ExactRemainder(a, b List[float64]) List[float64] { return OnDigits((*big.Int).Rem, a, b) }

// ExactCommonFactor is the greatest common divisor.
func ExactCommonFactor(a, b List[float64]) List[float64] { return OnDigits(GCD, a, b) }

// GCD has the form of big's other operations.
func GCD(result, a, b *big.Int) *big.Int { return result.GCD(nil, nil, a, b) }

// spareIntegers keeps the arrays of two operands and a result for the next operation.
var spareIntegers = sync.Pool{New: func() any { return new([3]big.Int) }}

// OnDigits carries out an operation of math/big. A D is a float64, or a value of the VM, which ends in one.
func OnDigits[D any](operate func(result, a, b *big.Int) *big.Int, a, b List[D]) List[D] {
	spare := spareIntegers.Get().(*[3]big.Int)
	result := digitsOf[D](operate(&spare[0], setDigits(&spare[1], Items(a)), setDigits(&spare[2], Items(b))))
	spareIntegers.Put(spare)
	return result
}

func numberIn[D any](digit *D) *float64 {
	return (*float64)(unsafe.Add(unsafe.Pointer(digit), unsafe.Sizeof(*digit)-unsafe.Sizeof(float64(0))))
}

func setDigits[D any](n *big.Int, digits []D) *big.Int {
	words := n.Bits()[:0]
	var word big.Word
	var filled uint
	for i := range digits {
		digit := big.Word(int(*numberIn(&digits[i])))
		word |= digit << filled
		if filled += digitBits; filled >= bits.UintSize {
			filled -= bits.UintSize
			words, word = append(words, word), digit>>(digitBits-filled)
		}
	}
	return n.SetBits(append(words, word))
}

func digitsOf[D any](n *big.Int) List[D] {
	list, digits := Reserve[D]((n.BitLen() + digitBits - 1) / digitBits)
	words := n.Bits()
	for i := range digits {
		at, shift := uint(i)*digitBits/bits.UintSize, uint(i)*digitBits%bits.UintSize
		digit := words[at] >> shift
		if shift > bits.UintSize-digitBits && at+1 < uint(len(words)) {
			digit |= words[at+1] << (bits.UintSize - shift)
		}
		*numberIn(&digits[i]) = float64(int(digit & digitMask))
	}
	return list
}
