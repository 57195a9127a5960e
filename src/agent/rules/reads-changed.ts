import { paired } from "../effects/pairing.ts";
import { described, type Rule } from "./rule.ts";

export const readsChanged: Rule = {
  id: "reads-changed",
  severity: "LOW",
  aspect: "reads",
  doc: {
    what: "Reads are added, dropped, retried, reworded or made in another order.",
    why: "A read changes nothing. Where it mattered, a rule on the writes or the answer fires too.",
  },
  check({ a, b }) {
    const [inA = [], inB = []] = [a, b].map(({ calls }) => calls.filter(({ isWrite }) => !isWrite));
    const { pairs, onlyA, onlyB } = paired(inA, inB, [({ key }) => key]);
    const moved = pairs.find(([call], index) => {
      const [previous] = pairs[index - 1] ?? [];
      return previous?.dialogue === call.dialogue && previous.turnAt > call.turnAt;
    });
    return [
      ...onlyB.map((call) => ({ detail: () => `${described(call)} is added`, b: call.at })),
      ...onlyA.map((call) => ({ detail: () => `${described(call)} is dropped`, a: call.at })),
      ...(moved ? [{ detail: `${described(moved[1])} comes later`, a: moved[0].at, b: moved[1].at }] : []),
    ];
  },
};
