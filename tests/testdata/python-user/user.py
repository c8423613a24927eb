"""Uses the package emitted from scripts.flang."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import json_lib as library


def fails(code: str, call: Callable[[], object]) -> None:
    try:
        call()
    except library.Failure as failure:
        assert failure.code == code, failure
    else:
        raise AssertionError(f"no {code}")


text = '</script>\u2028\u202e`${😀}"'
given = library.Object(2**63, ("a",), constructor="я")
assert library.then(given, 1) == library.Object(2**63 + 1, ["a", text], constructor="я")
assert library.then(replace(given, constructor=None), 0).constructor is None
assert library.then(library.Object(0, []), 0).constructor is library.ABSENT
fails("FLANG_OVERFLOW", lambda: library.then(replace(given, tag=2**64 - 1), 1))
fails("FLANG_TYPE", lambda: library.then(given, 256))
fails("FLANG_TYPE", lambda: library.then(given, True))
fails("FLANG_TYPE", lambda: library.then(replace(given, self="abc"), 0))
fails("FLANG_TYPE", lambda: library.then(replace(given, self=["\ud800"]), 0))

assert library.global_this(library.Error(3, 1)) == 2

long = library.chain(100_000, library.None_2())
assert isinstance(long, library.X) and long.kind == 1
assert library.length_of_chain(long) == 100_000
fails("FLANG_RECURSION_LIMIT", lambda: library.length_of_chain(long, limits=library.Limits(depth=9)))
for bad in ({"depth": 5}, library.Limits("5")):  # type: ignore[arg-type]
    fails("FLANG_TYPE", partial(library.length_of_chain, long, limits=bad))  # type: ignore[arg-type]
fails("FLANG_TYPE", lambda: library.chain(0.5, library.None_2()))
fails("FLANG_TYPE", lambda: library.chain(0, given))  # type: ignore[arg-type]

cyclic: list[object] = []
cyclic.append(cyclic)
fails("FLANG_RECURSION_LIMIT", lambda: library.swap(cyclic, None))
assert library.swap({"a": [1, None]}, "😀") == ["😀", {"a": [1, None]}]

assert library.apply(library.doubler(), 2) == 4
assert library.apply(library.double_value, 3) == 6
fails("FLANG_TYPE", lambda: library.apply(abs, 3))  # type: ignore[arg-type]
