import { type ComponentType, render } from "preact";
import { useEffect, useErrorBoundary, useRef, useState } from "preact/hooks";
import { TOKEN } from "./api.ts";
import { Search } from "./parts/search.tsx";
import { Empty, Problem } from "./parts/states.tsx";
import { ThemeChoice } from "./parts/theme.tsx";
import { href, useRoute, type ViewProps } from "./route.ts";
import { Agents } from "./views/agents.tsx";
import { Drift } from "./views/drift.tsx";
import { Facts } from "./views/facts.tsx";
import { Graph } from "./views/graph.tsx";
import { Overview } from "./views/overview.tsx";
import { Plans } from "./views/plans.tsx";
import { Playground } from "./views/playground.tsx";
import { Report } from "./views/report.tsx";
import { Skills } from "./views/skills.tsx";
import { Source } from "./views/source.tsx";
import { Specs } from "./views/specs.tsx";

interface View {
  id: string;
  title: string;
  /** Its heading in the menu. */
  group?: string;
  Body: ComponentType<ViewProps>;
}

const VIEWS: View[] = [
  { id: "overview", title: "Overview", group: "Gate", Body: Overview },
  { id: "report", title: "Saved report", group: "Gate", Body: Report },
  { id: "graph", title: "Graph", group: "Beliefs", Body: Graph },
  { id: "drift", title: "Drift", group: "Beliefs", Body: Drift },
  { id: "plans", title: "Plans and decisions", group: "Beliefs", Body: Plans },
  { id: "facts", title: "Fact cards", group: "Facts", Body: Facts },
  { id: "specs", title: "Specs", group: "Facts", Body: Specs },
  { id: "playground", title: "Playground", group: "Facts", Body: Playground },
  { id: "agents", title: "Agent runs", group: "Runs", Body: Agents },
  { id: "skills", title: "Skill runs", group: "Runs", Body: Skills },
  { id: "source", title: "Source", Body: Source },
];

const NOWHERE: View = {
  id: "",
  title: "Not found",
  Body: () => <Empty title="There is no such view">Choose one from the menu.</Empty>,
};

function Menu({ current }: { current: View }) {
  return (
    <nav aria-label="Views">
      {[...new Set(VIEWS.flatMap(({ group }) => group ?? []))].map((group) => (
        <div key={group}>
          <p class="label">{group}</p>
          {VIEWS.filter((view) => view.group === group).map((view) => (
            <a key={view.id} href={href(view.id)} aria-current={view === current ? "page" : undefined}>
              {view.title}
            </a>
          ))}
        </div>
      ))}
    </nav>
  );
}

/** A log or a report may hold a shape that no view expects. The menu must outlive that. */
function Guarded({ view: { Body }, params }: { view: View } & ViewProps) {
  const [error, reset] = useErrorBoundary();
  useEffect(() => error && reset(), [JSON.stringify(params)]);
  if (!error) return <Body params={params} />;
  return (
    <Problem error={{ message: `This could not be drawn: ${error}`, hint: "The command line can still show it." }} />
  );
}

function App() {
  const { view: id, params } = useRoute();
  const view = VIEWS.find((each) => each.id === id) ?? NOWHERE;
  const [refreshes, setRefreshes] = useState(0);
  const main = useRef<HTMLElement>(null);
  const shown = useRef(view);
  useEffect(() => {
    document.title = `${view.title} · trueup`;
    if (shown.current === view) return;
    shown.current = view;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [view]);
  return (
    <>
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <aside class="side">
        <a class="brand" href={href("overview")}>
          <img src={`/icon.svg?token=${TOKEN}`} alt="" width="24" height="24" />
          trueup
        </a>
        <Menu current={view} />
        <ThemeChoice />
      </aside>
      <div class="page">
        <header class="top">
          <h1>{view.title}</h1>
          <Search />
          <button type="button" onClick={() => setRefreshes(refreshes + 1)}>
            Refresh
          </button>
        </header>
        <main ref={main} tabIndex={-1}>
          <Guarded key={`${view.id} ${refreshes}`} view={view} params={params} />
        </main>
      </div>
    </>
  );
}

render(<App />, document.body);
