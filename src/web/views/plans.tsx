import type { PlanListing } from "../../app/beliefs/plan-listing.ts";
import type { WrittenBelief } from "../../app/ui/beliefs.ts";
import { useAnswer } from "../api.ts";
import { Badge, Locator, Paged } from "../parts/inline.tsx";
import { Await, Empty } from "../parts/states.tsx";

function Related({ label, ids }: { label: string; ids: string[] }) {
  if (ids.length === 0) return null;
  return (
    <p class="row muted small">
      {label}
      {ids.map((id) => (
        <Locator key={id} id={id} />
      ))}
    </p>
  );
}

function Plan({ plan: { title, tasks, completed } }: { plan: PlanListing }) {
  const done = tasks.filter((task) => task.done).length;
  return (
    <details class="panel" open={!completed}>
      <summary>
        <strong class="grow">{title}</strong>
        <progress max={tasks.length || 1} value={done} aria-hidden="true" />
        <span class="muted">
          {done} of {tasks.length} done
        </span>
      </summary>
      <div class="body">
        {tasks.map((task) => (
          <div class="entry" key={task.id}>
            <p class="row">
              <span class="grow">{task.text}</span>{" "}
              <Badge word={task.done ? "done" : "open"} tone={task.done ? "good" : "plain"} />
            </p>
            <Related label="Serves" ids={task.serves} />
            <Related label="Linked to" ids={task.links} />
          </div>
        ))}
      </div>
    </details>
  );
}

export function BeliefList({ beliefs }: { beliefs: WrittenBelief[] }) {
  return (
    <div class="panel body">
      <Paged items={beliefs.toSorted((a, b) => Number(b.inForce) - Number(a.inForce))} step={25}>
        {(belief) => (
          <div class="entry" key={belief.id}>
            <p class="row">
              <span class="grow">
                <Locator id={belief.id} />
              </span>
              <Badge
                word={belief.inForce ? belief.type : belief.supersededBy.length > 0 ? "superseded" : "not in force"}
              />
            </p>
            <p class={belief.inForce ? undefined : "muted"}>{belief.statement}</p>
            {belief.why && <p class="muted">Why: {belief.why}</p>}
            <Related label="Superseded by" ids={belief.supersededBy} />
            <Related label="Linked to" ids={belief.links.slice(0, 5)} />
          </div>
        )}
      </Paged>
    </div>
  );
}

export function Plans() {
  return (
    <Await answer={useAnswer("beliefs", {})} doing="Reading the plans">
      {({ plans, beliefs }) => {
        const decisions = beliefs.filter(({ kind }) => kind === "memory");
        return (
          <div class="halves">
            <section class="stack">
              <h2>Plans</h2>
              <Paged items={plans.toSorted((a, b) => Number(a.completed) - Number(b.completed))}>
                {(plan) => <Plan key={plan.id} plan={plan} />}
              </Paged>
              {plans.length === 0 && (
                <Empty title="No plan yet" commands={['trueup plan SLUG --task "TEXT"']}>
                  A plan lists the tasks that serve an intent. Your agent is reminded of it.
                </Empty>
              )}
            </section>
            <section class="stack">
              <h2>Decisions</h2>
              {decisions.length > 0 ? (
                <BeliefList beliefs={decisions} />
              ) : (
                <Empty
                  title="No decision yet"
                  commands={['trueup remember "TEXT" --why "REASON"', "trueup import docs"]}
                >
                  Record one with its reason, or import those in your ADRs.
                </Empty>
              )}
            </section>
          </div>
        );
      }}
    </Await>
  );
}
