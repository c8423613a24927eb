package vm

import (
	"math/big"

	"flang/runtime/go/rt"
)

// wordType gives the code that works on one type of machine word.
type wordType interface {
	literal(digits string) compiled
	// routine takes the type of the other party: a shift's count, or what a conversion is from or to.
	routine(name, other string) builder
}

type word[W rt.Word] struct{}

var words = map[string]wordType{
	"u8": word[uint8]{}, "u16": word[uint16]{}, "u32": word[uint32]{}, "u64": word[uint64]{},
	"i8": word[int8]{}, "i16": word[int16]{}, "i32": word[int32]{}, "i64": word[int64]{},
}

// onWords gives nil unless the primitive is one on words.
func onWords(name, result, first, second string) builder {
	switch {
	case name == "Convert" || name == "NeedConversion":
		if name == "NeedConversion" {
			result = second
		}
		if first == "number" {
			return mixed[float64](name, result)
		}
		return words[first].routine(name, result)
	case name == "NeedCount" && first == "number":
		return guard3(rt.NeedCount[float64])
	case name == "FromWire" && words[result] != nil:
		return words[result].routine(name, "")
	case words[first] != nil:
		return words[first].routine(name, second)
	}
	return nil
}

func (word[W]) literal(digits string) compiled {
	n, _ := new(big.Int).SetString(digits, 10)
	if n.IsUint64() {
		return fixed[W]{constant(W(n.Uint64()))}
	}
	return fixed[W]{constant(W(n.Int64()))}
}

func (word[W]) routine(name, other string) builder {
	switch name {
	case "Convert", "NeedConversion":
		return mixed[W](name, other)
	case "ShiftLeft", "ShiftRight", "RotateLeft", "RotateRight":
		return shift[W](name, other)
	}
	return map[string]builder{
		"Plus": of2(rt.WordPlus[W]), "NeedPlus": guard3(rt.NeedPlus[W]),
		"Minus": of2(rt.WordMinus[W]), "NeedMinus": guard3(rt.NeedMinus[W]),
		"Times": of2(rt.WordTimes[W]), "NeedTimes": guard3(rt.NeedTimes[W]),
		"Divide": of2(rt.WordDivide[W]), "NeedDivide": guard3(rt.NeedDivide[W]),
		"Modulo": of2(rt.WordModulo[W]), "NeedModulo": guard3(rt.NeedModulo[W]),
		"Less":    of2(func(a, b W) bool { return a < b }),
		"AtMost":  of2(func(a, b W) bool { return a <= b }),
		"Greater": of2(func(a, b W) bool { return a > b }),
		"AtLeast": of2(func(a, b W) bool { return a >= b }),
		"BitAnd":  of2(rt.BitAnd[W]), "BitOr": of2(rt.BitOr[W]), "BitXor": of2(rt.BitXor[W]), "BitNot": of1(rt.BitNot[W]),
		"HighProduct": of2(rt.HighProduct[W]),
		"NeedCount":   guard3(rt.NeedCount[W]),
		"ToText":      of1(rt.WordToText[W]),
		"ToWire":      of1(rt.WordToWire[W]),
		"FromWire":    of2(rt.WordFromWire[W]),
	}[name]
}

// shift reads any word that counts as a u8: its guard has passed, and a rotation is modulo the width.
func shift[W rt.Word](name, count string) builder {
	if count == "number" {
		return shiftBy[W, float64](name)
	}
	narrow := words[count].routine("Convert", "u8")
	return func(operands []compiled) compiled {
		return shiftBy[W, uint8](name)([]compiled{operands[0], narrow(operands[1:])})
	}
}

func shiftBy[W rt.Word, C rt.Numeric](name string) builder {
	return of2(map[string]func(W, C) W{
		"ShiftLeft": rt.ShiftLeft[W, C], "ShiftRight": rt.ShiftRight[W, C],
		"RotateLeft": rt.RotateLeft[W, C], "RotateRight": rt.RotateRight[W, C],
	}[name])
}

// mixed is a conversion from a From, or its guard.
func mixed[From rt.Numeric](name, to string) builder {
	return map[string]func(string) builder{
		"u8": conversion[From, uint8], "u16": conversion[From, uint16],
		"u32": conversion[From, uint32], "u64": conversion[From, uint64],
		"i8": conversion[From, int8], "i16": conversion[From, int16],
		"i32": conversion[From, int32], "i64": conversion[From, int64],
		"number": conversion[From, float64],
	}[to](name)
}

func conversion[From, To rt.Numeric](name string) builder {
	if name == "Convert" {
		return of1(rt.Convert[To, From])
	}
	return guard3(rt.NeedConversion[From, To])
}
