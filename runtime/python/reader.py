"""Reads the JSON of a request. `json.loads` recurses, and so stops at a shallow depth."""

import json
import re
from collections.abc import Iterator
from typing import NoReturn

from .failure import fail
from .limits import Walk, unwind

# A string, a bare word or number, or any other character that is not blank.
_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[-+.0-9a-zA-Z]+|[^ \t\r\n]')


def read_json(line: str) -> object:
    tokens = (found.group() for found in _TOKEN.finditer(line))
    value = unwind(_value(next(tokens, ""), tokens))
    return value if next(tokens, None) is None else _refuse()


def _refuse(_: str = "") -> NoReturn:
    fail("CLI", "the request is not JSON")


_scalars = json.JSONDecoder(parse_constant=_refuse)


def _scalar(token: str) -> object:
    try:
        value = _scalars.decode(token)
    except ValueError:
        _refuse()
    if isinstance(value, str) and re.search("[\ud800-\udfff]", value):
        fail("CLI", "the request is not Unicode text")
    return value


def _parts(closer: str, tokens: Iterator[str]) -> Iterator[str]:
    """Gives the first token of each part of an array or an object."""
    token = next(tokens, "")
    if token == closer:
        return
    yield token
    while (token := next(tokens, "")) != closer:
        yield next(tokens, "") if token == "," else _refuse()


def _value(token: str, tokens: Iterator[str]) -> Walk:
    if token == "[":
        items = []
        for first in _parts("]", tokens):
            items.append((yield _value(first, tokens)))
        return items
    if token == "{":
        members = {}
        for first in _parts("}", tokens):
            is_named = first.startswith('"') and next(tokens, "") == ":"
            name = _scalar(first) if is_named else _refuse()
            members[name] = yield _value(next(tokens, ""), tokens)
        return members
    return _scalar(token)
