"""Untyped values on their way in or out. Reading one of another kind fails, and names the place."""

import re
from typing import Any

from .failure import fail
from .lists import List, items, list_of
from .number import number_same
from .text import Text, to_text
from .word import Word


class Wire:
    """`kind` is spelled as messages say it.

    `value` is a scalar, a variant's name, or a word's type and digits. `parts` is a list of items,
    a dictionary of fields, or None.
    """

    __slots__ = ("kind", "parts", "value")

    def __init__(self, kind: str, value: Any = None, parts: Any = None) -> None:
        self.kind = kind
        self.value = value
        self.parts = parts

    def expect(self, wanted: str, place: str) -> "Wire":
        if self.kind != wanted:
            fail("FLANG_TYPE", f"{place}: expected {wanted}, got {self.kind}")
        return self


def null_from_wire(wire: Wire, place: str) -> None:
    wire.expect("null", place)


def boolean_from_wire(wire: Wire, place: str) -> bool:
    return bool(wire.expect("a boolean", place).value)


def number_from_wire(wire: Wire, place: str) -> float:
    return float(wire.expect("a number", place).value)


def text_from_wire(wire: Wire, place: str) -> str:
    return str(wire.expect("a string", place).value)


def list_from_wire(wire: Wire, place: str) -> List:
    return list_of(list(wire.expect("a list", place).parts))


def word_from_wire(word: Word, wire: Wire, place: str) -> int:
    name, digits = wire.expect("a word", place).value
    numeral = re.fullmatch(r"([+-]?)0*([0-9]{1,20})", digits)
    if name == word.name and numeral and word.holds(value := int(numeral[1] + numeral[2])):
        return value
    fail("FLANG_TYPE", f"{place}: expected {word.name}, got {name} {digits}")


def null_to_wire(value: None) -> Wire:
    return Wire("null", value)


def boolean_to_wire(value: bool) -> Wire:
    return Wire("a boolean", value)


def number_to_wire(value: float) -> Wire:
    return Wire("a number", value)


def text_to_wire(value: Text) -> Wire:
    return Wire("a string", str(value))


def list_to_wire(value: List) -> Wire:
    return Wire("a list", None, items(value))


def word_to_wire(word: Word, value: int) -> Wire:
    return Wire("a word", (word.name, str(value)))


def new_wire_record() -> Wire:
    return Wire("a record", None, {})


def new_wire_variant(name: str) -> Wire:
    return Wire("a variant", name, {})


def wire_with(wire: Wire, name: str, value: Wire) -> Wire:
    """Adds a field to a wire that nothing else holds."""
    wire.parts[name] = value
    return wire


def wire_is_null(wire: Wire) -> bool:
    return wire.kind == "null"


def wire_is_scalar(wire: Wire) -> bool:
    return wire.parts is None


def wire_variant(wire: Wire, place: str) -> str:
    return str(wire.expect("a variant", place).value)


def wire_has(wire: Wire, name: str) -> bool:
    return name in wire.parts


def wire_field(wire: Wire, name: str, place: str) -> Wire:
    field: Wire | None = wire.parts.get(name)
    return field or fail("FLANG_TYPE", f"{place} is missing")


def wire_to_text(wire: Wire) -> str:
    return to_text(wire.value[1] if wire.kind == "a word" else wire.value)


def need_record(wire: Wire, place: str, *allowed: str) -> None:
    need_fields(wire.expect("a record", place), place, *allowed)


def need_fields(wire: Wire, place: str, *allowed: str) -> None:
    for name in wire.parts:
        if name not in allowed:
            fail("FLANG_TYPE", f"{place}: its type has no field {name}")


def wire_same(left: Wire, right: Wire) -> bool:
    """The order of fields does not count."""
    pending = [(left, right)]
    while pending:
        a, b = pending.pop()
        if a.kind != b.kind:
            return False
        if not (number_same(a.value, b.value) if a.kind == "a number" else a.value == b.value):
            return False
        if isinstance(a.parts, list):
            if len(a.parts) != len(b.parts):
                return False
            pending += zip(a.parts, b.parts, strict=True)
        elif isinstance(a.parts, dict):
            if a.parts.keys() != b.parts.keys():
                return False
            pending += ((part, b.parts[name]) for name, part in a.parts.items())
    return True
