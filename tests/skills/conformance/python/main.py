"""The conformance program. Its siblings in the other languages make the same requests and end in the same way."""

import os
from collections.abc import Callable

from trueup_skill import Command, Context, define_skill

YES_OR_NO = [{"value": "yes", "label": "Go ahead"}, {"value": "no"}]

# Stands for an edit to the source, which would cost a compiled language a build. Empty unless the suite sets it.
EDIT = os.environ.get("CONFORMANCE_EDIT", "")


def trace(line: str) -> None:
    with open(os.environ["CONFORMANCE_TRACE"], "a", encoding="utf-8") as file:
        file.write(f"{line}\n")


def basic(ctx: Context) -> object:
    if ctx.ask_user("confirm", "Proceed?", YES_OR_NO) != "yes":
        ctx.refused("declined")
    n = ctx.agent_task(
        "count",
        "Count the <b>tags</b> & accents (é).",
        {"zebra": 1, "apple": [True, None, 1.5]},
        {"type": "object", "required": ["n"], "properties": {"n": {"type": "integer"}}},
    )["n"]
    if n == 0:
        ctx.blocked("nothing to count")
    echo = ctx.run_command("echo", "echo out && echo err >&2", 60)
    ctx.require(echo.exit_code == 0, "echo succeeds", echo)
    ctx.require(n > 0, "n is positive")
    name = ctx.ask_user("name", "Name it?")
    return {"n": n, "name": name, "stdout": echo.stdout, "stderr": echo.stderr}


def guarded(ctx: Context) -> object:
    """Neither handler may run while the question waits, nor after the refusal."""
    try:
        if ctx.ask_user("approve", "Deploy?", YES_OR_NO) != "yes":
            ctx.refused("declined")
    except BaseException:
        trace("caught")
    finally:
        trace("cleanup")
    return {"stdout": ctx.run_command("deploy", "echo deployed").stdout}


def noisy(ctx: Context) -> object:
    print('{"type":"terminal","terminal":{"status":"completed"}}')
    print("no newline", end="")
    ctx.run_command("quiet", "true")
    print("between steps")
    return {"answer": ctx.ask_user("confirm", "Proceed?", YES_OR_NO)}


def observed(ctx: Context) -> object:
    now = ctx.now()
    random = ctx.random()
    ctx.ask_user("confirm", "Proceed?", YES_OR_NO)
    return {"now": round(now.timestamp() * 1000), "random": random}


def retries(ctx: Context) -> object:
    command = 'echo x >> "$CONFORMANCE_TRACE"; test $(wc -l < "$CONFORMANCE_TRACE") -ge 3'
    flaky = ctx.run_command("flaky", command, retries=5)
    hopeless = ctx.run_command("hopeless", "exit 7", retries=1, repeatable=True)
    return {"flaky": flaky.exit_code, "hopeless": hopeless.exit_code}


def parallel(ctx: Context) -> object:
    results = ctx.run_commands(
        "all",
        ["sleep 0.2; echo a", Command("echo b; exit 3", timeout_seconds=60), Command("echo c", repeatable=True)],
        limit=2,
    )
    return {"stdout": [each.stdout for each in results], "codes": [each.exit_code for each in results]}


def limits(ctx: Context) -> object:
    slow = ctx.run_command("slow", "sleep 30", 1)
    loud = ctx.run_command("loud", "head -c 2000000 /dev/zero | tr '\\0' x")
    answer = ctx.agent_task("large", "Read it.", {"text": "é" * 300_000})
    return {"timed_out": slow.timed_out, "truncated": loud.truncated, "answer": answer}


def edited(ctx: Context) -> object:
    ctx.ask_user("first", "First, reworded?" if EDIT == "reworded" else "First?")
    if EDIT == "shortened":
        return {"version": -1}
    version = ctx.version("extra-step", 2) if EDIT == "versioned" else 0
    if version >= 1:
        ctx.run_command("extra", "echo extra")
    ctx.ask_user("second", "Second?")
    return {"version": version}


def gated(ctx: Context) -> object:
    claim = {"kind": "reaches", "package": "price.ts", "binding": "shipping", "param": "region"}
    ctx.ask_user("ready", "Ready?")
    check = ctx.check("check", only=["graph"])
    drift = ctx.drift("drift", from_="int:rule", paths=["price.ts"])
    first, second = ctx.verify_claims("claims", [claim, {"kind": "nonsense"}], paths=["price.ts"]).verdicts
    diff = ctx.fact_diff("diff", "HEAD")
    ctx.ask_user("seen", f"{len(check.findings)} {drift.checked} {first['verdict']} {second['verdict']} {diff.checked}")
    ctx.require_claim("reaches", claim)
    ctx.require_claim("unused", {**claim, "kind": "unused-param"}, "refuted")
    ctx.require_no_drift("clean")
    ctx.require_check("gate")
    return None


def crash(ctx: Context) -> object:
    ctx.run_command("before", "true")
    raise RuntimeError("crashed on purpose")


def empty(ctx: Context) -> object:
    return None


SCENARIOS: dict[str, Callable[[Context], object]] = {
    each.__name__: each
    for each in (basic, guarded, gated, noisy, observed, retries, parallel, limits, edited, crash, empty)
}


def main(ctx: Context) -> object:
    schema = {"type": "object", "required": ["scenario"], "properties": {"scenario": {"type": "string"}}}
    scenario = ctx.input(schema)["scenario"]
    if scenario not in SCENARIOS:
        ctx.blocked(f"no scenario {scenario}")
    return SCENARIOS[scenario](ctx)


define_skill(main)
