import { resolve } from "node:path";
import * as z from "zod/mini";
import type { Model } from "../../facts/spec/model.ts";
import { type InvariantVerdict, judgeSpec, type SpecSummary } from "../../facts/spec/verdicts.ts";
import { TrueupError } from "../../model/errors.ts";
import { nearest } from "../../model/nearest.ts";
import { requireReplaceable, SPEC_FORMAT, writeSpecVerdicts } from "../../store/facts/spec-verdicts.ts";
import { findRoot, requireFolder } from "../../store/workspace/layout.ts";
import { loadWorkspace } from "../../store/workspace/workspace.ts";
import { type Environment, invalidInput, operation } from "../operation.ts";
import { findSpecs } from "./spec-models.ts";

export interface SpecResult {
  format: string;
  version: number;
  /** Nothing is violated or at fault, and all that is required holds. Others may be inconclusive. */
  ok: boolean;
  verdicts: InvariantVerdict[];
  specs: SpecSummary[];
  /** The required invariants that do not hold. */
  unmet: string[];
}

const bound = z.optional(z.int().check(z.minimum(1), z.maximum(10_000_000)));

export const spec = operation({
  input: z.strictObject({
    paths: z._default(z.array(z.string()), []),
    requireHolds: z._default(z.array(z.string()), []),
    output: z.optional(z.string().check(z.minLength(1))),
    maxStates: bound,
    maxDepth: bound,
  }),
  readOnly: false,
  async run({ paths, requireHolds, output, maxStates, maxDepth }, environment): Promise<SpecResult> {
    const outputPath = output && resolve(environment.cwd, output);
    if (outputPath) requireReplaceable(outputPath, output);
    const models = paths.length > 0 ? await findSpecs(paths, environment) : await configuredSpecs(environment);
    const { verdicts, specs } = await judgeAll(models, { maxStates, maxDepth }, requireHolds);
    const unmet = [...new Set(requireHolds)].filter((name) =>
      verdicts.some((each) => each.invariant === name && each.verdict !== "holds"),
    );
    const isBroken =
      verdicts.some(({ verdict }) => verdict === "violated") || specs.some(({ faults }) => faults.length > 0);
    const result = { ...SPEC_FORMAT, ok: !isBroken && unmet.length === 0, verdicts, specs, unmet };
    if (outputPath) writeSpecVerdicts(outputPath, result);
    return result;
  },
});

async function configuredSpecs(environment: Environment): Promise<Model[]> {
  const root = findRoot(requireFolder(environment.cwd));
  const paths = root === undefined ? [] : (await loadWorkspace(root)).config.facts.specs;
  if (root !== undefined && paths.length > 0) return specsAt(root, paths, environment);
  throw invalidInput("No spec was named, and the configuration lists none.", "Name one: trueup facts spec PATH");
}

/** Each path is searched alone, so that one which holds no spec is an error even when another holds one. */
async function specsAt(root: string, paths: readonly string[], environment: Environment): Promise<Model[]> {
  const models = new Map<string, Model>();
  for (const path of paths) {
    for (const model of await findSpecs([path], { ...environment, cwd: root })) {
      model.close?.();
      models.set(model.file, model);
    }
  }
  return [...models.values()];
}

async function judgeAll(
  models: readonly Model[],
  bounds: Model["bounds"],
  required: readonly string[],
): Promise<Pick<SpecResult, "verdicts" | "specs">> {
  const judged: Awaited<ReturnType<typeof judgeSpec>>[] = [];
  try {
    requireKnown(required, models);
    for (const model of models) {
      judged.push(await judgeSpec(model, bounds));
      model.close?.();
    }
  } finally {
    for (const model of models) model.close?.();
  }
  return { verdicts: judged.flatMap(({ verdicts }) => verdicts), specs: judged.map(({ summary }) => summary) };
}

function requireKnown(required: readonly string[], models: readonly Model[]): void {
  const names = models.flatMap(({ invariants }) => invariants.map(({ name }) => name));
  const unknown = required.find((name) => !names.includes(name));
  if (unknown === undefined) return;
  throw new TrueupError({
    code: "unknown-invariant",
    message: `No invariant is named ${JSON.stringify(unknown)}.`,
    hint: `The nearest are: ${nearest(unknown, names)
      .map((name) => JSON.stringify(name))
      .join(", ")}`,
  });
}
