import fs from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { type Card, cardsOf, ranked } from "../../facts/agenda.ts";
import type { ClaimVerdict } from "../../facts/claims/verdict.ts";
import { claimName } from "../../facts/claims/wording.ts";
import type { TrailStep } from "../../facts/site.ts";
import { TrueupError } from "../../model/errors.ts";
import type { Location } from "../../model/finding.ts";
import { sorted } from "../../model/order.ts";
import { claimsIn } from "../../store/facts/claim-files.ts";
import { assetPath } from "../../system/assets.ts";
import { readText } from "../../system/files.ts";
import type { Sampling } from "../facts/inputs.ts";
import { judgeClaims } from "../facts/judge-claims.ts";
import { withFacts } from "../facts/load.ts";
import { observe } from "../facts/sample.ts";
import { isBosatsu } from "../facts/sources.ts";
import type { NamedTarget } from "../facts/target.ts";
import { operation } from "../operation.ts";
import { TypedDisk } from "./typed-disk.ts";

export interface TypedFile {
  name: string;
  text: string;
}

export interface Example {
  id: string;
  title: string;
  files: TypedFile[];
}

export interface PlaygroundResult {
  cards: Card[];
  verdicts: (ClaimVerdict & { name: string; at: Location })[];
  /** Why the claims could not be read. The cards stand all the same. */
  claimsProblem?: { message: string; hint: string };
  blindSpots: TrailStep[];
}

const CLAIMS = "review.json";
const FLOWS = "flows.yaml";
const FILE_NAME = /^(?:[\w-]+\.(?:ts|bosatsu)|review\.json|flows\.yaml)$/;
export const MAX_FILES = 10;
export const MAX_CHARACTERS = 100_000;
const SAMPLING: Sampling = { seed: 1, profile: "small" };

/** By folder of examples/facts. */
const TITLES = {
  typescript: "Library loans, in TypeScript",
  bosatsu: "Library loans, in Bosatsu",
  "flows/typescript": "A declared flow, in TypeScript",
  "flows/bosatsu": "A declared flow, in Bosatsu",
};
const FLOW_CLAIMS = '{\n  "claims": [\n    { "kind": "no-flow-divergence", "package": "*" }\n  ]\n}\n';

export const examples = operation({
  input: z.strictObject({}),
  readOnly: true,
  run: async (): Promise<Example[]> =>
    Object.entries(TITLES).map(([id, title]) => {
      const folder = assetPath(`../examples/facts/${id}`);
      const names = sorted(fs.readdirSync(folder)).filter((name) => FILE_NAME.test(name));
      const files = names.map((name) => ({
        name,
        text: (readText(join(folder, name)) ?? "").replaceAll("\r\n", "\n"),
      }));
      const code = files
        .filter(({ name }) => name !== CLAIMS && name !== FLOWS)
        .sort((a, b) => b.text.length - a.text.length);
      const claims = files.find(({ name }) => name === CLAIMS) ?? { name: CLAIMS, text: FLOW_CLAIMS };
      return { id, title, files: [...code, ...files.filter(({ name }) => name === FLOWS), claims] };
    }),
});

const typedFile = z.strictObject({
  name: z.string().check(z.regex(FILE_NAME)),
  text: z.string().check(z.maxLength(MAX_CHARACTERS)),
});

export const playground = operation({
  input: z.strictObject({ files: z.array(typedFile).check(z.minLength(1), z.maxLength(MAX_FILES)) }),
  readOnly: true,
  async run({ files }): Promise<PlaygroundResult> {
    const target = targetOf(files);
    const found = await withFacts(target, async ({ facts, runnable }) => {
      const packages = facts.packages.map(({ name }) => name);
      const { sites } = observe(await runnable(), { ...SAMPLING, packages });
      return {
        cards: ranked(cardsOf([...facts.cards, ...sites])),
        blindSpots: facts.packages.flatMap(({ blindSpots }) => blindSpots),
      };
    });
    return { ...found, ...(await verdictsOn(files.find(({ name }) => name === CLAIMS)?.text ?? "[]", target)) };
  },
});

function targetOf(files: readonly TypedFile[]): NamedTarget {
  const disk = new TypedDisk(files);
  const names = sorted(new Set(files.map(({ name }) => name)));
  return {
    disk,
    sources: {
      root: disk.root,
      bosatsu: names.filter(isBosatsu),
      typescript: names.filter((name) => name.endsWith(".ts")),
    },
    state: { read: [], write: [] },
    flows: names.includes(FLOWS) ? [join(disk.root, FLOWS)] : [],
    paths: [],
    ignore: [],
    bases: [""],
  };
}

async function verdictsOn(
  text: string,
  target: NamedTarget,
): Promise<Pick<PlaygroundResult, "verdicts" | "claimsProblem">> {
  try {
    const written = claimsIn(CLAIMS, text);
    const verdicts = await judgeClaims(
      written.map(({ claim }) => claim),
      target,
      SAMPLING,
    );
    return {
      verdicts: verdicts.map((each, index) => ({
        ...each,
        name: claimName(each.claim),
        at: written[index]?.at as Location,
      })),
    };
  } catch (error) {
    if (!(error instanceof TrueupError)) throw error;
    return { verdicts: [], claimsProblem: { message: error.message, hint: error.hint } };
  }
}
