"""What the supervisor finds out about the repository that a run is for."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any


@dataclass(frozen=True)
class Report:
    ok: bool
    """Never true of what could not run, or judged nothing."""
    summary: str
    checked: int
    """How many things were judged."""
    findings: list[dict[str, Any]]
    """Of `check` and `drift`: the first 50, as `trueup check --json` has them. `fails` is false for a warning."""
    verdicts: list[dict[str, Any]]
    """Of `verify_claims`: `claim`, `verdict`, `summary` and `witness` for each claim, unless there is an `error`."""
    omitted: int = 0
    """How many findings, or entries of the diff, were left out."""
    diff: dict[str, list[Any]] | None = None
    standards: dict[str, str] = field(default_factory=dict)
    """Of `check`: by name, a digest of each thing that could be loosened in place of fixing the code."""
    error: dict[str, str] | None = None

    def __bool__(self) -> bool:
        return self.ok


def report_of(result: dict[str, Any]) -> Report:
    return Report(**{each.name: result[each.name] for each in fields(Report) if each.name in result})
