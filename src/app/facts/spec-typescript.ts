import { EVERYTHING, type Footprints, type Path } from "../../facts/spec/footprint.ts";
import { hasTrouble, type Model, type Named, type State, type Visit } from "../../facts/spec/model.ts";
import { functionsAt, type KindsAt, type PartKind, readsOf, writesOf } from "../../facts/spec/typescript/footprints.ts";
import type { StateFunction } from "../../facts/spec/typescript/uses.ts";
import type { OpenedProgram } from "../../facts/typescript/opened.ts";
import { ProjectModules } from "../../facts/typescript/sampling/modules.ts";
import type { Declared, FunctionSource, Opened } from "../../system/spec-guest/protocol.ts";
import { describeState, identityOf, type Tree, treeOf } from "../../system/spec-guest/state-tree.ts";
import { SpecSandbox } from "./spec-sandbox.ts";

const AUDITED_STATES = 300;

export function typeScriptModel(program: OpenedProgram, file: string): Model {
  const sandbox = new SpecSandbox(program, file);
  let spec: Opened;
  try {
    spec = sandbox.open();
  } catch (error) {
    sandbox.close();
    throw error;
  }
  const named = ({ name, body }: Declared): Named => ({
    name,
    location: program.files.some(({ path }) => path === body.file)
      ? { file: body.file as string, line: body.line ?? 1 }
      : { file, line: 1 },
  });
  const lists = { actions: spec.actions.map(named), invariants: spec.invariants.map(named) };
  let batchSize = Number.POSITIVE_INFINITY;

  /** One call at a time, to learn which of them is stopped. */
  const visitAlone = (state: State, invariants: readonly number[], actions: readonly number[]): Visit => {
    const only = <Key extends keyof Visit>(key: Key, index: number) => {
      const visited = sandbox.call(
        "visit",
        [state],
        key === "invariants" ? [index] : [],
        key === "actions" ? [index] : [],
      );
      return ("trouble" in visited ? visited : visited.visits[0]?.[key][0]) as Visit[Key][number];
    };
    return {
      invariants: invariants.map((index) => only("invariants", index)),
      actions: actions.map((index) => only("actions", index)),
    };
  };

  return {
    name: file,
    file,
    initial: spec.initial,
    ...lists,
    bounds: spec.bounds,
    async visit(states, { invariants, withActions }) {
      const actions = withActions ? [...spec.actions.keys()] : [];
      const batch = states.slice(0, batchSize);
      const visited = sandbox.call("visit", batch, invariants, actions);
      if (!("trouble" in visited)) return visited.visits;
      const visits: Visit[] = [];
      for (const state of batch) {
        visits.push(visitAlone(state, invariants, actions));
        if (hasTrouble(visits.at(-1) as Visit)) return visits;
      }
      // No one call is at fault, so the batch was too much work.
      batchSize = Math.ceil(batch.length / 8);
      return visits;
    },
    identity: identityOf,
    describe: describeState,
    replay: async (steps, invariant) => sandbox.replay(steps, invariant),
    async audit() {
      // Each state costs an audit two calls of everything.
      const count = Math.ceil(Math.min(batchSize, AUDITED_STATES) / 10);
      for (let done = 0; done < AUDITED_STATES; done += count) {
        const found = sandbox.call("audit", count);
        // A stop here lies past the states that the search reached, or it would have met it first.
        if (found)
          return "kind" in found
            ? { trouble: found.trouble, culprit: lists[found.kind][found.index] as Named }
            : undefined;
      }
      return undefined;
    },
    footprints: async () => footprintsOf(program, spec),
    close: () => sandbox.close(),
  };
}

function footprintsOf(program: OpenedProgram, spec: Opened): Footprints {
  const trees = spec.initial.map(treeOf);
  const kindsAt: KindsAt = (path) => trees.map((tree) => kindAt(tree, path));
  // Through an object that two fields share, a write to one changes the other.
  const sharesParts = trees.some((tree) => JSON.stringify(tree).includes('["ref",'));
  const modules = new ProjectModules(program);
  const over = ({ file = "", line = 0, text }: FunctionSource, analyse: (code: StateFunction) => Path[]): Path[] => {
    const own = modules.fileAt(file);
    const translated = modules.source(file);
    const linesOf = (code: string) => code.split("\n").length;
    // Where the compiler had to translate the file, lines have moved, and another function may stand on this one.
    const keepsLines =
      own &&
      "code" in translated &&
      !modules.instrumented(own).needsCompiler &&
      linesOf(translated.code) === linesOf(modules.instrumented(own).text);
    const candidates = keepsLines && !sharesParts ? functionsAt(program, own.source, line, text) : [];
    return candidates.length > 0 ? candidates.flatMap(analyse) : EVERYTHING;
  };
  return {
    reads: spec.invariants.map(({ body }) => over(body, (code) => readsOf(program, code, kindsAt))),
    writes: spec.actions.map(({ body, guard }) => [
      ...over(body, (code) => writesOf(program, code, "action", kindsAt)),
      ...(guard ? over(guard, (code) => writesOf(program, code, "guard", kindsAt)) : []),
    ]),
  };
}

function kindAt(tree: Tree, [key, ...rest]: Path): PartKind {
  if (!Array.isArray(tree) || tree[0] === "atom" || tree[0] === "symbol") return "primitive";
  if (tree[0] !== "object" || tree[1] !== "")
    return key === undefined && (tree[0] === "items" || tree[0] === "map") ? "collection" : "other";
  if (key === undefined) return { keys: tree[2].map(([name]) => name) };
  return kindAt(tree[2].find(([name]) => name === key)?.[1] ?? null, rest);
}
