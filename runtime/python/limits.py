"""The limits on steps and depth, and recursion that takes none of the interpreter's stack."""

from collections.abc import Generator
from typing import Any, TypeAlias

from .failure import fail

# A call that yields each call it makes, and is sent the result.
Walk: TypeAlias = Generator[Any, Any, Any]

MAX_DEPTH = 250_000


class Meter:
    __slots__ = ("depth", "left", "steps")

    def __init__(self, steps: int, depth: int) -> None:
        self.steps = self.left = steps
        self.depth = min(depth, MAX_DEPTH)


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


def deeper(depth: int) -> int:
    if depth <= 1:
        fail("FLANG_RECURSION_LIMIT", "calls nest deeper than the limit")
    return depth - 1


def step(meter: Meter) -> None:
    meter.left -= 1
    if meter.left < 0:
        fail("FLANG_RECURSION_LIMIT", "the evaluation takes more steps than the limit")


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
