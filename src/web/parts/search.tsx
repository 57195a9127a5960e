import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAnswer } from "../api.ts";
import { locatorHref } from "../route.ts";
import { Await } from "./states.tsx";

const TYPING_MS = 120;

function Matches({ text, field, onChosen }: { text: string; field: HTMLInputElement; onChosen(): void }) {
  const answer = useAnswer("search", { text }, TYPING_MS);
  const [active, setActive] = useState(0);
  // Enter may come before the answer does, and then it means the best match of that answer.
  const [isEntered, setEntered] = useState(false);
  const matches = answer.value?.matches ?? [];
  // Plain effects wait for the next frame, and a quick typist's Enter would be lost before them.
  useLayoutEffect(() => {
    setActive(0);
    setEntered(false);
  }, [text]);
  useEffect(() => {
    const chosen = isEntered && !answer.isStale && matches[active];
    if (!chosen) return;
    location.hash = locatorHref(chosen.id);
    onChosen();
  });
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (event.key === "Enter") setEntered(true);
      if (!step || matches.length === 0) return;
      event.preventDefault();
      setActive((index) => (index + step + matches.length) % matches.length);
    };
    field.addEventListener("keydown", onKey);
    return () => field.removeEventListener("keydown", onKey);
  }, [matches.length]);
  useEffect(() => {
    field.setAttribute("aria-activedescendant", `match-${active}`);
    document.getElementById(`match-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [active]);
  return (
    <div
      class="matches"
      id="matches"
      role="listbox"
      tabIndex={-1}
      aria-label="Matches"
      onMouseDown={(event) => event.preventDefault()}
    >
      <Await answer={answer} doing="Indexing">
        {({ total }) => (
          <>
            {matches.map(({ id, kind, name, detail }, index) => (
              <a
                key={id}
                id={`match-${index}`}
                role="option"
                aria-selected={index === active}
                tabIndex={-1}
                href={locatorHref(id)}
                onClick={onChosen}
              >
                <span class="mono">{name}</span> <span class="muted">{kind}</span>
                <small>{detail}</small>
              </a>
            ))}
            {total === 0 && <p class="muted">No belief, symbol or file holds all of these words.</p>}
            {total > matches.length && (
              <p class="muted">{total - matches.length} more. Add a word, such as a folder.</p>
            )}
          </>
        )}
      </Await>
    </div>
  );
}

export function Search() {
  const [text, setText] = useState("");
  const [field, setField] = useState<HTMLInputElement>();
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== "/" || (event.target as Element).matches("input, textarea, select")) return;
      event.preventDefault();
      input.current?.focus();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  const close = (): void => {
    setText("");
    document.querySelector("main")?.focus({ preventScroll: true });
  };
  return (
    <search class="search">
      <input
        ref={input}
        role="combobox"
        aria-label="Search beliefs, symbols and files"
        aria-controls="matches"
        aria-expanded={field !== undefined}
        placeholder="Search beliefs, symbols and files"
        maxLength={500}
        autocomplete="off"
        spellcheck={false}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onFocus={(event) => setField(event.currentTarget)}
        onBlur={() => setField(undefined)}
        onKeyDown={(event) => event.key === "Escape" && close()}
      />
      <kbd>/</kbd>
      {field && <Matches text={text} field={field} onChosen={close} />}
    </search>
  );
}
