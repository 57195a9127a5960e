import { useState } from "preact/hooks";
import type { Row } from "../../agent/verdict.ts";
import { counted } from "../../model/wording.ts";
import { Changed } from "./code.tsx";
import { Badge } from "./inline.tsx";

const MARKS = { same: "", differs: "~", deleted: "−", inserted: "+" };
const CONTEXT_ROWS = 3;
const ROWS_AT_ONCE = 300;

function Cell({ text, other }: { text: string | null; other: string | null }) {
  if (text === null) return <td class="absent" />;
  return (
    <td>
      <div>
        <Changed text={text} other={other ?? text} />
      </div>
    </td>
  );
}

/** Two runs side by side. A long shared start is folded, so that the first divergence is in view. */
export function Alignment({ rows }: { rows: readonly Row[] }) {
  const first = rows.findIndex(({ relation }) => relation !== "same");
  const [start, setStart] = useState(Math.max(0, first - CONTEXT_ROWS));
  const [end, setEnd] = useState(start + ROWS_AT_ONCE);
  const fold = (label: string, onClick: () => void) => (
    <tr>
      <td colSpan={3} class="fold">
        <button type="button" class="link" onClick={onClick}>
          {label}
        </button>
      </td>
    </tr>
  );
  return (
    <div class="panel">
      <table class="alignment">
        <thead>
          <tr>
            <th>Baseline</th>
            <th aria-label="Relation" />
            <th>Candidate</th>
          </tr>
        </thead>
        <tbody>
          {start > 0 &&
            fold(`${counted(start, "earlier step")}, the same in both`, () =>
              setStart(Math.max(0, start - ROWS_AT_ONCE)),
            )}
        </tbody>
        {rows.slice(start, end).map(({ relation, a, b, rules = [] }, index) => (
          <tbody key={start + index} class={start + index === first ? "first" : undefined}>
            {(start + index === first || rules.length > 0) && (
              <tr>
                <td colSpan={3} class="notes">
                  {start + index === first && <strong>First divergence</strong>}
                  {rules.map((rule) => (
                    <Badge key={rule} word={rule} tone="plain" />
                  ))}
                </td>
              </tr>
            )}
            <tr class={relation}>
              <Cell text={a} other={b} />
              <td class="mark" aria-label={relation}>
                {MARKS[relation]}
              </td>
              <Cell text={b} other={a} />
            </tr>
          </tbody>
        ))}
        <tbody>
          {end < rows.length && fold(counted(rows.length - end, "later step"), () => setEnd(end + ROWS_AT_ONCE))}
        </tbody>
      </table>
    </div>
  );
}
