import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Location } from "../../model/finding.ts";
import { locatorHref, placeHref } from "../route.ts";

export type Tone = "good" | "warn" | "bad" | "plain";

const WORDS: Record<Exclude<Tone, "plain">, string[]> = {
  good: ["clean", "supported", "holds", "completed"],
  warn: ["LOW", "MEDIUM", "indirect", "not-provable", "inconclusive", "not-judged", "waiting", "interrupted"],
  bad: [
    "HIGH",
    "CRITICAL",
    "changed",
    "reworded",
    "gone",
    "refuted",
    "violated",
    "fails",
    "failed",
    "blocked",
    "refused",
    "unreadable",
  ],
};

/** A word that is not known is never green. */
export function toneOf(word: string): Tone {
  return (["good", "warn", "bad"] as const).find((tone) => WORDS[tone].includes(word)) ?? "plain";
}

export function Badge({ word, tone = toneOf(word) }: { word: string; tone?: Tone }) {
  return <span class={`badge ${tone}`}>{word}</span>;
}

export function Locator({ id }: { id: string }) {
  return (
    <a class="mono" href={locatorHref(id)}>
      {id}
    </a>
  );
}

export function Place({ at }: { at: Location }) {
  return (
    <a class="mono place" href={placeHref(at)}>
      {at.file}:{at.line}
    </a>
  );
}

export function Command({ text }: { text: string }) {
  const [label, setLabel] = useState("Copy");
  const copy = async (): Promise<void> => {
    setLabel(
      await navigator.clipboard.writeText(text).then(
        () => "Copied",
        () => "Select it",
      ),
    );
    setTimeout(() => setLabel("Copy"), 1500);
  };
  return (
    <div class="command">
      <code>{text}</code>
      {/^trueup .*$/.test(text) && (
        <button type="button" onClick={copy}>
          {label}
        </button>
      )}
    </div>
  );
}

/** A long list, some at a time. */
export function Paged<Item>(props: {
  items: readonly Item[];
  step?: number;
  children(item: Item, index: number): ComponentChildren;
}) {
  const { items, step = 50 } = props;
  const [shown, setShown] = useState(step);
  return (
    <>
      {items.slice(0, shown).map((item, index) => props.children(item, index))}
      {items.length > shown && (
        <button type="button" class="more" onClick={() => setShown(shown * 3)}>
          Show more ({items.length - shown} left)
        </button>
      )}
    </>
  );
}

export function Chip(props: { to: string; isOn: boolean; label: string; count?: number }) {
  return (
    <a class="chip" href={props.to} aria-current={props.isOn}>
      {props.label} {props.count !== undefined && <span class="muted">{props.count}</span>}
    </a>
  );
}

export function PathForm(props: { label: string; action: string; path?: string; onPath(path: string): void }) {
  const [typed, setTyped] = useState(props.path ?? "");
  return (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
        props.onPath(typed.trim());
      }}
    >
      <input
        aria-label={props.label}
        placeholder={props.label}
        size={36}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <button type="submit">{props.action}</button>
    </form>
  );
}
