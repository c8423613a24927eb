"""The arithmetic of exact integers, on `int`.

One is a list of digits in base 2^22, lowest first, with no high zero. Four digits are eleven bytes,
which `int` reads and writes in linear time.
"""

import math
import operator
from collections.abc import Callable

from .lists import List, items, list_of

_MASK = 2**22 - 1


def _from_digits(subject: List) -> int:
    digits = map(int, [*items(subject), 0, 0, 0])
    groups = [
        (a | b << 22 | c << 44 | d << 66).to_bytes(11, "little")
        for a, b, c, d in zip(digits, digits, digits, digits, strict=False)
    ]
    return int.from_bytes(b"".join(groups), "little")


def _to_digits(number: int) -> List:
    count = (number.bit_length() + 21) // 22
    packed = number.to_bytes((count + 3) // 4 * 11, "little")
    digits: list[int] = []
    for start in range(0, len(packed), 11):
        group = int.from_bytes(packed[start : start + 11], "little")
        digits += group & _MASK, group >> 22 & _MASK, group >> 44 & _MASK, group >> 66
    return list_of(list(map(float, digits[:count])))


def _on_digits(operate: Callable[[int, int], int]) -> Callable[[List, List], List]:
    return lambda a, b: _to_digits(operate(_from_digits(a), _from_digits(b)))


exact_sum = _on_digits(operator.add)
exact_difference = _on_digits(operator.sub)
exact_product = _on_digits(operator.mul)
exact_quotient = _on_digits(operator.floordiv)
exact_remainder = _on_digits(operator.mod)
exact_common_factor = _on_digits(math.gcd)
