import type { ShowResult } from "../../app/code/show.ts";
import { useAnswer } from "../api.ts";
import { href } from "../route.ts";
import { SourceFile } from "./code.tsx";
import { Badge, Locator, Paged, Place } from "./inline.tsx";
import { Await } from "./states.tsx";

interface Related {
  id: string;
  word?: string;
  note?: string;
}

type Detailed = Extract<ShowResult, { view: "belief" | "symbol" | "file" }>;

function listsOf(shown: Detailed): Record<string, Related[]> {
  const plain = (ids: readonly string[] = []): Related[] => ids.map((id) => ({ id }));
  const scenarios = plain(shown.scenarios);
  if (shown.view === "belief")
    return {
      Links: shown.links.map(({ to, now, state, why }) => ({ id: now ?? to, word: state, note: why })),
      Serves: plain(shown.serves),
      "Served by": shown.servedBy.map(({ id, statement }) => ({ id, note: statement })),
      Supersedes: plain(shown.supersedes),
      "Superseded by": plain(shown.supersededBy),
      Scenarios: scenarios,
    };
  const governed = {
    "Governed by": shown.governedBy.map(({ id, state, statement }) => ({ id, word: state, note: statement })),
    Scenarios: scenarios,
  };
  if (shown.view === "file")
    return {
      ...governed,
      Symbols: shown.symbols,
      Imports: plain(shown.imports),
      "Imported by": plain(shown.importedBy),
    };
  return {
    ...governed,
    "Used by": shown.incoming.map(({ from, guess }) => ({ id: from, word: guess && "guess" })),
    Uses: shown.outgoing.map(({ to, guess }) => ({ id: to, word: guess && "guess" })),
    Members: shown.members,
  };
}

function Heading({ shown }: { shown: Detailed }) {
  if (shown.view !== "belief") return <h2 class="mono">{shown.view === "symbol" ? shown.signature : shown.id}</h2>;
  return (
    <>
      <p class="row">
        {[shown.kind, ...shown.labels].map((word) => (
          <Badge key={word} word={word} tone="plain" />
        ))}
        <Place at={shown} />
        <a href={href("drift", { from: shown.id })}>Its drift</a>
      </p>
      <p class="prose">{shown.text}</p>
      {shown.evidence && (
        <>
          <h3 class="label">Evidence{shown.sufficient && ", declared sufficient"}</h3>
          <pre class="witness">{shown.evidence.join("\n")}</pre>
        </>
      )}
    </>
  );
}

function LinkedSource({ id }: { id: string }) {
  return (
    <Await answer={useAnswer("show", { locator: id })} doing="Finding the linked code">
      {(code) => (code.view === "symbol" || code.view === "file") && <SourceOf shown={code} />}
    </Await>
  );
}

/** For a belief, the code of its first link, or else its own file. */
function SourceOf({ shown }: { shown: Detailed }) {
  if (shown.view === "file") return <SourceFile path={shown.id.slice("file:".length)} />;
  if (shown.view === "symbol") return <SourceFile path={shown.path} line={shown.line} />;
  const link = shown.links.find(({ state }) => !["gone", "proposed", "retired"].includes(state));
  return link ? <LinkedSource id={link.now ?? link.to} /> : <SourceFile path={shown.file} line={shown.line} />;
}

/** All that is known of one node, with the neighbours that the drawing leaves out. */
export function Details({ shown }: { shown: ShowResult }) {
  if (shown.view !== "belief" && shown.view !== "symbol" && shown.view !== "file") return null;
  const lists = Object.entries(listsOf(shown)).filter(([, items]) => items.length > 0);
  return (
    <div class="halves" key={shown.id}>
      <section class="panel body">
        <Heading shown={shown} />
        {shown.claims && <h3 class="label">Claims</h3>}
        {shown.claims?.map(({ says, location }) => (
          <p class="row" key={says}>
            <code>{says}</code> <Place at={location} />
          </p>
        ))}
        {lists.map(([title, items]) => (
          <div class="stack tight" key={title}>
            <h3 class="label">
              {title} ({items.length})
            </h3>
            <Paged items={items} step={8}>
              {({ id, word, note }, index) => (
                <p key={index}>
                  {word && <Badge word={word} />} <Locator id={id} /> <span class="muted">{note}</span>
                </p>
              )}
            </Paged>
          </div>
        ))}
      </section>
      <SourceOf shown={shown} />
    </div>
  );
}
