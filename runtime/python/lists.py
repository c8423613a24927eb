"""Immutable lists. A list is a view of a shared array, or a cell in front of another list.

Either is `[length, first, rest, slots, start]`, which is much quicker to make than an object. A
view has no `rest`, and a cell no `slots`. Used slots never change, so a view that ends where its
array does grows in place, as does one with a free slot before it. Any other prepend makes a cell.

Threads share the constants of a program, so a list is read and rewritten in one step.
"""

from itertools import pairwise
from math import copysign
from threading import Lock
from typing import Any, TypeAlias

List: TypeAlias = list[Any]

EMPTY: List = [0, None, None, [], 0]

_FREE = object()
_FREE_LINKS = 4
_claiming = Lock()

# The links that look-ups have followed. They pay for flattening, which so never costs more.
_followed = 0


def list_of(slots: list[Any]) -> List:
    """Takes the array over."""
    return [len(slots), slots[0], None, slots, 0] if slots else EMPTY


def items(subject: List) -> list[Any]:
    """The items in a new array."""
    found = []
    length, first, rest, slots, start = subject
    while rest is not None:
        found.append(first)
        length, first, rest, slots, start = rest
    found += slots[start : start + length]
    return found


def list_tail(subject: List) -> List:
    rest: List | None
    length, _, rest, slots, start = subject
    if rest is not None:
        return rest
    return [length - 1, slots[start + 1], None, slots, start + 1] if length > 1 else EMPTY


def prepend(subject: List, item: object) -> List:
    length, _, _, slots, start = subject
    if start and slots[start - 1] is _FREE:
        with _claiming:
            if slots[start - 1] is _FREE:
                slots[start - 1] = item
                return [length + 1, item, None, slots, start - 1]
    return [length + 1, item, subject, None, 0]


def add(subject: List, item: object) -> List:
    if subject[2] is not None:
        _flatten(subject)
    length, first, _, slots, start = subject
    # A queue moves on from an array that it has mostly left behind.
    if length and start + length == len(slots) and start <= 2 * length + 32:
        slots.append(item)
        # Another thread may have come first.
        if slots[start + length] is item:
            return [length + 1, first, None, slots, start]
    return list_of([*slots[start : start + length], item])


def _flatten(subject: List) -> None:
    """Turns a chain of cells into views of one array, with room in front."""
    start = subject[0]
    slots = [_FREE] * start + items(subject)
    while (rest := subject[2]) is not None:
        subject[2:] = None, slots, start
        subject, start = rest, start + 1


def list_item(subject: List, position: float, base: float) -> Any:
    global _followed
    offset = int(position - base)
    _, first, rest, slots, start = subject
    if rest is None:
        return slots[start + offset]
    links = 0
    while rest is not None and links < offset:
        _, first, rest, slots, start = rest
        links += 1
    if links > _FREE_LINKS:
        _followed += links
        if _followed >= subject[0]:
            _followed -= subject[0]
            _flatten(subject)
    return first if links == offset else slots[start + offset - links]


def replace(subject: List, position: float, base: float, item: object) -> List:
    """A copy with the item at a position changed, if there is one."""
    copy = items(subject)
    if base <= position < base + len(copy) and position % 1 == 0 and copysign(1, position) > 0:
        copy[int(position - base)] = item
    return list_of(copy)


def is_sorted(subject: List) -> bool:
    return all(a <= b for a, b in pairwise(items(subject)))
