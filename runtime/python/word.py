"""Machine words, as integers. Their arithmetic wraps; the guards say whether it would."""

from typing import NoReturn

from .failure import fail
from .number import LARGEST_EXACT, spell


class Word:
    """A type of word. A count or a value to convert may be a number or a word."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.bits = int(name[1:])
        self.mask = (1 << self.bits) - 1
        self.least = -(1 << self.bits - 1) if name[0] == "i" else 0
        self.greatest = self.least + self.mask

    def wrap(self, x: int) -> int:
        return ((x - self.least) & self.mask) + self.least

    def holds(self, value: float) -> bool:
        return self.least <= value <= self.greatest and value % 1 == 0

    def convert(self, value: float) -> int:
        return int(value)

    def plus(self, a: int, b: int) -> int:
        return self.wrap(a + b)

    def minus(self, a: int, b: int) -> int:
        return self.wrap(a - b)

    def times(self, a: int, b: int) -> int:
        return self.wrap(a * b)

    def divide(self, a: int, b: int) -> int:
        return self.wrap((a - self.modulo(a, b)) // b)

    def modulo(self, a: int, b: int) -> int:
        return a % abs(b) if a >= 0 else -(-a % abs(b))

    def high_product(self, a: int, b: int) -> int:
        return a * b >> self.bits

    def bit_and(self, a: int, b: int) -> int:
        return a & b

    def bit_or(self, a: int, b: int) -> int:
        return a | b

    def bit_xor(self, a: int, b: int) -> int:
        return a ^ b

    def bit_not(self, a: int) -> int:
        return self.wrap(~a)

    def shift_left(self, a: int, count: float) -> int:
        return self.wrap(a << int(count))

    def shift_right(self, a: int, count: float) -> int:
        return a >> int(count)

    def rotate_left(self, a: int, count: float) -> int:
        left = int(count) % self.bits
        return self.wrap(a << left | (a & self.mask) >> self.bits - left)

    def rotate_right(self, a: int, count: float) -> int:
        return self.rotate_left(a, -count)

    def need_plus(self, a: int, b: int, site: str) -> None:
        if not self.holds(a + b):
            self._overflow(a, "plus", b, site)

    def need_minus(self, a: int, b: int, site: str) -> None:
        if not self.holds(a - b):
            self._overflow(a, "minus", b, site)

    def need_times(self, a: int, b: int, site: str) -> None:
        if not self.holds(a * b):
            self._overflow(a, "times", b, site)

    def need_divide(self, a: int, b: int, site: str) -> None:
        if b == 0 or (b == -1 and a == self.least):
            self._overflow(a, "divided by", b, site)

    def need_modulo(self, a: int, b: int, site: str) -> None:
        if b == 0:
            self._overflow(a, "modulo", b, site)

    def need_conversion(self, value: float, site: str) -> None:
        if not self.holds(value):
            _fail_conversion(value, site)

    def _overflow(self, a: int, operator: str, b: int, site: str) -> NoReturn:
        fail("FLANG_OVERFLOW", f"{a} {operator} {b} is no {self.name}", site)


u8, u16, u32, u64 = Word("u8"), Word("u16"), Word("u32"), Word("u64")
i8, i16, i32, i64 = Word("i8"), Word("i16"), Word("i32"), Word("i64")


def need_conversion(value: int, site: str) -> None:
    """Guards the conversion of a word to a number."""
    if abs(value) > LARGEST_EXACT:
        _fail_conversion(value, site)


def _fail_conversion(value: float, site: str) -> NoReturn:
    fail("FLANG_OVERFLOW", f"{spell(value)} is out of range for the conversion", site)


def need_count(count: float, greatest: float, site: str) -> None:
    if not (0 <= count <= greatest and count % 1 == 0):
        fail("FLANG_BUILTIN_ARGS", f"a word cannot be moved by {spell(count)} bits", site)
