import { asYielded, holds, type Successor, successors } from "./calls.ts";
import { decode, encode, tagged, Unstorable } from "./codec.ts";
import type { Declaration, Entry } from "./declaration.ts";
import type { Suspicion, Trouble } from "./protocol.ts";
import { identityOf } from "./state-tree.ts";

const ON_A_COPY =
  "behaves differently on a copy of the state: it depends on something outside the state, or compares objects by identity";
const BLIND = "never looks at the state. Only what is in the state is explored";
/** The sandbox marks the start of each function's body. */
const ALWAYS_TRUE = /^[^{=]*(?:=>|\{)(?:__reached\[\d+\]=1|[\s;,({])*(?:return )?true[\s;)}]*$/;

/** The search runs everything on copies. This walks the first states as the objects themselves, and compares. */
export class Audit {
  private readonly pending: Successor[];
  private readonly seen: Set<string>;
  private hasBegun = false;

  constructor(private readonly spec: Declaration) {
    this.pending = spec.initial.map((value) => ({ value, text: encode(value) }));
    this.seen = new Set(this.pending.map(({ text }) => text));
  }

  async next(): Promise<Suspicion | null> {
    const state = this.pending.shift();
    if (!state) return null;
    const isFirst = !this.hasBegun;
    this.hasBegun = true;
    for (const [index, invariant] of this.spec.invariants.entries()) {
      const trouble =
        isFirst && (await isBlind(invariant, state)) ? BLIND : await this.compareAnswers(invariant, state);
      if (trouble) return { kind: "invariants", index, trouble };
    }
    for (const [index, action] of this.spec.actions.entries()) {
      const trouble = await this.compareSuccessors(action, state);
      if (trouble) return { kind: "actions", index, trouble };
    }
    return null;
  }

  private async compareAnswers(invariant: Entry, { value, text }: Successor): Promise<string | undefined> {
    const copy = decode(text);
    const answer = await holds(invariant, copy);
    if (typeof answer !== "boolean" || encode(copy) !== text) return undefined;
    return (await holds(invariant, value)) === answer ? undefined : ON_A_COPY;
  }

  private async compareSuccessors(action: Entry, { value, text }: Successor): Promise<string | undefined> {
    const copy = decode(text);
    const ofCopy = await successors(action, copy, text);
    if ("trouble" in ofCopy) return undefined;
    // One that changes its argument would spoil the original for the actions after it.
    const real = encode(copy) === text ? await successors(action, value, text) : ofCopy;
    if ("trouble" in real || fingerprint(real) !== fingerprint(ofCopy)) return ON_A_COPY;
    for (const next of real.filter(({ text }) => !this.seen.has(text))) {
      const unstorable = troubleStoring(next.value);
      if (unstorable) return unstorable.trouble;
      this.seen.add(next.text);
      this.pending.push(asYielded(next));
    }
    return undefined;
  }
}

function troubleStoring(state: unknown): Trouble | undefined {
  try {
    tagged(state);
    return undefined;
  } catch (error) {
    if (error instanceof Unstorable) return { trouble: `gave a state that holds ${error.message}` };
    throw error;
  }
}

function fingerprint(states: readonly Successor[]): string {
  return states
    .map(({ text }) => identityOf(text))
    .sort()
    .join("\n");
}

/** Such an invariant watches a variable of some module, which the search neither stores nor restores. */
async function isBlind(invariant: Entry, { text }: Successor): Promise<boolean> {
  const copy = decode(text);
  if (ALWAYS_TRUE.test(String(invariant.body))) return false;
  if (typeof copy !== "object") return invariant.body.length === 0;
  let hasLooked = false;
  // A proxy asks its handler for a trap whenever anything is done with it.
  const note = () => {
    hasLooked = true;
  };
  const handler = new Proxy({}, { get: note });
  await holds(invariant, new Proxy(copy as object, handler));
  return !hasLooked;
}
