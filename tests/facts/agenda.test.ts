import { expect, test } from "vitest";
import { BASIS, type Card, ranked } from "../../src/facts/agenda.ts";

function card(id: string, kind: string, interest: number, keys: Partial<Card> = {}): Card {
  const location = { file: `${id}.ts`, line: 1 };
  return { id, kind, interest, basis: BASIS.static, package: id, location, summary: "", evidence: [], ...keys };
}

const many = (count: number, make: (id: string) => Card): Card[] =>
  Array.from({ length: count }, (_, index) => make(`many${index}`));
const positionOf = (id: string, cards: Card[]): number => ranked(cards).findIndex((each) => each.id === id);

test("one function's cards do not crowd out another's", () => {
  const crowd = many(20, (param) => card(param, "unused-param", 82, { package: "a", binding: "wide", param }));
  expect(positionOf("other", [...crowd, card("other", "boundary-field", 66)])).toBe(1);
});

test("no kind fills the first page", () => {
  const crowd = many(300, (id) => card(id, "dead-field", 84, { struct: id, field: id }));
  expect(positionOf("seen", [...crowd, card("seen", "observed-constant", 50)])).toBeLessThan(30);
});

test("a name that is unused everywhere is a habit", () => {
  const crowd = many(40, (id) => card(id, "unused-param", 76, { binding: id, param: "context" }));
  const other = card("other", "unused-param", 76, { binding: "total", param: "discount" });
  expect(positionOf("other", [...crowd, other])).toBeLessThan(15);
});

test("routine cards come after every repeat of a telling one", () => {
  const crowd = many(300, (param) => card(param, "unused-param", 22, { package: "a", binding: "wide", param }));
  expect(positionOf("label", [card("label", "dead-field", 19), ...crowd])).toBe(300);
});
