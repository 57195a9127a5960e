"""Starts a skill, and turns the way it ends into an output."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from typing import Any, NoReturn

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


def _stop_on_unawaited() -> None:
    """A coroutine that is called and dropped never runs, and may hold an approval. Python only warns of that."""
    show = warnings.showwarning

    def show_or_stop(message: Warning | str, category: type[Warning], filename: str, lineno: int, *rest: Any) -> None:
        if category is RuntimeWarning and "was never awaited" in str(message):
            abort(1, f"{filename}:{lineno}: {message}")
        show(message, category, filename, lineno, *rest)

    warnings.filterwarnings("always", ".*was never awaited", RuntimeWarning)
    warnings.showwarning = show_or_stop  # type: ignore[assignment]


def _run_async(program: Coroutine[Any, Any, object]) -> object:
    # Importing asyncio takes longer than starting Python, so only those who use it pay.
    import asyncio

    async def to_its_end() -> object:
        result = await program
        if len(asyncio.all_tasks()) > 1:
            abort(1, "The skill returned while a task that it started was still running. Await it.")
        return result

    return asyncio.run(to_its_end())


def define_skill(program: Callable[[Context], object]) -> NoReturn:
    """Runs a skill, plain or async, and ends the process. What the program returns is the run's result."""
    replay = Replay(_read_journal())
    ctx = Context(replay)
    _stop_on_unawaited()
    try:
        result = program(ctx)
        if isinstance(result, Coroutine):
            result = _run_async(result)
        if isinstance(result, (Generator, AsyncGenerator)):
            abort(1, "A skill is a plain or an async function. A generator's body never ran.")
    except Blocked as stop:
        ctx.blocked(stop.reason)
    except Refused as stop:
        ctx.refused(stop.reason)
    except Exception:
        import traceback

        abort(1, traceback.format_exc().rstrip())
    replay.finish(status="completed", result=result)
