import { adr } from "./adr.ts";
import { agentRules } from "./agent-rules.ts";
import type { DocumentFormat } from "./format.ts";
import { kiro } from "./kiro.ts";
import { openSpec } from "./openspec.ts";
import { specKit } from "./spec-kit.ts";

/** A file belongs to the first format that claims it. */
export const FORMATS: readonly DocumentFormat[] = [openSpec, kiro, specKit, agentRules, adr];

/** Documents in these folders describe some other project. */
const FOREIGN = /(?:^|\/)(?:_*fixtures_*|testdata|test-data|vendor|third[_-]party|templates)\//i;
/** Rules files that trueup and yigraf write for an agent. */
const GENERATED = /\/(?:rules|steering)\/(?:trueup|yigraf)\.md$/;

export function formatOf(path: string): DocumentFormat | undefined {
  if (!/\.(?:md|markdown|mdx)$/i.test(path) || FOREIGN.test(path) || GENERATED.test(path)) return undefined;
  return FORMATS.find((format) => format.claims(path));
}
