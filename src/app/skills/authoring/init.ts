import fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import * as z from "zod/mini";
import { TrueupError } from "../../../model/errors.ts";
import { sorted } from "../../../model/order.ts";
import { command } from "../../../model/wording.ts";
import {
  MAX_DESCRIPTION,
  signatureOf,
  skillNameFrom,
  startsProgram,
  thinPage,
} from "../../../skills/authoring/skill-page.ts";
import { LANGUAGES, type Language, SDK_COPY } from "../../../skills/authoring/starter.ts";
import { STARTERS, starterProgram } from "../../../skills/authoring/starters/index.ts";
import { confinedPath, requireFolder } from "../../../store/workspace/layout.ts";
import { assetPath } from "../../../system/assets.ts";
import { makeFolder, writeTogether } from "../../../system/atomic-write.ts";
import { pathWithin } from "../../../system/confinement.ts";
import { ifPresent, readText } from "../../../system/files.ts";
import { findLauncher } from "../../install/launcher.ts";
import { invalidInput, operation } from "../../operation.ts";
import { name, prose } from "../../schemas.ts";
import { readManifest } from "../manifest.ts";
import { isInHostFolder, projectOf, startOf } from "./places.ts";

export interface SkillInitResult {
  dir: string;
  language: Language;
  /** The program hands the agent a SKILL.md that was there already. */
  wrapped: boolean;
  /** From the skill's folder. */
  created: string[];
  kept: string[];
  notes: string[];
}

const HOST_FOLDER_NOTE =
  "Agents read this SKILL.md directly, and it does not start the program. Move the folder elsewhere, such as to skills/, and register it from there.";

export const initSkill = operation({
  input: z.strictObject({
    dir: name,
    language: z.optional(z.enum(LANGUAGES)),
    description: z.optional(prose.check(z.maxLength(MAX_DESCRIPTION))),
  }),
  readOnly: false,
  async run({ dir, description, language: asked }, environment): Promise<SkillInitResult> {
    const cwd = requireFolder(environment.cwd);
    const path = resolve(cwd, dir);
    const original = signatureOf(readText(join(path, "SKILL.md")) ?? "")?.source;
    if (original !== undefined) {
      const message = `${dir} is the page that registers the skill at ${original}.`;
      throw new TrueupError({
        code: "registered-page",
        message,
        hint: `Run that one, from the top of the repository: ${command("skill", "run", original)}`,
      });
    }
    const { language, hasProgram } = survey(path, dir, asked);
    makeFolder(path);
    const skill = fs.realpathSync.native(path);
    const root = projectOf(skill, cwd) ?? dirname(skill);
    const source = pathWithin(root, skill) ?? "";
    const skillName = skillNameFrom(basename(skill)) || "skill";
    const starter = STARTERS[language];
    const wrapped = !hasProgram && has(skill, "SKILL.md") && !startsProgram(readText(join(skill, "SKILL.md")) ?? "");

    const files: Record<string, string | Buffer> = {
      "SKILL.md": thinPage(
        { name: skillName, description: description ?? `Use it when asked to run ${skillName}.` },
        // Only a host that reads this very file needs a command that works here. `register` writes the others.
        startOf(isInHostFolder(source) ? findLauncher(root) : { kind: "path" }, source),
      ),
      "skill.json": `{ "version": 1, "language": "${language}", "run": ["${starter.run.join('", "')}"] }\n`,
      // The starter's scenarios would fail any other program.
      ...(!hasProgram && starterProgram(starter, wrapped)),
      ...starter.support(skillName),
      ...(needsSdkCopy(skill, language) && sdkCopy(language)),
    };
    const kept = [...new Set([...Object.keys(files), starter.program])].filter((file) => has(skill, file));
    const created = Object.keys(files).filter((file) => !kept.includes(file));
    // The program last: a folder that has one is given no scenarios, when this is run again after a crash.
    const inOrder = created.toSorted((a, b) => Number(a === starter.program) - Number(b === starter.program));
    writeTogether(inOrder.map((file) => ({ path: confinedPath(skill, file), content: files[file] ?? "" })));

    const notes = [
      wrapped && isInHostFolder(source) && HOST_FOLDER_NOTE,
      description !== undefined && kept.includes("SKILL.md") && "SKILL.md was kept, so --description was not used.",
      hasProgram &&
        created.includes("skill.json") &&
        `${starter.program} is taken for the program, and needs scenarios of its own.`,
      starter.sdk &&
        !declaresSdk(skill, language) &&
        `${starter.sdk.declaredIn} does not name the SDK. Add:\n${starter.sdk.declaration}`,
    ].filter((note) => typeof note === "string");
    return { dir, language, wrapped, created, kept, notes };
  },
});

/** A broken link counts, since writing there would replace it. */
function has(folder: string, file: string): boolean {
  return ifPresent(() => fs.lstatSync(join(folder, file))) !== undefined;
}

/** Reads what the folder holds already, and refuses one that cannot become a skill in the language asked for. */
function survey(path: string, typed: string, asked?: Language): { language: Language; hasProgram: boolean } {
  if (ifPresent(() => fs.statSync(path))?.isDirectory() === false)
    throw invalidInput(`${typed} is a file.`, "Name the skill's folder.");
  const manifest = has(path, "skill.json") ? readManifest(path) : undefined;
  const isYield = manifest
    ? manifest.yield_version !== undefined
    : readText(join(path, STARTERS.go.program))?.includes("github.com/operatorstack/yield");
  // Our manifest would change how it is launched, and a new source file would stop its waiting runs.
  if (isYield)
    throw invalidInput(`${typed} is a Yield skill, which runs as it is.`, `Try: ${command("skill", "test", typed)}`);
  const declared = LANGUAGES.find((language) => language === manifest?.language);
  if (asked && declared && asked !== declared)
    throw invalidInput(`${typed} is a ${declared} skill already.`, `For ${asked}, name a new folder.`);
  const language = asked ?? declared ?? LANGUAGES.find((each) => has(path, STARTERS[each].program)) ?? "typescript";
  const { program, run } = STARTERS[language];
  return { language, hasProgram: has(path, program) || (manifest !== undefined && manifest.run.at(-1) !== run.at(-1)) };
}

function declaresSdk(skill: string, language: Language): boolean {
  const { sdk } = STARTERS[language];
  return sdk !== undefined && readText(join(skill, sdk.declaredIn))?.includes(sdk.name) === true;
}

/** Not where the skill takes its SDK from elsewhere, nor over a copy: files of two versions would not build. */
function needsSdkCopy(skill: string, language: Language): boolean {
  const { sdk } = STARTERS[language];
  if (!sdk || has(skill, `${SDK_COPY}/${sdk.declaredIn}`)) return false;
  return !declaresSdk(skill, language) || readText(join(skill, sdk.declaredIn))?.includes(SDK_COPY) === true;
}

/** Go and Rust compile the SDK in. With a copy, the skill needs no registry of ours and no path of this machine. */
function sdkCopy(language: Language): Record<string, Buffer> {
  const sdk = assetPath(`../sdk/${language}`);
  const sources = ifPresent(() => fs.readdirSync(join(sdk, "src"))) ?? [];
  const files = sorted([...fs.readdirSync(sdk), ...sources.map((file) => `src/${file}`)]);
  return Object.fromEntries(
    files
      .filter((file) => STARTERS[language].sdk?.files.test(file))
      .map((file) => [`${SDK_COPY}/${file}`, fs.readFileSync(join(sdk, file))]),
  );
}
