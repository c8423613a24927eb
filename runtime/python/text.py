"""Strings. Cutting or joining a `str` copies it, so a long result is put off in a `Long`."""

from typing import TypeAlias

from .failure import fail
from .lists import List, items, list_of
from .number import spell

# The length up to which a copy is cheaper.
_SHORT = 512


class Long:
    """Part of a longer string, or pieces yet to be joined. It compares and indexes like a `str`."""

    __slots__ = ("length", "source", "start")

    def __init__(self, source: "str | tuple[Text, ...]", start: int, length: int) -> None:
        self.source = source
        self.start = start
        self.length = length

    def whole(self) -> str:
        """The string that this is part of."""
        source = self.source
        if isinstance(source, str):
            return source
        joined = []
        pending = list(source)
        while pending:
            piece = pending.pop()
            if isinstance(piece, Long) and isinstance(inner := piece.source, tuple):
                pending += inner
            else:
                joined.append(str(piece))
        self.source = whole = "".join(reversed(joined))
        return whole

    def __str__(self) -> str:
        return self.whole()[self.start : self.start + self.length]

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, offset: int) -> str:
        return self.whole()[self.start + offset]

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, str | Long) and len(other) == self.length
        return is_alike and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


Text: TypeAlias = str | Long


def _cut(subject: Text, start: int, length: int) -> Text:
    if isinstance(subject, Long):
        start += subject.start
        subject = subject.whole()
    return subject[start : start + length] if length <= _SHORT else Long(subject, start, length)


def text_tail(subject: Text) -> Text:
    if isinstance(subject, str) and len(subject) <= _SHORT:
        return subject[1:]
    return _cut(subject, 1, len(subject) - 1)


def text_item(subject: Text, position: float, base: float) -> str:
    return subject[int(position - base)]


def substring(subject: Text, first: float, last: float, base: float) -> Text:
    return _cut(subject, int(first - base), int(last - first + base))


def concat(*pieces: Text) -> Text:
    length = sum(map(len, pieces))
    if length >= 2**31:
        fail("FLANG_MEMORY", "a string is too long")
    return "".join(map(str, pieces)) if length <= _SHORT else Long(pieces, 0, length)


def join(pieces: List, separator: Text) -> str:
    return str(separator).join(map(str, items(pieces)))


def split(subject: Text, separator: Text) -> List:
    return list_of(str(subject).split(str(separator)))


def decompose(subject: Text) -> List:
    return list_of(list(str(subject)))


def contains(subject: Text, part: Text) -> bool:
    return str(part) in str(subject)


def begins_with(subject: Text, prefix: Text) -> bool:
    return len(prefix) <= len(subject) and _cut(subject, 0, len(prefix)) == prefix


def compare(left: Text, right: Text) -> float:
    a, b = str(left), str(right)
    return float((a > b) - (a < b))


def code(subject: Text) -> float:
    return float(ord(subject[0]))


def from_code(point: float) -> str:
    return chr(int(point))


def digest(subject: Text) -> str:
    # Few programs need it, and it is slow to load.
    import hashlib

    return hashlib.sha256(str(subject).encode()).hexdigest()


def to_text(scalar: float | str | None) -> str:
    """Booleans and null are spelled in Russian whatever the program's keywords."""
    if scalar is None:
        return "ничто"
    if isinstance(scalar, bool):
        return "да" if scalar else "нет"
    return scalar if isinstance(scalar, str) else spell(scalar)


def need_substring(subject: Text, first: float, last: float, base: float, site: str) -> None:
    if not (first.is_integer() and last.is_integer() and 0 <= first - base <= last <= len(subject)):
        wanted = f"from {spell(first)} to {spell(last)} in a length of {len(subject)}"
        fail("FLANG_BUILTIN_ARGS", f"there is no substring {wanted}", site)


def need_code(point: float, site: str) -> None:
    if not (point.is_integer() and 0 <= point <= 0x10FFFF) or 0xD800 <= point <= 0xDFFF:
        fail("FLANG_BUILTIN_ARGS", f"no character has the code {spell(point)}", site)
