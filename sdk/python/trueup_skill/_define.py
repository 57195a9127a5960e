"""Starts a skill, and turns the way it ends into an output."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Coroutine
from typing import NoReturn

from ._channel import abort
from ._context import Context
from ._replay import Json, Replay


class _Stop(Exception):
    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Blocked(_Stop):
    """Raise it where no context is at hand. Prefer `ctx.blocked`, which cannot be caught."""


class Refused(_Stop):
    """Raise it where no context is at hand. Prefer `ctx.refused`, which cannot be caught."""


def _read_journal() -> Json:
    path = os.environ.get("YIELD_JOURNAL")
    if not path:
        abort(2, "This program is a skill. Start it with: trueup skill run DIR")
    try:
        with open(path, encoding="utf-8") as file:
            return dict(json.load(file))
    except (OSError, ValueError) as error:
        abort(2, f"The journal {path} cannot be read: {error}")


def define_skill(program: Callable[[Context], object]) -> NoReturn:
    """Runs a skill, plain or async, and ends the process. What the program returns is the run's result."""
    replay = Replay(_read_journal())
    ctx = Context(replay)
    try:
        result = program(ctx)
        if isinstance(result, Coroutine):
            # Importing asyncio takes longer than starting Python, so only those who use it pay.
            import asyncio

            result = asyncio.run(result)
    except Blocked as stop:
        ctx.blocked(stop.reason)
    except Refused as stop:
        ctx.refused(stop.reason)
    except Exception:
        import traceback

        abort(1, traceback.format_exc().rstrip())
    replay.finish(status="completed", result=result)
