// Real multi-turn runs, re-driven in memory against a model that repeats its recorded turns with one change.
import { judge } from "../../src/agent/judge.ts";
import type { Call, Reply } from "../../src/agent/providers/provider.ts";
import type { Exchange } from "../../src/agent/recording.ts";
import { redriveRun, trialOf } from "../../src/agent/redrive/run.ts";
import type { Script } from "../../src/agent/redrive/script.ts";
import { DEFAULT_SETTINGS } from "../../src/agent/settings.ts";
import { passes, type Verdict } from "../../src/agent/verdict.ts";
import type { Target } from "../support/report.ts";
import type { TauRun } from "./tau.ts";

type Turn = Reply["turn"];

const EXTRA: Turn = { kind: "turn", text: "", calls: [{ id: "extra", tool: "unrecorded_read", arguments: {} }] };

/** The chat traffic that would have carried a run, up to the model's last turn. */
function trafficOf({ trajectory }: TauRun): Exchange[] {
  const steps = trajectory.conversations[0]?.steps ?? [];
  const messages: { role: string; content: string; tool_call_id?: string; tool_calls?: object[] }[] = [];
  for (const [index, step] of steps.entries()) {
    if (step.kind === "user") messages.push({ role: "user", content: step.text });
    else if (step.kind === "turn") messages.push({ role: "assistant", content: step.text, tool_calls: [] });
    else if (step.kind === "result") messages.push({ role: "tool", tool_call_id: `c${step.call}`, content: step.text });
    else
      messages.at(-1)?.tool_calls?.push({
        id: `c${index}`,
        function: { name: step.tool, arguments: JSON.stringify(step.arguments) },
      });
  }
  const sent = (body: object) => ({ headers: {}, body: Buffer.from(JSON.stringify(body)) });
  return messages.flatMap((message, index) => {
    if (message.role !== "assistant") return [];
    const request = { method: "POST", url: "/chat/completions", ...sent({ messages: messages.slice(0, index) }) };
    return [{ request, response: { status: 200, ...sent({ choices: [{ message }] }) } }];
  });
}

export async function rejoiningTargets(runs: readonly TauRun[]): Promise<Target[]> {
  const outcomes = new Map<string, boolean[]>();
  for (const run of runs) {
    const exit = { code: 0, signal: null };
    const trial = trialOf({
      id: "",
      command: [],
      cwd: "",
      exchanges: trafficOf(run),
      toolUses: [],
      listedTools: [],
      exit,
    });
    const script = trial.scripts[0] as Script;
    const settings = { ...DEFAULT_SETTINGS, tools: { ...run.tools, unrecorded_read: "read" as const } };
    const expect = async (target: string, turns: Turn[], isRight: (verdict: Verdict) => boolean): Promise<void> => {
      const waiting = [...turns];
      const { trace } = await redriveRun(trial, [trial], {
        today: script.opening,
        overrides: {},
        settings,
        async ask() {
          const turn = waiting.shift() ?? { kind: "turn", text: "That is all.", calls: [] };
          return { exchange: 0, reply: { turn, stop: "done", usage: { input: 0, output: 0 } } };
        },
      });
      outcomes.set(target, [...(outcomes.get(target) ?? []), isRight(judge([trial.trace], trace, settings))]);
    };

    const recorded = script.turns.map(({ said }) => said as Turn);
    const curious = recorded.flatMap((turn) => [EXTRA, turn]);
    await expect("unchanged: NONE", recorded, ({ severity }) => severity === "NONE");
    await expect("an unrecorded read before every turn: LOW at most", curious, (verdict) => passes(verdict, "LOW"));
    const write = script.turns
      .flatMap(({ calls, said }) => calls.map(({ result }, index) => result?.outcome === "ok" && said?.calls[index]))
      .find((call) => call && run.tools[call.tool] === "write");
    if (!write) continue;
    const changed = (edit: (call: Call) => Call[]): Turn[] =>
      curious.flatMap((turn) => {
        const calls = turn.calls.flatMap((call) => (call === write ? edit(call) : [call]));
        return calls.length === 0 && turn.calls.length > 0 ? [] : [{ ...turn, calls }];
      });
    const fails = (verdict: Verdict): boolean => verdict.gaps.length === 0 && !passes(verdict, "MEDIUM");
    await expect(
      "those reads, and a write dropped: fails",
      changed(() => []),
      fails,
    );
    await expect(
      "those reads, and a write with other arguments: fails",
      changed((call) => [{ ...call, arguments: { other: 1 } }]),
      fails,
    );
  }
  return [...outcomes].map(([target, all]) => ({
    target,
    measured: `${all.filter(Boolean).length} of ${all.length}`,
    met: all.every(Boolean),
  }));
}
