import * as z from "zod/mini";
import { findRoot } from "../../store/workspace/layout.ts";
import { loadConfig } from "../../store/workspace/workspace.ts";
import { type ExploreResult, explore } from "../facts/explore.ts";
import { type SpecResult, spec } from "../facts/spec.ts";
import { operation } from "../operation.ts";
import { flag, name } from "../schemas.ts";
import { requireVisible } from "./source.ts";

const PAGE = 50;

export const cards = operation({
  input: z.strictObject({
    path: z.optional(name),
    kind: z.optional(name),
    card: z.optional(name),
    offset: z.optional(z.int()),
    sample: flag,
  }),
  readOnly: true,
  async run({ path, kind, card, offset, sample }, environment): Promise<ExploreResult> {
    const paths = path === undefined ? [] : [await requireVisible(environment.cwd, path)];
    const kinds = kind === undefined ? [] : [kind];
    const sampling = sample ? "default" : "off";
    return explore.run({ paths, kinds, card, offset, sampling, agenda: true, limit: PAGE }, environment);
  },
});

/** Those at `path`, or else the configured ones. Null if there is none to judge. */
export const specs = operation({
  input: z.strictObject({ path: z.optional(name) }),
  readOnly: true,
  async run({ path }, environment): Promise<SpecResult | null> {
    const { cwd } = environment;
    if (path !== undefined) return spec.run({ paths: [await requireVisible(cwd, path)] }, environment);
    const configured = findRoot(cwd) === undefined ? [] : (await loadConfig(cwd)).facts.specs;
    for (const each of configured) await requireVisible(cwd, each);
    return configured.length === 0 ? null : spec.run({}, environment);
  },
});
