import type { Inspection } from "../../app/skills/history.ts";
import type { CommandResult, Envelope, Request } from "../../skills/protocol.ts";
import { Badge, Paged, type Tone, toneOf } from "./inline.tsx";

interface Moment {
  at: string;
  title: string;
  kind?: string;
  tone: Tone;
  text?: string;
  /** What came back, and when. */
  outcome?: { text: string; at: string };
}

type Data = Record<string, unknown>;

function printed(value: unknown): string | undefined {
  return typeof value === "string" ? value : value === null ? undefined : JSON.stringify(value, undefined, 2);
}

function asked(request: Request): Pick<Moment, "kind" | "text"> {
  switch (request.kind) {
    case "ask_user":
      return { kind: "question", text: request.payload.question };
    case "agent_task":
      return { kind: "agent task", text: request.payload.instruction };
    case "run_command":
      return { kind: "command", text: `$ ${request.payload.command}` };
    case "run_commands":
      return { kind: "commands", text: request.payload.commands.map(({ command }) => `$ ${command}`).join("\n") };
    case "observe":
      return { kind: "observation", text: request.payload.what };
  }
}

function commandText({ exit_code, stdout, stderr, timed_out }: CommandResult): string {
  return [timed_out ? "timed out" : `exit ${exit_code}`, stdout?.trimEnd(), stderr?.trimEnd()]
    .filter(Boolean)
    .join("\n");
}

function answered({ kind }: Moment, result: unknown): { text: string; tone: Tone } {
  const commands = kind?.startsWith("command")
    ? ([(result as Data | null)?.results ?? result].flat() as CommandResult[])
    : [];
  if (commands.length > 0 && commands.every((each) => typeof each?.exit_code === "number"))
    return {
      text: commands.map(commandText).join("\n"),
      tone: commands.every(({ exit_code }) => exit_code === 0) ? "good" : "bad",
    };
  return { text: printed((kind === "question" && (result as Data | null)?.value) || result) ?? "null", tone: "plain" };
}

function otherMoment(type: string, data: Data): Omit<Moment, "at"> {
  const [subject = "", verb = ""] = type.split(".");
  const title = `${subject.charAt(0).toUpperCase()}${subject.slice(1)} ${verb}`;
  if (subject === "requirement") return { title, tone: verb === "passed" ? "good" : "bad", text: printed(data.claim) };
  if (subject === "run") return { title, tone: toneOf(verb), text: printed(data.reason ?? data.result ?? data.input) };
  return { title, tone: "warn", text: printed(data) };
}

/** A request and its answer are one moment. */
function momentsOf(events: Inspection["events"]): Moment[] {
  const moments: Moment[] = [];
  const steps = new Map<unknown, Moment>();
  for (const { type, at, data: given } of events) {
    const data = (given ?? {}) as Data;
    const step = steps.get(data.sequence);
    if (type === "operation.requested") {
      const { sequence, request } = given as Envelope;
      const moment: Moment = { at, title: `${sequence}. ${request.id}`, tone: "warn", ...asked(request) };
      steps.set(sequence, moment);
      moments.push(moment);
    } else if (type === "operation.completed" && step) {
      const { text, tone } = answered(step, data.result);
      Object.assign(step, { tone, outcome: { text, at } });
    } else if (type !== "command.completed") moments.push({ at, ...otherMoment(type, data) });
  }
  return moments;
}

function timing({ at, outcome }: Moment): string {
  const clock = new Date(at).toLocaleTimeString();
  return outcome ? `${clock} · ${((Date.parse(outcome.at) - Date.parse(at)) / 1000).toFixed(1)} s` : clock;
}

export function Timeline({ events }: Pick<Inspection, "events">) {
  return (
    <ol class="timeline" aria-label="Timeline">
      <Paged items={momentsOf(events)} step={200}>
        {(moment, index) => (
          <li key={index} class={moment.tone}>
            <p class="row">
              <strong>{moment.title}</strong>
              {moment.kind && <Badge word={moment.kind} tone="plain" />}
              {moment.kind && !moment.outcome && <Badge word="no answer" tone="warn" />}
              <span class="grow" />
              <time class="muted small" dateTime={moment.at}>
                {timing(moment)}
              </time>
            </p>
            {moment.text && <p class={moment.kind?.startsWith("command") ? "prose mono" : "prose"}>{moment.text}</p>}
            {moment.outcome && <pre>{moment.outcome.text}</pre>}
          </li>
        )}
      </Paged>
    </ol>
  );
}
