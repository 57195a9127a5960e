"""The line to the supervisor, and the only way out of the process."""

from __future__ import annotations

import dataclasses
import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import date
from typing import Any, NoReturn


def _plain(value: object) -> object:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"A {type(value).__name__} cannot be written as JSON.")


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False, default=_plain)


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()


def leave(code: int) -> NoReturn:
    """Ends the process without running any more of the program: no `except`, `finally`, `__exit__` or `atexit`."""
    _flush()
    os._exit(code)


def abort(code: int, message: str) -> NoReturn:
    try:
        _flush()
        print(message, file=sys.__stderr__, flush=True)
    finally:
        leave(code)


@contextmanager
def uncatchable() -> Iterator[None]:
    """Keeps the SDK's errors from an `except` in the program, which would then go on without the step."""
    try:
        yield
    except BaseException as error:
        import traceback

        abort(1, "".join([*traceback.format_stack()[:-2], *traceback.format_exception_only(type(error), error)]))


class Channel:
    """With a token it stays open for answers; without one it carries a single output."""

    def __init__(self) -> None:
        self._token = os.environ.get("TRUEUP_STREAM")
        # The protocol keeps the two pipes to itself. What the program and its children print goes to stderr, and
        # what they read is empty.
        self._answers = os.fdopen(os.dup(0), "rb")
        self._outputs = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)

    def send(self, output: Mapping[str, object]) -> None:
        line = f"\n{self._token}{compact(output)}\n" if self._token else f"{compact(output)}\n"
        _flush()
        self._outputs.write(line.encode())
        self._outputs.flush()

    def receive(self) -> dict[str, Any] | None:
        """The supervisor's next response, or None when the run must wait."""
        line = self._answers.readline() if self._token else b""
        return json.loads(line) if line.endswith(b"\n") else None
