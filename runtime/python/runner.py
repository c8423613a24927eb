"""Answers the requests of the runner protocol."""

import math
import re
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn, TypeAlias

from .failure import as_failure, fail
from .limits import MAX_DEPTH, Meter, Walk, first_meter, unwind
from .lists import List, list_of
from .number import NUMERAL
from .reader import read_json
from .tagged import json_string, to_tagged
from .wire import Wire, new_wire_record, new_wire_variant, text_to_wire

# Checks its arguments, calls a function and encodes the result.
Entry: TypeAlias = Callable[[List, Meter], Wire]


class Program(NamedTuple):
    steps: int
    depth: int
    functions: dict[str, Entry]
    services: dict[str, Entry]
    examples: list[Entry]

    def serve(self) -> None:
        """Writes one reply for each line of standard input that is not blank."""
        for line in sys.stdin.buffer:
            request = line.decode("utf-8-sig", "surrogateescape").strip()
            # Python also takes four control characters for blanks.
            if request or re.search(rb"[\x1c-\x1f]", line):
                sys.stdout.buffer.write(self.reply(request).encode() + b"\n")
                sys.stdout.buffer.flush()

    def reply(self, line: str) -> str:
        try:
            request = _parse_request(line)
            return self._run(request) if "run" in request else self._call(request)
        except Exception as cause:
            failure = as_failure(cause)
            code, message = json_string(failure.code), json_string(failure.message)
            return f'{{"ok":false,"code":{code},"message":{message}}}'

    def _call(self, request: dict[str, Any]) -> str:
        name, example = _setting(request, "fn", str), _setting(request, "example", int)
        arguments = _setting(request, "args", list) or []
        steps, depth = _limit(request, "steps", self.steps), _limit(request, "depth", self.depth)
        if example is not None and 0 <= example < len(self.examples):
            entry = self.examples[example]
        elif name is None:
            fail("CLI", 'the request has no "fn"')
        elif name in self.functions:
            entry = self.functions[name]
        else:
            fail("FLANG_UNKNOWN_NAME", f"there is no function «{name}»")
        parts = list_of([unwind(_parse_tagged(argument)) for argument in arguments])
        return f'{{"ok":true,"value":{to_tagged(entry(parts, first_meter(steps, depth)))}}}'

    def _run(self, request: dict[str, Any]) -> str:
        """The scheduler limits each turn itself, and gives a whole reply."""
        if not all(isinstance(value, str) for value in request.values()):
            fail("CLI", "every value in a request for a run is a string")
        if "run" not in self.services:
            fail("FLANG_PROCESS", "the program has no processes")
        settings = []
        for key, value in sorted(request.items()):
            fields = {"key": text_to_wire(key), "value": text_to_wire(value)}
            settings.append(Wire("a record", None, fields))
        parts = list_of([Wire("a list", None, settings)])
        return str(self.services["run"](parts, first_meter(sys.maxsize, MAX_DEPTH)).value)


def _parse_request(line: str) -> dict[str, Any]:
    request = read_json(line)
    return request if isinstance(request, dict) else _fail_request()


def _fail_request() -> NoReturn:
    parts = '"fn" is a string, "args" an array, "steps" and "depth" digits in strings'
    fail("CLI", f"a request is an object: {parts}")


def _setting(request: dict[str, Any], key: str, wanted: type) -> Any:
    value = request.get(key)
    return value if value is None or type(value) is wanted else _fail_request()


def _limit(request: dict[str, Any], key: str, otherwise: int) -> int:
    digits = _setting(request, key, str)
    if digits is None:
        return otherwise
    return int(digits) if re.fullmatch(r"-?[0-9]{1,19}", digits) else _fail_request()


def _fail_tagged() -> NoReturn:
    fail("CLI", "an argument is not in tagged JSON")


def _string(value: object) -> str:
    return value if isinstance(value, str) else _fail_tagged()


def _array(value: object) -> list[object]:
    return value if isinstance(value, list) else _fail_tagged()


def _number(digits: str) -> float:
    is_special = digits in ("NaN", "Infinity", "-Infinity")
    if is_special or (NUMERAL.fullmatch(digits) and math.isfinite(float(digits))):
        return float(digits)
    _fail_tagged()


def _parse_tagged(value: object) -> Walk:
    if value is None or isinstance(value, bool):
        return Wire("null" if value is None else "a boolean", value)
    if not isinstance(value, dict):
        _fail_tagged()
    match sorted(value):
        case ["n"]:
            return Wire("a number", _number(_string(value["n"])))
        case ["s"]:
            return Wire("a string", _string(value["s"]))
        case ["v", "w"]:
            return Wire("a word", (_string(value["w"]), _string(value["v"])))
        case ["l"]:
            parts = []
            for part in _array(value["l"]):
                parts.append((yield _parse_tagged(part)))
            return Wire("a list", None, parts)
        case ["r"]:
            return (yield _parse_fields(new_wire_record(), value["r"]))
        case ["v"] | ["f", "v"]:
            wire, fields = new_wire_variant(_string(value["v"])), value.get("f")
            return wire if fields is None else (yield _parse_fields(wire, fields))
    _fail_tagged()


def _parse_fields(wire: Wire, fields: object) -> Walk:
    for field in _array(fields):
        pair = _array(field)
        name = _string(pair[0]) if len(pair) == 2 else _fail_tagged()
        if name in wire.parts:
            fail("FLANG_TYPE", f"the field {name} is given twice")
        wire.parts[name] = yield _parse_tagged(pair[1])
    return wire
