"""The steps that a skill can take."""

from __future__ import annotations

import math
import re
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NoReturn, TypeVar

from ._channel import uncatchable
from ._replay import Json, Replay, present
from ._report import Report, report_of

Result = TypeVar("Result")


@dataclass(frozen=True)
class CommandResult:
    exit_code: int
    """-1 after a signal or a timeout."""
    stdout: str
    stderr: str
    timed_out: bool = False
    truncated: bool = False
    """The output was long, and only its head and tail are here."""


@dataclass(frozen=True)
class Command:
    command: str
    """Run by the shell, in the skill's folder."""
    timeout_seconds: float = 0
    """600 unless given."""
    repeatable: bool = False
    """Safe to run again, unasked, when a crash hid whether it had finished."""


def _payload(command: Command) -> Json:
    if not isinstance(command.command, str):
        raise TypeError("A command is one string, which the shell runs.")
    timeout = command.timeout_seconds or 0
    return present(
        command=command.command,
        timeout_seconds=math.ceil(timeout) if timeout > 0 else None,
        repeatable=command.repeatable or None,
    )


def _command_result(result: Json) -> CommandResult:
    timed_out, truncated = bool(result.get("timed_out")), bool(result.get("truncated"))
    return CommandResult(result["exit_code"], result["stdout"], result["stderr"], timed_out, truncated)


def _hides_failure(values: Sequence[object]) -> bool:
    """A list of nothing but failed commands does not: it is how one requires that some test fails."""
    passed = {value.exit_code == 0 for value in values if isinstance(value, CommandResult)}
    return len(passed) == 2 or any(value is False for value in values)


class Context:
    """A skill's steps.

    The program runs again from the top whenever a run resumes, so whatever can differ between two executions must
    come through here. No step raises: when the run has to wait or end, the process exits.
    """

    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self._versions: dict[str, int] = {}

    def ask_user(self, id: str, question: str, options: Iterable[str | Mapping[str, str]] | None = None) -> str:
        """Asks the human. An option is a value, or `{"value": …, "label": …}`; the answer is one of the values."""
        with uncatchable():
            if isinstance(options, str):
                raise TypeError("ask_user takes a list of options.")
            choices = [{"value": each} if isinstance(each, str) else each for each in options or ()]
            value = present(type="string", enum=[each["value"] for each in choices] or None)
            schema = {
                "type": "object",
                "required": ["value"],
                "additionalProperties": False,
                "properties": {"value": value},
            }
            payload = present(question=question, options=choices or None)
            return str(self._step(id, "ask_user", payload, schema)["value"])

    def agent_task(
        self, id: str, instruction: str, context: object = None, schema: Mapping[str, object] | None = None
    ) -> Any:
        """Hands work to the coding agent. The supervisor accepts only a result that fits the JSON Schema."""
        return self._step(id, "agent_task", present(instruction=instruction, context=context), schema)

    def run_command(
        self, id: str, command: str, timeout_seconds: float = 0, *, retries: int = 0, repeatable: bool = False
    ) -> CommandResult:
        """Has the supervisor run a command. While its exit code is not 0, retries are the steps `id#2`, `id#3`…"""
        with uncatchable():
            payload = _payload(Command(command, timeout_seconds, repeatable))
            result = self._step(id, "run_command", payload)
            for attempt in range(2, retries + 2):
                if result["exit_code"] == 0:
                    break
                result = self._step(f"{id}#{attempt}", "run_command", payload)
            return _command_result(result)

    def run_commands(self, id: str, commands: Iterable[str | Command], limit: int | None = None) -> list[CommandResult]:
        """Runs commands side by side, at most `limit` at once. The results are in the order of the commands."""
        with uncatchable():
            if isinstance(commands, str):
                raise TypeError("run_commands takes a list of commands.")
            payloads = [_payload(Command(each) if isinstance(each, str) else each) for each in commands]
            results = self._step(id, "run_commands", present(commands=payloads, limit=limit or None))
            return [_command_result(each) for each in results]

    def input(self, schema: Mapping[str, object] | None = None) -> Any:
        """The JSON given with `--input`, or None. Input that does not fit the JSON Schema stops the run."""
        return self._step("input", "observe", {"what": "input"}, schema)

    def now(self) -> datetime:
        """The time, in UTC, at which the run first came here."""
        text = self._step("now", "observe", {"what": "time"})
        # Before Python 3.11, `fromisoformat` takes neither a Z nor a fraction of just any length.
        text = re.sub(r"\.\d+", lambda fraction: fraction[0].ljust(7, "0")[:7], text)
        return datetime.fromisoformat(text.replace("Z", "+00:00"))

    def random(self) -> float:
        """A number from 0 up to but not including 1, the same on every replay."""
        return float(self._step("random", "observe", {"what": "random"}))

    def version(self, id: str, latest: int) -> int:
        """Marks an edit to the skill.

        A run that passed this point before the marker existed gets 0; any other gets the `latest` of the time when
        it first came here.
        """
        # Asked again further on, a marker must not switch an old run to the new code halfway.
        if id not in self._versions:
            self._versions[id] = self._first_version(id, latest)
        return self._versions[id]

    def _first_version(self, id: str, latest: int) -> int:
        recorded = self._replay.recorded
        if recorded is None:
            return int(self._step(id, "observe", {"what": "version", "latest": latest}))
        is_marker = recorded["kind"] == "observe" and recorded["id"] == id and "latest" in recorded["payload"]
        return int(self._replay.step(recorded)) if is_marker else 0

    def check(
        self,
        id: str,
        *,
        only: Sequence[str] | None = None,
        since: str | None = None,
        evidence_of: Sequence[str] | None = None,
    ) -> Report:
        """Has the supervisor run `trueup check` in the repository that the run is for.

        `evidence_of` names beliefs whose evidence must hold even if their code has not drifted.
        """
        return self._inquire(id, what="check", only=only, since=since, evidence_of=evidence_of)

    def drift(self, id: str, *, from_: str | None = None, paths: Sequence[str] | None = None) -> Report:
        """The links that have drifted. Unlike `check`, it runs no evidence, so none excuses a link."""
        return self._inquire(id, what="drift", paths=paths, **{"from": from_})

    def verify_claims(self, id: str, claims: Sequence[object] | str, *, paths: Sequence[str] | None = None) -> Report:
        """Judges claims, or those in a file of the repository. It is `ok` if each is supported."""
        return self._inquire(id, what="claims", claims=claims, paths=paths)

    def fact_diff(self, id: str, since: str, *, paths: Sequence[str] | None = None) -> Report:
        """How the working tree's facts differ from those of a git ref. It is `ok` if there is a difference to read."""
        return self._inquire(id, what="fact_diff", since=since, paths=paths)

    def require_check(self, id: str, **options: Any) -> None:
        """Ends the run as blocked unless `check`, with these options, passes."""
        with uncatchable():
            self.require(self.check(id, **options).ok, f"{id}: check passes")

    def require_no_drift(self, id: str, **options: Any) -> None:
        """Ends the run as blocked if a link has drifted, or there is no link to judge. It has `drift`'s options."""
        with uncatchable():
            self.require(self.drift(id, **options).ok, f"{id}: there is no drift")

    def require_claim(self, id: str, claim: object, verdict: str = "supported") -> None:
        """Ends the run as blocked unless the claim gets this verdict: supported, refuted or not-provable."""
        report = self.verify_claims(id, [claim])
        given = [each["verdict"] for each in report.verdicts]
        self.require(report.checked > 0 and not report.error and given == [verdict], f"{id}: the claim is {verdict}")

    def _inquire(self, id: str, **payload: object) -> Report:
        return report_of(self._step(id, "observe", present(**payload)))

    def retry(self, attempts: int, attempt: Callable[[int], Result | None]) -> Result | None:
        """Calls `attempt` with 1, 2… until it gives something other than None, at most `attempts` times."""
        for count in range(1, attempts + 1):
            result = attempt(count)
            if isinstance(result, Awaitable):
                with uncatchable():
                    raise TypeError("retry takes a plain function. For an async one, write a loop.")
            if result is not None:
                return result
        return None

    def require(self, ok: bool, claim: str, evidence: object = None) -> None:
        """Records a claim. If it does not hold, the run ends here as blocked."""
        with uncatchable():
            # Either would count as true.
            if isinstance(ok, Awaitable) or callable(ok):
                raise TypeError(f"Await or call the condition of: {claim}")
            if isinstance(ok, CommandResult):
                raise TypeError(f"Compare the command's exit_code with 0 in: {claim}")
            if isinstance(ok, Iterator) or (isinstance(ok, (list, tuple)) and _hides_failure(ok)):
                raise TypeError(f"A list or a generator counts as true. Use all() in: {claim}")
            if not isinstance(claim, str) or not claim:
                raise TypeError("A requirement needs a claim.")
            self._replay.require(bool(ok), claim, evidence)

    def blocked(self, reason: str) -> NoReturn:
        """Ends the run: it cannot go on."""
        self._replay.finish(status="blocked", reason=reason)

    def refused(self, reason: str) -> NoReturn:
        """Ends the run: it must not go on."""
        self._replay.finish(status="refused", reason=reason)

    def _step(self, id: str, kind: str, payload: Json, schema: object = None) -> Any:
        return self._replay.step({"id": id, "kind": kind, "payload": payload, **present(output_schema=schema)})
