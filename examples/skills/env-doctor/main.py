"""Probes the tools, has the person fix what is wrong, and believes only a second probe."""

from __future__ import annotations

import re
import shlex

from trueup_skill import Command, CommandResult, Context, define_skill

Tool = dict[str, str]

ROUNDS = 3
DEFAULT_TOOLS: list[Tool] = [{"name": "git"}, {"name": "node", "minimum": "20"}]
NOT_FOUND = 127

TOOL = {
    "type": "object",
    "required": ["name"],
    "additionalProperties": False,
    "properties": {
        "name": {"type": "string", "minLength": 1},
        "minimum": {"type": "string", "pattern": r"^[0-9]+(\.[0-9]+)*$"},
        "probe": {"type": "string", "minLength": 1},
    },
}
INPUT = {
    "type": ["object", "null"],
    "required": ["tools"],
    "additionalProperties": False,
    "properties": {"tools": {"type": "array", "minItems": 1, "items": TOOL}},
}
ADVICE = {"type": "object", "required": ["steps"], "properties": {"steps": {"type": "string", "minLength": 10}}}


def version_in(probe: CommandResult) -> str | None:
    # Some tools, such as java, print it on stderr. A dotted number comes first, so that "s3cmd 2.4" is not 3.
    output = f"{probe.stdout}\n{probe.stderr}"
    found = re.search(r"\d+(?:\.\d+)+", output) or re.search(r"\bv?(\d+)\b", output)
    return found.group().lstrip("v") if found else None


def is_older(version: str, minimum: str) -> bool:
    have, need = ([int(part) for part in text.split(".")] for text in (version, minimum))
    return have + [0] * len(need) < need


def problem_of(tool: Tool, probe: CommandResult) -> str | None:
    name, minimum, version = tool["name"], tool.get("minimum"), version_in(probe)
    if probe.exit_code == NOT_FOUND:
        return f"{name} is not installed"
    if probe.exit_code != 0:
        return f"{name} fails with exit code {probe.exit_code}"
    if minimum is None:
        return None
    if version is None:
        return f"{name} prints no version"
    return f"{name} is {version}, and must be {minimum} or later" if is_older(version, minimum) else None


def probe_all(ctx: Context, step: str, tools: list[Tool]) -> list[CommandResult]:
    commands = [tool.get("probe", f"{shlex.quote(tool['name'])} --version") for tool in tools]
    return ctx.run_commands(step, [Command(text, timeout_seconds=30, repeatable=True) for text in commands])


def problems_of(tools: list[Tool], probes: list[CommandResult]) -> list[str]:
    return [problem for tool, probe in zip(tools, probes) if (problem := problem_of(tool, probe))]


def doctor(ctx: Context) -> object:
    given = ctx.input(INPUT)
    tools: list[Tool] = given["tools"] if given else DEFAULT_TOOLS
    probes = probe_all(ctx, "probe", tools)
    found = problems = problems_of(tools, probes)

    for _ in range(ROUNDS):
        if not problems:
            break
        advice = ctx.agent_task(
            "advice", "Say how to fix these on this machine. Install nothing yourself.", {"problems": problems}, ADVICE
        )
        question = f"{'; '.join(problems)}.\n\n{advice['steps']}\n\nHave you done that?"
        options = [{"value": "done", "label": "Check again"}, {"value": "stop", "label": "Leave it"}]
        if ctx.ask_user("fixed", question, options) == "stop":
            break
        # All of them, since one upgrade can break another tool.
        probes = probe_all(ctx, "recheck", tools)
        problems = problems_of(tools, probes)

    if problems:
        ctx.blocked("; ".join(problems))
    versions = {tool["name"]: version_in(probe) for tool, probe in zip(tools, probes)}
    return {"versions": versions, "fixed": found}


define_skill(doctor)
