"""Lets a re-drive answer for a tool that runs inside the agent. See docs/agent-recording.md."""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import dataclasses
import functools
import http.client
import inspect
import json
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast, overload
from urllib.parse import urlsplit

__all__ = ["tool"]

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Read by the preload, which leaves a tool's own HTTP calls out of the run.
inside_tool = contextvars.ContextVar("trueup_inside_tool", default=False)

# Parameters that a class or a framework supplies, and that differ on every run.
_CONTEXT = {"self", "cls", "ctx", "run_manager", "tool_context", "tool_call_id"}


@overload
def tool(function: _Function, /) -> _Function: ...
@overload
def tool(function: str | None = None, /, *, name: str | None = None) -> Callable[[_Function], _Function]: ...
def tool(function: Any = None, /, *, name: str | None = None) -> Any:
    """Under `trueup agent record`, the function runs and its result is stored.

    In a re-drive it never runs: the stored result is returned, or the call fails. Anywhere else it just runs.
    Arguments and results must be JSON.
    """
    if callable(function):
        return _wrapped(function, name or function.__name__)
    return lambda later: _wrapped(later, name or function or later.__name__)


def _wrapped(function: _Function, name: str) -> _Function:
    def ask(args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
        bound = inspect.signature(function).bind(*args, **kwargs)
        arguments = {key: value for key, value in bound.arguments.items() if key not in _CONTEXT}
        return _post("call", {"channel": "function", "tool": name, "arguments": _json(arguments)})

    @functools.wraps(function)
    def run(*args: Any, **kwargs: Any) -> Any:
        if not _is_captured():
            return function(*args, **kwargs)
        answer = ask(args, kwargs)
        if "reply" in answer:
            return _replayed(answer["reply"])
        with _reporting(answer["call"]) as outcome:
            outcome["result"] = function(*args, **kwargs)
        return outcome["result"]

    @functools.wraps(function)
    async def run_async(*args: Any, **kwargs: Any) -> Any:
        if not _is_captured():
            return await function(*args, **kwargs)
        answer = ask(args, kwargs)
        if "reply" in answer:
            await asyncio.sleep(0)
            return _replayed(answer["reply"])
        with _reporting(answer["call"]) as outcome:
            outcome["result"] = await function(*args, **kwargs)
        return outcome["result"]

    return cast("_Function", run_async if inspect.iscoroutinefunction(function) else run)


def _is_captured() -> bool:
    return bool(os.environ.get("TRUEUP_CAPTURE")) and not inside_tool.get()


@contextlib.contextmanager
def _reporting(call: int) -> Iterator[dict[str, Any]]:
    outcome: dict[str, Any] = {}
    token = inside_tool.set(True)
    try:
        yield outcome
    except BaseException as error:
        kind = type(error)
        outcome["error"] = {"name": kind.__name__, "module": kind.__module__, "message": str(error), "args": error.args}
        raise
    finally:
        inside_tool.reset(token)
        _post("reply", {"call": call, "reply": _json(outcome)})


def _replayed(reply: str) -> Any:
    outcome = json.loads(reply)
    if "error" not in outcome:
        return outcome.get("result")
    error = outcome["error"]
    name, message = error.get("name", "RuntimeError"), error["message"]
    # Only a class that is already loaded, and never its constructor: a record must not choose code to run.
    kind = getattr(sys.modules.get(error.get("module", "builtins")), name, None)
    base = kind if isinstance(kind, type) and issubclass(kind, BaseException) else Exception
    alike: Any = type(name, (base,), {"__str__": lambda _: message, "__module__": base.__module__})
    failure = alike.__new__(alike)
    failure.args = tuple(error.get("args", [message]))
    raise failure


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    if isinstance(value, (set, frozenset)):
        return sorted(value, key=str)
    # The default text of an object holds its address, which differs on every run.
    text = str(value)
    return type(value).__name__ if " at 0x" in text else text


def _json(value: Any) -> str:
    text = json.dumps(value, default=_plain)
    # NaN and the infinities are not JSON.
    return json.dumps(json.loads(text, parse_constant=str))


def _post(topic: str, message: dict[str, Any]) -> dict[str, Any]:
    address = urlsplit(json.loads(os.environ["TRUEUP_CAPTURE"])["address"])
    with contextlib.closing(http.client.HTTPConnection(address.netloc)) as connection:
        connection.request("POST", f"{address.path}/{topic}", json.dumps(message).encode())
        return cast("dict[str, Any]", json.load(connection.getresponse()))
