import { diffWordsWithSpace } from "diff";
import type { ComponentChild } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { useAnswer } from "../api.ts";
import { Await } from "./states.tsx";

const KEYWORDS =
  "as async await break case catch class const continue def elif else enum export extends false fn for from func function if impl import in interface let match new null package pub raise return static struct switch throw true try type undefined void while with yield False None True";
const HASH_COMMENTS = /\.(?:bosatsu|py|rb|sh|ya?ml|toml)$/;
const PROSE = /\.(?:md|txt)$/;
const KINDS = ["comment", "string", "keyword", "number"];
const MAX_COLOURED = 300_000;
const MAX_LINES = 4000;

function tokensIn(path: string): RegExp {
  const comment = HASH_COMMENTS.test(path) ? /#.*/ : /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
  const string = /"""[\s\S]*?(?:"""|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|`[^`]*`/;
  return new RegExp(
    `(${comment.source})|(${string.source})|\\b(${KEYWORDS.replaceAll(" ", "|")})\\b|\\b(\\d[\\d_.]*)`,
    "g",
  );
}

/** Each line's text, with its comments, strings, keywords and numbers marked. */
function colouredLines(path: string, text: string): ComponentChild[][] {
  const lines: ComponentChild[][] = [[]];
  const add = (piece: string, kind?: string): void => {
    for (const [index, part] of piece.split("\n").entries()) {
      if (index > 0) lines.push([]);
      if (part !== "") lines.at(-1)?.push(kind ? <span class={kind}>{part}</span> : part);
    }
  };
  let end = 0;
  for (const match of PROSE.test(path) || text.length > MAX_COLOURED ? [] : text.matchAll(tokensIn(path))) {
    add(text.slice(end, match.index));
    add(match[0], KINDS[match.slice(1).findIndex(Boolean)]);
    end = match.index + match[0].length;
  }
  add(text.slice(end));
  return lines;
}

interface Marks {
  /** The line to bring into view. */
  line?: number;
  /** Others that matter. */
  marked?: readonly number[];
}

export function Lines({ path, text, line, marked = [] }: { path: string; text: string } & Marks) {
  const lines = useMemo(() => colouredLines(path, text), [path, text]);
  const first = lines.length > MAX_LINES ? Math.max(0, (line ?? 0) - MAX_LINES / 2) : 0;
  const shown = lines.slice(first, first + MAX_LINES);
  const classOf = (number: number): string =>
    number === line ? "line focus" : marked.includes(number) ? "line marked" : "line";
  return (
    <div class="lines">
      {shown.map((parts, index) => (
        <div key={index} class={classOf(first + index + 1)} data-line={first + index + 1}>
          {parts}
        </div>
      ))}
      {shown.length < lines.length && (
        <div class="line comment">{lines.length - shown.length} more lines are not shown.</div>
      )}
    </div>
  );
}

/** Scrolls the box alone: `scrollIntoView` would move the page too. */
export function revealFocus(box: HTMLElement | null): void {
  const focus = box?.querySelector<HTMLElement>(".focus");
  if (box && focus) box.scrollTop = focus.offsetTop - box.clientHeight / 3;
}

export function SourceFile({ path, ...marks }: { path: string } & Marks) {
  const answer = useAnswer("source", { path });
  const box = useRef<HTMLElement>(null);
  useEffect(() => revealFocus(box.current), [answer.value, marks.line]);
  return (
    <Await answer={answer} doing="Reading the file">
      {(file) => (
        <div class="panel">
          <div class="bar mono">{file.path}</div>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
          <section class="code" ref={box} tabIndex={0} aria-label={`Source of ${file.path}`}>
            <Lines path={file.path} text={file.text.replace(/\n$/, "")} {...(file.path === path && marks)} />
          </section>
        </div>
      )}
    </Await>
  );
}

const DIFF_LINES: Record<string, string> = { "+": "added", "-": "removed", "@": "comment" };

export function Diff({ text }: { text: string }) {
  return (
    <div class="diff">
      {text.split("\n").map((line, index) => (
        <div key={index} class={DIFF_LINES[line.charAt(0)]}>
          {line || " "}
        </div>
      ))}
    </div>
  );
}

/** Past this, two texts have too little in common for marks to help. */
const MAX_EDITS = 300;

/** `text`, with the words marked in which it differs from `other`. */
export function Changed({ text, other }: { text: string; other: string }) {
  const pieces = diffWordsWithSpace(other, text, { maxEditLength: MAX_EDITS })?.filter(({ removed }) => !removed);
  return <>{pieces?.map(({ value, added }, index) => (added ? <mark key={index}>{value}</mark> : value)) ?? text}</>;
}
