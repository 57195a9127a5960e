import { useAnswer } from "../api.ts";
import { Details } from "../parts/details.tsx";
import { Drawing } from "../parts/drawing.tsx";
import { Chip } from "../parts/inline.tsx";
import { Await, Empty } from "../parts/states.tsx";
import { href, type ViewProps } from "../route.ts";
import { BeliefList } from "./plans.tsx";

function Start() {
  return (
    <Await answer={useAnswer("beliefs", {})} doing="Reading the intents">
      {({ beliefs }) => {
        const intents = beliefs.filter(({ kind }) => kind === "intent");
        return (
          <>
            <Empty title="Choose where to start">
              Press <kbd>/</kbd> and type the name of a symbol, a file or a belief
              {intents.length > 0 && ", or pick an intent below"}.
            </Empty>
            {intents.length > 0 && <BeliefList beliefs={intents} />}
          </>
        );
      }}
    </Await>
  );
}

function Around({ id, depth }: { id: string; depth?: number }) {
  const graph = useAnswer("neighbourhood", { locator: id, depth });
  const shown = useAnswer("show", { locator: id });
  return (
    <>
      <div class="row">
        <h2 class="mono grow">{id}</h2>
        <span class="muted">Steps</span>
        {[1, 2, 3].map((each) => (
          <Chip
            key={each}
            to={href("graph", { id, depth: each })}
            isOn={each === graph.value?.depth}
            label={String(each)}
          />
        ))}
      </div>
      <Await answer={graph} doing="Following the edges">
        {(value) => <Drawing graph={value} />}
      </Await>
      {graph.value && (
        <Await answer={shown} doing="Reading its details">
          {(value) => <Details shown={value} />}
        </Await>
      )}
    </>
  );
}

export function Graph({ params: { id, depth } }: ViewProps) {
  return id ? <Around id={id} depth={Number(depth) || undefined} /> : <Start />;
}
