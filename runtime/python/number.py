"""What numbers need beyond the language's own operators, and the guards of measures."""

import math
import re
from typing import NoReturn

from .failure import fail

INFINITY = math.inf
NAN = math.nan
LARGEST_EXACT = 2**53 - 1
NUMERAL = re.compile(r"[+-]?([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][+-]?[0-9]+)?")

_BLANKS = (
    "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
_ESCAPES = dict(zip('\a\b\f\n\r\t\v"\\', 'abfnrtv"\\', strict=True))


def divide(a: float, b: float) -> float:
    return a / b + 0.0 if b else a * math.copysign(INFINITY, b)


def modulo(a: float, b: float) -> float:
    try:
        return math.fmod(a, b) + 0.0
    except ValueError:
        return NAN


def percent(rate: float, amount: float) -> float:
    return rate / 100 * amount + 0.0


def number_same(a: float, b: float) -> bool:
    """NaN equals NaN, and 0 is not -0."""
    if a == b:
        return a != 0 or math.copysign(1, a) == math.copysign(1, b)
    return math.isnan(a) and math.isnan(b)


def in_range(x: float, low: float, high: float) -> bool:
    return low <= x <= high and (x.is_integer() or math.isinf(x))


def spell(x: float) -> str:
    """Spells a number as ECMAScript does, and a word in full."""
    if isinstance(x, int) or (x.is_integer() and abs(x) <= LARGEST_EXACT):
        return str(int(x))
    if math.isnan(x):
        return "NaN"
    if x < 0:
        return "-" + spell(-x)
    if x == INFINITY:
        return "Infinity"
    mantissa, _, power = repr(x).partition("e")
    if not power:
        return mantissa.removesuffix(".0")
    digits, exponent = mantissa.replace(".", ""), int(power)
    if 0 < exponent < 21:
        return digits.ljust(exponent + 1, "0")
    if -7 < exponent < 0:
        return "0." + "0" * (-exponent - 1) + digits
    return f"{mantissa}e{exponent:+}"


def to_number(numeral: object) -> float:
    return float(str(numeral).strip(_BLANKS))


def numeral_fault(numeral: object) -> str:
    """Why a text is no number, or nothing."""
    given = str(numeral)
    if not NUMERAL.fullmatch(given.strip(_BLANKS)):
        fault = "is not a decimal numeral"
    elif math.isinf(to_number(given)):
        fault = "is too large for a number"
    else:
        return ""
    return f'"{"".join(map(_show, given))}" {fault}'


# Controls, blanks, format characters, those for private use, and non-characters.
# Every target has this list, so that the text depends on no version of Unicode.
_UNPRINTABLE = (
    (0x0, 0x1F), (0x7F, 0xA0), (0xAD, 0xAD), (0x600, 0x605), (0x61C, 0x61C), (0x6DD, 0x6DD),
    (0x70F, 0x70F), (0x890, 0x891), (0x8E2, 0x8E2), (0x1680, 0x1680), (0x180E, 0x180E),
    (0x2000, 0x200F), (0x2028, 0x202F), (0x205F, 0x206F), (0x3000, 0x3000), (0xD7FC, 0xF8FF),
    (0xFDD0, 0xFDEF), (0xFEFF, 0xFEFF), (0xFFEF, 0xFFFB), (0x110BD, 0x110BD), (0x110CD, 0x110CD),
    (0x13430, 0x1343F), (0x1BCA0, 0x1BCA3), (0x1D173, 0x1D17A), (0x323B0, 0xE00FF),
    (0xE01F0, 0x10FFFF),
)  # fmt: skip


def _show(character: str) -> str:
    if character in _ESCAPES:
        return "\\" + _ESCAPES[character]
    point = ord(character)
    if point & 0xFFFE != 0xFFFE and not any(low <= point <= high for low, high in _UNPRINTABLE):
        return character
    if point < 0x80:
        return f"\\x{point:02x}"
    return f"\\u{point:04x}" if point < 0x10000 else f"\\U{point:08x}"


def need_numeral(numeral: object, site: str) -> None:
    if fault := numeral_fault(numeral):
        fail("FLANG_BUILTIN_ARGS", fault, site)


def need_fall(current: float, following: float, call: str, site: str) -> None:
    if not following < current:
        _fail_measure(current, following, call, site)


def need_countdown(current: float, following: float, call: str, site: str) -> None:
    if not (0 <= following < current and following.is_integer()):
        _fail_measure(current, following, call, site)


def _fail_measure(current: float, following: float, call: str, site: str) -> NoReturn:
    if not following < current:
        fault = "does not fall"
    else:
        fault = "becomes negative" if following < 0 else "is not whole"
    fail("FLANG_MEASURE", f"{call} {fault}: from {spell(current)} to {spell(following)}", site)


def need_item(length: int, position: float, base: float, site: str) -> None:
    """Guards a position in a list or a text."""
    if not (base <= position < length + base and position.is_integer()):
        message = f"there is no position {spell(position)} in a length of {length}"
        fail("FLANG_BUILTIN_ARGS", message, site)
