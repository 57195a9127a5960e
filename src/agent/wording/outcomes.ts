import { stemmer } from "stemmer";
import { groupBy } from "../../model/order.ts";

/**
 * Outcomes that exclude each other. They are kept apart from the lexicon's opposites, which share a stem, because "not
 * cancelled" does not say "confirmed". Pairs that only change the speaker, as "sent" and "received" do, are left out.
 */
const CONTRARIES = `refunded,reimbursed,credited:charged,billed deposited:withdrawn,withdrew owed,due,outstanding:paid,settled
  confirmed,booked,scheduled,renewed,placed:cancelled,canceled approved:revoked,cancelled,canceled,pending
  created,saved,restored,kept,added:deleted,discarded,erased started,resumed,running:stopped,paused,halted
  completed,finished:pending,aborted,abandoned allowed:blocked,banned won,found,gained:lost raised,rose:lowered,reduced,fell,dropped
  extended:shortened valid,active:expired,suspended merged,applied:reverted fixed,working:broken
  early:late,delayed faster:slower cheaper:dearer,pricier larger,bigger:smaller longer:shorter full:empty public:private
  required,mandatory:optional right:wrong`;
/** Each pair makes opposites of one root: "upgraded" and "downgraded", "connected" and "disconnected". */
const PREFIXES = [
  ["", "dis"],
  ["", "de"],
  ["up", "down"],
  ["over", "under"],
  ["on", "off"],
  ["im", "ex"],
  ["en", "de"],
  ["pro", "de"],
] as const;
/** Roots for which a prefix makes no opposite. */
const FALSE_ROOTS =
  /^(?:plai|cover|patch|charg|solv|clos|count|posit|sign|part|fin|clar|not|limit|termin|pos|tail|duc|vis|liver)/;

const MARKED = new RegExp(`^(?:${PREFIXES.map(([, second]) => second).join("|")})`);

let listed: Map<string, string[][]> | undefined;

/** The stems that would say the opposite of this one. Most of those that a prefix gives are no words. */
export function contrariesOf(stem: string): string[] {
  const prefixed = PREFIXES.flatMap(([a, b]) => [...swapped(stem, a, b), ...swapped(stem, b, a)]);
  return [...listedFor(stem), ...prefixed];
}

/** Being contrary is mutual, so it is enough to look from one side. Most stems have none to look for. */
export function contrariesToSeek(stem: string): string[] {
  return MARKED.test(stem) ? contrariesOf(stem) : listedFor(stem);
}

function listedFor(stem: string): string[] {
  listed ??= groupBy(listedPairs(), ([word]) => word as string);
  return (listed.get(stem) ?? []).map(([, other]) => other as string);
}

function swapped(stem: string, prefix: string, other: string): string[] {
  const root = stem.slice(prefix.length);
  return stem.startsWith(prefix) && root.length > 3 && !FALSE_ROOTS.test(root) ? [other + root] : [];
}

function listedPairs(): string[][] {
  const stemsOf = (words = ""): string[] => words.split(",").map((word) => stemmer(word));
  return CONTRARIES.split(/\s+/).flatMap((entry) => {
    const [these = [], those = []] = entry.split(":").map(stemsOf);
    return these.flatMap((a) =>
      those.flatMap((b) => [
        [a, b],
        [b, a],
      ]),
    );
  });
}
