import type { Finding } from "../../model/finding.ts";
import { href } from "../route.ts";
import { Diff } from "./code.tsx";
import { Badge, Command, Locator, Place } from "./inline.tsx";

export function FindingCard({ finding, isOpen }: { finding: Omit<Finding, "part">; isOpen: boolean }) {
  const { severity, rule, message, location, belief, governing, diff, evidence = [], fix, couldNotRun } = finding;
  return (
    <details class="panel finding" open={isOpen}>
      <summary>
        {couldNotRun ? <Badge word="could not run" tone="bad" /> : <Badge word={severity} />}
        <span class="grow">{message}</span>
        <span class="muted mono">{rule}</span>
      </summary>
      <div class="body">
        {belief && (
          <blockquote>
            <Locator id={belief} /> {governing}
          </blockquote>
        )}
        <p class="row">
          <Place at={location} />
          {rule === "invariant-violated" && <a href={href("specs")}>See the counterexample</a>}
        </p>
        {diff && <Diff text={diff} />}
        {evidence.length > 0 && <pre class="witness">{evidence.join("\n")}</pre>}
        {fix && <Command text={fix} />}
      </div>
    </details>
  );
}
