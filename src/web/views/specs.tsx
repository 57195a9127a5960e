import type { SpecResult } from "../../app/facts/spec.ts";
import type { SpecSummary, Trace } from "../../facts/spec/verdicts.ts";
import { counted } from "../../model/wording.ts";
import { useAnswer } from "../api.ts";
import { Changed } from "../parts/code.tsx";
import { Badge, PathForm, Place } from "../parts/inline.tsx";
import { Await, Empty } from "../parts/states.tsx";
import { go, type ViewProps } from "../route.ts";

function Steps({ trace, ending }: { trace: Trace; ending: string }) {
  return (
    <ol class="timeline" aria-label="Counterexample">
      {trace.map(({ action, state }, index) => {
        const isLast = index === trace.length - 1;
        return (
          <li key={index} class={isLast ? "bad" : undefined}>
            <p class="row">
              <strong>{action === undefined ? "Start" : `${index}. ${action}`}</strong>
              {isLast && <Badge word={ending} tone="bad" />}
            </p>
            <pre>
              <Changed text={state} other={trace[index - 1]?.state ?? state} />
            </pre>
          </li>
        );
      })}
    </ol>
  );
}

function Spec({ summary, verdicts }: { summary: SpecSummary; verdicts: SpecResult["verdicts"] }) {
  const { spec, states, exhausted, neverEnabled, faults } = summary;
  return (
    <section class="panel body">
      <div class="row">
        <h2 class="mono grow">{spec}</h2>
        <span class="muted">
          {counted(states, "state")}, {exhausted ? "which is all of them" : "not exhausted"}
        </span>
      </div>
      {neverEnabled.length > 0 && <p class="notice warn">Never enabled: {neverEnabled.join(", ")}</p>}
      {faults.map(({ message, location, trace }) => (
        <div class="entry" key={message}>
          <p class="row">
            <Badge word="fault" tone="bad" /> <strong class="grow">{message}</strong> <Place at={location} />
          </p>
          {trace && <Steps trace={trace} ending="the fault is here" />}
        </div>
      ))}
      {verdicts.map((each) => (
        <div class="entry" key={each.invariant}>
          <p class="row">
            <Badge word={each.verdict} /> <strong class="grow">{each.invariant}</strong> <Place at={each.location} />
          </p>
          <p class="muted">{each.reason}</p>
          {each.verdict === "violated" && <Steps trace={each.trace} ending="breaks the invariant" />}
        </div>
      ))}
    </section>
  );
}

export function Specs({ params: { path } }: ViewProps) {
  return (
    <>
      <PathForm
        key={path}
        label="A spec; by default, those configured"
        action="Explore"
        path={path}
        onPath={(typed) => go("specs", { path: typed })}
      />
      <Await answer={useAnswer("specs", { path })} doing="Exploring the states">
        {(result) =>
          result?.specs.map((summary) => (
            <Spec
              key={summary.spec}
              summary={summary}
              verdicts={result.verdicts.filter(({ spec }) => spec === summary.spec)}
            />
          )) ?? (
            <Empty title="No spec is configured">
              A spec is a module that exports <code>init</code>, <code>actions</code> and <code>invariants</code>. Name
              one above, or list it under <code>facts.specs</code> in <code>.trueup/config.yaml</code>. A broken
              invariant shows here with the shortest way to break it.
            </Empty>
          )
        }
      </Await>
    </>
  );
}
