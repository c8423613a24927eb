"""Checks and converts the values of the typed API, as descriptions of their types direct."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache
from numbers import Real
from typing import Any, Final, NamedTuple, NoReturn, TypeAlias

from .failure import Failure, as_failure, fail
from .limits import MAX_DEPTH, Meter, Walk, first_meter, unwind
from .lists import items, list_of
from .wire import Wire
from .word import Word


@dataclass(frozen=True)
class Limits:
    """Bounds on one call. None stands for the package's default."""

    steps: int | None = None
    depth: int | None = None


class Absent(Enum):
    """The type of a `may be` field that is not there, which differs from one that is None."""

    ABSENT = "absent"


ABSENT: Final = Absent.ABSENT


class ListType(NamedTuple):
    element: "Type"


class Shape(NamedTuple):
    """`make` builds the program's value from its fields, and `open` undoes that."""

    # The class of a record or a variant, and the name of any other shape.
    public: Any
    fields: list[tuple[str, "Type"]]
    make: Callable[[list[Any]], Any]
    open: Callable[[Any], list[Any]]


class DataType:
    """`kind` is record, sum, optional, function or wildcard, and `tag` finds a value's shape."""

    def __init__(
        self, kind: str, title: str, tag: Callable[[Any], int], shapes: Callable[[], list[Shape]]
    ) -> None:
        self.kind = kind
        self.title = title
        self.tag = tag
        # They wait, since they may mention this type or a later one.
        self.shapes = cache(shapes)


# A string is number, string, boolean, null or any.
Type: TypeAlias = str | Word | ListType | DataType


class Opaque:
    """A function value or a wildcard. Only this package makes one."""

    def __init__(self, kind: DataType, value: object) -> None:
        self._type = kind
        self._value = value

    def __repr__(self) -> str:
        return f"<{self._type.title}>"


def _mismatch(place: str, wanted: str, value: object) -> NoReturn:
    fail("FLANG_TYPE", f"{place}: expected {wanted}, got {type(value).__name__}")


def _need_nesting(depth: int) -> None:
    """Ends the walk over a cyclic value."""
    if depth > MAX_DEPTH:
        fail("FLANG_RECURSION_LIMIT", f"a value nests deeper than {MAX_DEPTH}")


def _scalar_inward(wanted: str | Word, value: object, place: str) -> object:
    match wanted, value:
        case ("boolean", bool()) | ("null", None):
            return value
        case _, bool():
            pass
        case "number", (int() | float()) as number:
            try:
                return float(number)
            except OverflowError:
                fail("FLANG_TYPE", f"{place}: the integer is too large for a number")
        case "string", str() as text:
            if re.search("[\ud800-\udfff]", text):
                fail("FLANG_TYPE", f"{place}: a string has a surrogate")
            # A subclass, such as an enumeration, may spell itself in another way.
            return str.__str__(text)
        case Word() as word, int() as whole if word.holds(whole):
            return int(whole)
    _mismatch(place, f"an int within {wanted.name}" if isinstance(wanted, Word) else wanted, value)


def _inward(wanted: Type, value: Any, place: str, depth: int) -> Walk:
    _need_nesting(depth)
    if wanted == "any":
        return (yield _plain_inward(value, place, depth))
    if isinstance(wanted, str | Word):
        return _scalar_inward(wanted, value, place)
    parts = []
    if isinstance(wanted, ListType):
        element = wanted.element
        if isinstance(value, str) or not isinstance(value, Sequence):
            _mismatch(place, "a sequence", value)
        if isinstance(element, str | Word) and element != "any":
            return list_of([_scalar_inward(element, item, place) for item in value])
        for item in value:
            parts.append((yield _inward(element, item, place, depth)))
        return list_of(parts)
    if isinstance(value, Opaque) and value._type is wanted:
        return value._value
    shape = _shape_of(wanted, value) or _mismatch(place, f"«{wanted.title}»", value)
    for name, field in shape.fields:
        if wanted.kind in ("optional", "wildcard"):
            parts.append((yield _inward(field, value, place, depth)))
        else:
            inner = f"the field {name} of {shape.public.__name__}"
            parts.append((yield _inward(field, getattr(value, name), inner, depth + 1)))
    return shape.make(parts)


def _shape_of(wanted: DataType, value: object) -> Shape | None:
    shapes = wanted.shapes()
    if wanted.kind == "optional":
        name = "absent" if value is ABSENT else "null" if value is None else "present"
        shapes = [shape for shape in shapes if shape.public == name]
    elif wanted.kind != "wildcard":
        shapes = [shape for shape in shapes if isinstance(value, shape.public)]
    return shapes[0] if shapes else None


def _plain_inward(value: object, place: str, depth: int) -> Walk:
    """Takes what `json.loads` may give."""
    _need_nesting(depth)
    match value:
        case None:
            return Wire("null")
        case bool():
            return Wire("a boolean", value)
        case int() | float():
            return Wire("a number", _scalar_inward("number", value, place))
        case str():
            return Wire("a string", _scalar_inward("string", value, place))
        case list() | tuple():
            parts = []
            for item in value:
                parts.append((yield _plain_inward(item, place, depth + 1)))
            return Wire("a list", None, parts)
        case dict():
            fields = {}
            for name, field in value.items():
                key = _scalar_inward("string", name, place)
                fields[key] = yield _plain_inward(field, place, depth + 1)
            return Wire("a record", None, fields)
    _mismatch(place, "a value of JSON", value)


def _outward(given: Type, value: Any, depth: int) -> Walk:
    _need_nesting(depth)
    if given == "any":
        return (yield _plain_outward(value))
    if isinstance(given, str | Word):
        return str(value) if given == "string" else value
    parts = []
    if isinstance(given, ListType):
        if isinstance(given.element, Word) or given.element in ("number", "boolean"):
            return items(value)
        for item in items(value):
            parts.append((yield _outward(given.element, item, depth)))
        return parts
    if given.kind in ("function", "wildcard"):
        return Opaque(given, value)
    shape = given.shapes()[given.tag(value)]
    for (_, field), part in zip(shape.fields, shape.open(value), strict=True):
        parts.append((yield _outward(field, part, depth + 1)))
    if given.kind == "optional":
        return parts[0] if parts else None if shape.public == "null" else ABSENT
    return shape.public(**{name: part for (name, _), part in zip(shape.fields, parts, strict=True)})


def _plain_outward(wire: Wire) -> Walk:
    """A generic function can return no wire but those that it was given."""
    if wire.parts is None:
        return wire.value
    parts = []
    for part in wire.parts if wire.kind == "a list" else wire.parts.values():
        parts.append((yield _plain_outward(part)))
    return parts if wire.kind == "a list" else dict(zip(wire.parts, parts, strict=True))


def _limit(limits: object, name: str, otherwise: int) -> Any:
    if not hasattr(limits, name):
        _mismatch("the limits", "Limits", limits)
    value = getattr(limits, name)
    if value is not None and not isinstance(value, Real):
        _mismatch(f"the limit {name}", "an int", value)
    return otherwise if value is None else value


def enter(
    entry: Callable[[list[Any], Meter], object],
    given: list[tuple[str, Type, object]],
    result: Type,
    defaults: tuple[int, int],
    limits: Limits | None,
) -> Any:
    """Calls a function of the program. `given` has the place, type and value of each argument."""
    steps, depth = defaults
    if limits is not None:
        steps, depth = _limit(limits, "steps", steps), _limit(limits, "depth", depth)
    try:
        parts = [unwind(_inward(wanted, value, place, 0)) for place, wanted, value in given]
        return unwind(_outward(result, entry(parts, first_meter(steps, depth)), 0))
    except Failure:
        raise
    except Exception as cause:
        raise as_failure(cause) from cause
