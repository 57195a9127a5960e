import { compareText } from "../../model/order.ts";
import { command } from "../../model/wording.ts";
import { useAnswer } from "../api.ts";
import { Badge, Command, Paged } from "../parts/inline.tsx";
import { Await, Empty } from "../parts/states.tsx";
import { Timeline } from "../parts/timeline.tsx";
import { href, type ViewProps } from "../route.ts";

function Run({ skill, run }: { skill: string; run: string }) {
  return (
    <Await answer={useAnswer("skillRun", { skill, run })} doing="Reading the log">
      {({ run_id, status, reason, events, next }) => (
        <section class="panel body" key={run_id}>
          <div class="row">
            <h2 class="mono grow">{run_id}</h2>
            <Badge word={status} />
          </div>
          {reason && <p class="prose">{reason}</p>}
          <Timeline events={events} />
          {next.length > 0 && <p class="muted">To take it on:</p>}
          {next.map((text) => (
            <Command key={text} text={text} />
          ))}
        </section>
      )}
    </Await>
  );
}

export function Skills({ params }: ViewProps) {
  return (
    <Await answer={useAnswer("skills", {})} doing="Looking for skills">
      {({ skills }) => {
        const runs = skills
          .flatMap(({ skill, runs: own }) => own.map((run) => ({ ...run, skill })))
          .sort((a, b) => compareText(b.started_at ?? "", a.started_at ?? ""));
        const { skill = runs[0]?.skill, run = runs.find((each) => each.skill === skill)?.run_id } = params;
        return (
          <>
            {skills.map(
              ({ skill: name, problem }) =>
                problem && (
                  <p key={name} class="notice warn">
                    {name}: {problem}
                  </p>
                ),
            )}
            {skill && run ? (
              <div class="master narrow">
                <div class="panel choices">
                  <Paged items={runs}>
                    {(each) => (
                      <a
                        key={each.run_id}
                        href={href("skills", { skill: each.skill, run: each.run_id })}
                        aria-current={each.run_id === run}
                      >
                        <span class="row">
                          <strong class="grow">{each.skill}</strong> <Badge word={each.status} />
                        </span>
                        <span class="muted small">
                          {each.started_at ? new Date(each.started_at).toLocaleString() : each.run_id}
                        </span>
                      </a>
                    )}
                  </Paged>
                </div>
                <Run skill={skill} run={run} />
              </div>
            ) : (
              <Empty
                title="No skill has run here"
                commands={[command("skill", "run", skills[0]?.skill ?? "DIR"), "trueup skill init skills/NAME"]}
              >
                A skill takes a coding agent through a procedure. Run one, or write your own, and each step shows here.
              </Empty>
            )}
          </>
        );
      }}
    </Await>
  );
}
