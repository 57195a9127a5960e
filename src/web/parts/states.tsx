import type { ComponentChildren } from "preact";
import type { Pending } from "../api.ts";
import { href } from "../route.ts";
import { Command } from "./inline.tsx";

export function Empty(props: { title: string; commands?: string[]; children: ComponentChildren }) {
  return (
    <section class="empty">
      <h2>{props.title}</h2>
      <p>{props.children}</p>
      {props.commands?.map((text) => (
        <Command key={text} text={text} />
      ))}
    </section>
  );
}

export function Problem({ error }: { error: { code?: string; message: string; hint: string } }) {
  if (error.code === "no-workspace")
    return (
      <Empty title="This repository has no workspace yet" commands={["trueup init"]}>
        Create one, and press Refresh. Fact cards, specs and the playground work without it.
      </Empty>
    );
  if (error.code === "no-sources")
    return (
      <Empty title="There is no TypeScript, JavaScript or Bosatsu here">
        Facts are read from those languages. Name another folder, or try the <a href={href("playground")}>playground</a>
        .
      </Empty>
    );
  return (
    <div class="notice bad" role="alert">
      <strong>{error.message}</strong>
      <p>{error.hint}</p>
    </div>
  );
}

/** While a newer answer is on its way, the old one stays, dimmed. */
export function Await<Value>(props: {
  answer: Pending<Value>;
  doing: string;
  children(value: Value): ComponentChildren;
}) {
  const { value, error, isStale } = props.answer;
  if (value === undefined && !error)
    return (
      <p class="waiting" role="status" aria-busy="true">
        {props.doing}…
      </p>
    );
  return (
    <div class="answer" aria-busy={isStale}>
      {error ? <Problem error={error} /> : props.children(value as Value)}
    </div>
  );
}
