import { groupBy } from "../../model/order.ts";
import type { CallEvent } from "./events.ts";

interface Place {
  index: number;
  call: CallEvent;
}

type Extremes = Map<string, { firsts: Place[]; lasts: Place[] }>;

/** Whether some tool precedes another in `a` and follows it in `b`, each time outside one parallel group. */
export function isOrderSwapped(a: readonly CallEvent[], b: readonly CallEvent[]): boolean {
  if (a.length === b.length && a.every((call, index) => call.tool_name === b[index]?.tool_name)) return false;
  const [inA, inB] = [extremesOf(a), extremesOf(b)];
  const shared = [...inA].flatMap(([name, placesA]) => {
    const placesB = inB.get(name);
    return placesB ? [{ a: placesA, b: placesB }] : [];
  });
  return shared.some((x) =>
    shared.some((y) => x !== y && precedes(x.a.firsts, y.a.lasts) && precedes(y.b.firsts, x.b.lasts)),
  );
}

/** Of a tool's calls, only the outermost and the outermost of another group can matter. */
function extremesOf(calls: readonly CallEvent[]): Extremes {
  const outermost = (places: Place[]): Place[] => {
    const first = places[0] as Place;
    const other = places.find((place) => place !== first && !areParallel(first, place));
    return other ? [first, other] : [first];
  };
  const places = calls.map((call, index) => ({ call, index }));
  const byTool = [...groupBy(places, ({ call }) => call.tool_name)];
  return new Map(byTool.map(([name, all]) => [name, { firsts: outermost(all), lasts: outermost(all.toReversed()) }]));
}

function precedes(firsts: readonly Place[], lasts: readonly Place[]): boolean {
  return firsts.some((first) => lasts.some((last) => first.index < last.index && !areParallel(first, last)));
}

function areParallel(x: Place, y: Place): boolean {
  return x.call.parallel_group !== null && x.call.parallel_group === y.call.parallel_group;
}
