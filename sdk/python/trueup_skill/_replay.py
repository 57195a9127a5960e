"""Answers requests from the journal while it lasts, and from the supervisor after that."""

from __future__ import annotations

import hashlib
import json
from threading import RLock
from typing import Any, NoReturn

from ._channel import Channel, abort, compact, leave, uncatchable

Json = dict[str, Any]


def present(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _sha256(text: str) -> str:
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"


def _digest(request: Json) -> str:
    schema = compact(request["output_schema"]) if "output_schema" in request else ""
    return _sha256("\0".join([request["kind"], request["id"], compact(request["payload"]), schema]))


def _same(one: object, other: object) -> bool:
    """Equality of JSON values. Python's own takes True for 1."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same(value, other[key]) for key, value in one.items())
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    return one == other and isinstance(one, bool) == isinstance(other, bool)


def _is_same_request(recorded: Json, request: Json) -> bool:
    sent = json.loads(compact(request))
    return all(_same(recorded.get(key), sent.get(key)) for key in ("kind", "id", "payload", "output_schema"))


class Replay:
    def __init__(self, journal: Json) -> None:
        self._journal = journal
        self._entries: list[Json] = journal.get("entries") or []
        self._channel = Channel()
        self._requirements: list[Json] = []
        self._answered = 0
        # While one thread waits at a question, no other may take a step or end the run.
        self._turn = RLock()

    @property
    def recorded(self) -> Json | None:
        """What an earlier execution asked for at this point, if one came this far."""
        if self._answered == len(self._entries):
            return self._journal.get("pending")
        entry = self._entry
        return entry["request"] if entry else None

    @property
    def _entry(self) -> Json | None:
        return self._entries[self._answered] if self._answered < len(self._entries) else None

    def step(self, request: Json) -> Any:
        with self._turn, uncatchable():
            if not isinstance(request["id"], str) or not request["id"]:
                raise TypeError("A step needs an id.")
            entry = self._entry
            if entry and not _is_same_request(entry["request"], request):
                self._diverge(entry["request"], request)
            response = entry["response"] if entry else self._ask(request)
            if response["status"] != "completed":
                abort(1, f"The step {request['id']} failed, so the skill cannot go on.")
            self._answered += 1
            return response.get("result")

    def require(self, passed: bool, claim: str, evidence: object) -> None:
        digest = None if evidence is None else _sha256(compact(evidence))
        self._requirements.append(present(claim=claim, passed=passed, evidence_digest=digest))
        if not passed:
            self.finish(status="requirement_failed", reason=claim)

    def finish(self, **terminal: object) -> NoReturn:
        with self._turn, uncatchable():
            if self._entry:
                self._diverge(self._entry["request"], None)
            self._channel.send(
                {"type": "terminal", "terminal": present(**terminal), "requirements": self._requirements}
            )
            leave(0)

    def _ask(self, request: Json) -> Json:
        sequence = self._answered + 1
        envelope = {
            "protocol": "yield.v1",
            "run_id": self._journal["run_id"],
            "skill": self._journal["skill"],
            "sequence": sequence,
            "request": request,
        }
        self._channel.send({"type": "request", "envelope": envelope})
        response = self._channel.receive() or leave(0)
        if response["sequence"] != sequence or response["request_id"] != request["id"]:
            abort(2, f"The supervisor answered another request than {request['id']} (sequence {sequence}).")
        return response

    def _diverge(self, expected: Json, got: Json | None) -> NoReturn:
        recorded = f"the recorded {expected['kind']} {expected['id']}"
        divergence = present(
            sequence=self._answered + 1,
            expected_digest=_digest(expected),
            got_digest=_digest(got) if got else _sha256(""),
            detail=f"the program asks for {got['kind']} {got['id']}, which differs from {recorded}"
            if got
            else f"the program ended before {recorded}",
            expected=expected,
            got=got,
        )
        self._channel.send({"type": "diverged", "divergence": divergence})
        leave(0)
