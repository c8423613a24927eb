"""Writes the tagged JSON of the runner protocol."""

import json

from .number import number_same, spell
from .wire import Wire

_encode = json.JSONEncoder(ensure_ascii=False).encode
_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "<>&\u2028\u2029"}


def json_string(value: str) -> str:
    """Journals hold these strings, so every target escapes the same characters."""
    return _encode(value).translate(_ESCAPES)


def to_tagged(wire: Wire) -> str:
    written = []
    # What is still to be written, from the end.
    pending: list[Wire | str] = [wire]
    while pending:
        part = pending.pop()
        if isinstance(part, str):
            written.append(part)
        elif part.parts is None:
            written.append(_scalar(part))
        else:
            pending += reversed(_pieces(part))
    return "".join(written)


def _scalar(wire: Wire) -> str:
    value = wire.value
    if wire.kind == "a number":
        return f'{{"n":"{"-0" if number_same(value, -0.0) else spell(value)}"}}'
    if wire.kind == "a string":
        return f'{{"s":{json_string(value)}}}'
    if wire.kind == "a word":
        return f'{{"w":{json_string(value[0])},"v":{json_string(value[1])}}}'
    return _encode(value)


def _pieces(wire: Wire) -> list[Wire | str]:
    inner: list[Wire | str] = []
    if wire.kind == "a list":
        opening = '{"l":['
        for item in wire.parts:
            inner += ",", item
    else:
        opening = '{"r":[' if wire.kind == "a record" else f'{{"v":{json_string(wire.value)},"f":['
        for name, field in wire.parts.items():
            inner += ",", f"[{json_string(name)},", field, "]"
    return [opening, *inner[1:], "]}"]
