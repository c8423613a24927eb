"""The limits on steps and depth, and recursion that takes none of the interpreter's stack."""

from collections.abc import Generator
from contextvars import ContextVar
from typing import Any, TypeAlias

from .failure import fail

# A call that yields each call it makes, and is sent the result.
Walk: TypeAlias = Generator[Any, Any, Any]

MAX_DEPTH = 1_000_000

# The limit of this thread's evaluation, for its message: a call knows only the depth that is left.
_depth_limit = ContextVar("depth_limit", default=MAX_DEPTH)


class Meter:
    __slots__ = ("depth", "left", "steps")

    def __init__(self, steps: int, depth: int) -> None:
        self.steps = self.left = steps
        self.depth = max(0, min(depth, MAX_DEPTH))


def first_meter(steps: int, depth: int) -> Meter:
    """The meter of a call from outside."""
    meter = Meter(steps, depth)
    _depth_limit.set(meter.depth)
    return meter


def fresh_meter(meter: Meter) -> Meter:
    return Meter(meter.steps, meter.depth)


def turn_meter(steps: float) -> Meter:
    """Allows one turn of a process exactly so many steps."""
    meter = Meter(1_000_000, 10_000)
    meter.left = int(min(steps, 2**53))
    return meter


def is_spent(meter: Meter) -> bool:
    return meter.left < 0


def full_depth(meter: Meter) -> int:
    return meter.depth


def deeper(depth: int, function: str) -> int:
    """The depth left to a call that the function makes. A walk over a value has no name."""
    if depth > 1:
        return depth - 1
    if not function:
        fail("FLANG_RECURSION_LIMIT", f"a value nests deeper than {MAX_DEPTH}")
    fault = f"calls nest deeper than the limit of {_depth_limit.get()}, in «{function}»"
    fail("FLANG_RECURSION_LIMIT", f"{fault}; --max-depth sets it, up to {MAX_DEPTH}")


def step(meter: Meter, function: str) -> None:
    meter.left -= 1
    if meter.left < 0:
        fault = f"the evaluation takes more steps than the limit of {meter.steps}, in «{function}»"
        fail("FLANG_RECURSION_LIMIT", f"{fault}; --max-steps sets it")


def unwind(walk: Walk) -> Any:
    """Runs a recursion with its callers on the heap."""
    callers: list[Walk] = []
    result = None
    while True:
        try:
            callee = walk.send(result)
        except StopIteration as end:
            if not callers:
                return end.value
            walk, result = callers.pop(), end.value
        else:
            callers.append(walk)
            walk, result = callee, None
