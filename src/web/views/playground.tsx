import { useEffect, useRef, useState } from "preact/hooks";
import type { Example, PlaygroundResult, TypedFile } from "../../app/ui/playground.ts";
import type { Location } from "../../model/finding.ts";
import { useAnswer } from "../api.ts";
import { BlindSpots, CardHead, Trail } from "../parts/card.tsx";
import { Lines, revealFocus } from "../parts/code.tsx";
import { Badge, Paged } from "../parts/inline.tsx";
import { Await, Problem } from "../parts/states.tsx";
import { go, type ViewProps } from "../route.ts";

const TYPING_MS = 250;

/** Edits last as long as the tab does. */
function draftOf(example: Example): TypedFile[] {
  const texts: Record<string, string> = JSON.parse(sessionStorage.getItem(`draft ${example.id}`) ?? "{}");
  return example.files.map(({ name, text }) => ({ name, text: texts[name] ?? text }));
}

function Results({ result, onStep }: { result: PlaygroundResult; onStep(at: Location): void }) {
  const { cards, verdicts, claimsProblem, blindSpots } = result;
  return (
    <>
      <BlindSpots spots={blindSpots} onStep={onStep} />
      <section class="panel body" aria-label="Claims">
        <h2>Claims</h2>
        {claimsProblem && <Problem error={claimsProblem} />}
        {verdicts.length === 0 && !claimsProblem && (
          <p class="muted">Write a claim in review.json to have it judged.</p>
        )}
        {verdicts.map(({ verdict, name, at, evidence }, index) => (
          <div class="entry" key={index}>
            <p>
              <Badge word={verdict} />{" "}
              <button type="button" class="link mono" onClick={() => onStep(at)}>
                {name}
              </button>
            </p>
            <p>{evidence.summary}</p>
            {verdict !== "supported" && <Trail steps={evidence.trail} onStep={onStep} />}
            {evidence.calls && (
              <pre class="witness">{evidence.calls.map(({ call, outcome }) => `${call} → ${outcome}`).join("\n")}</pre>
            )}
          </div>
        ))}
      </section>
      <section class="panel choices" aria-label="Cards">
        <h2>Cards</h2>
        {cards.length === 0 && (
          <p class="muted">None. Try a parameter that is never used, or a field that is never read.</p>
        )}
        <Paged items={cards}>
          {(card) => (
            <button type="button" key={card.id} onClick={() => onStep(card.location)}>
              <CardHead card={card} />
            </button>
          )}
        </Paged>
      </section>
    </>
  );
}

function Bench({ example, examples }: { example: Example; examples: Example[] }) {
  const [files, setFiles] = useState(() => draftOf(example));
  const [place, setPlace] = useState<{ file?: string; line?: number }>({});
  const answer = useAnswer("playground", { files }, TYPING_MS);
  const box = useRef<HTMLDivElement>(null);
  const open = (files.find(({ name }) => name === place.file) ?? files[0]) as TypedFile;
  useEffect(() => revealFocus(box.current), [place]);
  const save = (edited: TypedFile[]): void => {
    setFiles(edited);
    setPlace({ file: open.name });
    sessionStorage.setItem(
      `draft ${example.id}`,
      JSON.stringify(Object.fromEntries(edited.map(({ name, text }) => [name, text]))),
    );
  };
  const cards = answer.isStale ? [] : (answer.value?.cards ?? []);
  return (
    <>
      <div class="row">
        <select
          aria-label="Example"
          value={example.id}
          onChange={(event) => go("playground", { example: event.currentTarget.value })}
        >
          {examples.map(({ id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
        </select>
        <button type="button" onClick={() => save(example.files)}>
          Reset
        </button>
        <span class="muted grow">Edit the code or the claims. Your repository is neither read nor written.</span>
        <span class="muted" role="status">
          {answer.isStale ? "Analysing…" : "Up to date"}
        </span>
      </div>
      <div class="halves wide-first">
        <div class="panel sticky">
          <div class="bar tabs">
            {files.map(({ name }) => (
              <button
                type="button"
                key={name}
                class="mono"
                aria-pressed={name === open.name}
                onClick={() => setPlace({ file: name })}
              >
                {name}
              </button>
            ))}
          </div>
          <div class="code" ref={box}>
            <div class="editor">
              <div aria-hidden="true">
                <Lines
                  path={open.name}
                  text={open.text}
                  line={place.line}
                  marked={cards.flatMap(({ location }) => (location.file === open.name ? [location.line] : []))}
                />
              </div>
              <textarea
                key={open.name}
                aria-label={`Text of ${open.name}`}
                spellcheck={false}
                autocapitalize="off"
                wrap="off"
                value={open.text}
                onInput={({ currentTarget }) =>
                  save(files.map((file) => (file === open ? { ...file, text: currentTarget.value } : file)))
                }
              />
            </div>
          </div>
        </div>
        <Await answer={answer} doing="Starting the analysis">
          {(result) => <Results result={result} onStep={setPlace} />}
        </Await>
      </div>
    </>
  );
}

export function Playground({ params }: ViewProps) {
  return (
    <Await answer={useAnswer("examples", {})} doing="Loading the examples">
      {(examples) => {
        const example = (examples.find(({ id }) => id === params.example) ?? examples[0]) as Example;
        return <Bench key={example.id} example={example} examples={examples} />;
      }}
    </Await>
  );
}
