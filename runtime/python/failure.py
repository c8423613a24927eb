"""Failures, and the guard of a contract.

An operation that can fail comes in two parts: the operation, which assumes its condition, and a
`need` function, which tests it and takes the label of its site.
"""

from typing import NoReturn


class Failure(Exception):
    """Ends an evaluation. Its code is stable, such as FLANG_TYPE; its message is for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


def fail(code: str, message: str, site: str = "") -> NoReturn:
    # A file's name cannot start with a slash, so that marks the audit of a proved site.
    if site.startswith("/"):
        code, site = "FLANG_UNSOUND", site[1:]
    raise Failure(code, f"{message} (at {site})" if site else message)


def as_failure(cause: Exception) -> Failure:
    """Names the interpreter's own limits. Any other error is the compiler's fault."""
    if isinstance(cause, Failure):
        return cause
    if isinstance(cause, RecursionError):
        return Failure("FLANG_RECURSION_LIMIT", "calls nest deeper than the stack allows")
    if isinstance(cause, MemoryError):
        return Failure("FLANG_MEMORY", "the program ran out of memory")
    return Failure("FLANG_INTERNAL", repr(cause))


def caught(cause: Exception) -> str:
    """The code that a handler failed with. No supervisor may hide a fault of ours."""
    code = as_failure(cause).code
    if code in ("FLANG_UNSOUND", "FLANG_INTERNAL"):
        raise cause
    return code


def need(holds: bool, code: str, message: str, site: str) -> None:
    if not holds:
        fail(code, message, site)
