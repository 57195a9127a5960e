import { groupBy } from "../../model/order.ts";
import { type Clause, identifiersIn, topicOf } from "./clauses.ts";
import { type Figure, isSameFigure } from "./figures.ts";

const DIRECTIONS = ["from", "to"];

/** Two texts with the same figures may still give them to other subjects. Returns a figure and the one now in its place. */
export function movedFigures(before: readonly Clause[], after: readonly Clause[]): [Figure, Figure] | undefined {
  const [a, b] = [bindingsOf(before), bindingsOf(after)];
  const changes = [...a].flatMap(([anchor, old]) => {
    const now = b.get(anchor);
    return now && !isSameFigure(old, now) ? [{ anchor, old, now }] : [];
  });
  const moves = new Set(changes.map(({ old, now }) => `${old.value} ${now.value}`));
  // One word may drift to another clause in rewording. A whole clause does not, and nor do two words trade places.
  const found = changes.find(
    ({ anchor, old, now }) => anchor.startsWith("clause") || moves.has(`${now.value} ${old.value}`),
  );
  return found && [found.old, found.now];
}

/** Two that differ are enough to show that a word goes with no one figure. */
function twoOfEachSort(figures: readonly Figure[]): Figure[] {
  return [...groupBy(figures, ({ sort }) => sort).values()].flatMap((all) => {
    const first = all[0] as Figure;
    const other = all.find((figure) => !isSameFigure(first, figure));
    return other ? [first, other] : [first];
  });
}

/** For each word, and each whole clause, the one figure of each sort that it goes with. */
function bindingsOf(clauses: readonly Clause[]): Map<string, Figure> {
  const bindings = clauses.flatMap((clause) => {
    const names = identifiersIn(clause);
    const topic = topicOf(clause);
    const directed = clause.figures
      .filter(({ follows }) => DIRECTIONS.includes(follows))
      .map((figure) => ({ anchor: `direction ${figure.follows} ${figure.sort}`, figure }));
    const beside = twoOfEachSort(clause.figures).flatMap((figure) => {
      if (figure.sort === "name") return [];
      const words = (figure.sort === "identifier" ? clause.stems : [...clause.stems, ...names]).map(
        (word) => `word ${word}`,
      );
      const whole = topic.includes(" ") || names.length > 0 ? [`clause ${topic}`] : [];
      return [...words, ...whole].map((anchor) => ({ anchor: `${anchor} ${figure.sort}`, figure }));
    });
    return [...directed, ...beside];
  });
  const unambiguous = [...groupBy(bindings, ({ anchor }) => anchor)].flatMap(([anchor, all]) => {
    const { figure } = all[0] as (typeof all)[number];
    return all.every((other) => isSameFigure(figure, other.figure)) ? [[anchor, figure] as const] : [];
  });
  return new Map(unambiguous);
}
