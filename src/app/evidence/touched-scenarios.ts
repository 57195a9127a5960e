import { Reach } from "../../graph/code/reach.ts";
import { languageOf } from "../../languages/registry.ts";
import { type CodeLocator, parseCodeLocator } from "../../model/locator.ts";
import { remembered } from "../../model/memo.ts";
import { groupBy } from "../../model/order.ts";
import { baseNameOf, isWithin, joinPath } from "../../model/paths.ts";
import { runFoldersIn } from "../../store/runs/run-folders.ts";
import { readRun } from "../../store/runs/run-reader.ts";
import { CONFIG_FILE, CORPUS, WORKSPACE } from "../../store/workspace/layout.ts";
import { loadWorkspace } from "../../store/workspace/workspace.ts";
import type { Environment } from "../operation.ts";
import { rootOf, type Session, withSession } from "../session.ts";
import { recordedScenarios } from "./references.ts";
import { type PlacedLink, placedLinks } from "./scenario-links.ts";

/** Files that decide which dependencies and settings an agent runs with, and that no code imports. */
const MANIFEST =
  /^(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|[jt]sconfig.*\.json|deno\.jsonc?|.*\.lockb?|pnpm-.*\.yaml|pyproject\.toml|requirements.*\.txt|setup\.(?:py|cfg)|Pipfile|go\.(?:mod|sum|work)|Cargo\.toml|Gemfile|composer\.json|pom\.xml|.*\.gradle(?:\.kts)?|.*\.csproj|Makefile|Dockerfile|\.env.*|\.?mcp\.json|\.nvmrc|\.(?:node|python)-version|\.tool-versions)$/;

/** Says whether a change to these files, given from the root, may change what a scenario does. In doubt, it does. */
export async function touchedScenarios(
  environment: Environment,
  changedFiles: Iterable<string>,
): Promise<(scenario: string) => boolean> {
  const changed = [...changedFiles].map((file) => file.normalize("NFC"));
  const { beliefs } = await loadWorkspace(rootOf(environment));
  const touchesAll = changed.some((file) => file === CONFIG_FILE || MANIFEST.test(baseNameOf(file)));
  if (touchesAll || beliefs.scenarios.length === 0) return () => true;
  const untouched = await withSession(environment, (session) => untouchedBy(session, changed));
  return (scenario) => !untouched.has(scenario);
}

/** The scenarios whose linked files are among these, or lead to one. */
export function scenariosWithChangedCode(
  environment: Environment,
  changedFiles: Iterable<string>,
): Promise<Set<string>> {
  return withSession(environment, async (session) => {
    const { leadsToChange } = changeIn(session, [...changedFiles]);
    const placed = await placedLinks(session);
    return new Set(placed.filter((each) => leadsToChange(pathOf(each))).map(({ scenario }) => scenario.name));
  });
}

function pathOf({ link, at }: PlacedLink): string {
  return (parseCodeLocator(at ?? link.to) as CodeLocator).path;
}

function changeIn({ resolver, index }: Session, changed: readonly string[]) {
  const reach = new Reach(resolver);
  const outside = changed.filter((file) => !isWithin(file, WORKSPACE));
  const isChanged = new Set(outside);
  const mentioned = reach.mentions(outside);
  const isOpaque = (path: string): boolean => languageOf(path) !== undefined && !index.facts(path);
  /** Whether these files are, or may lead to, a changed file that `counts`. */
  const touches = (files: Iterable<string>, counts: (file: string) => boolean = () => true): boolean =>
    outside.length > 0 &&
    [...files].some((path) =>
      isOpaque(path)
        ? outside.some(counts)
        : (isChanged.has(path) && counts(path)) || mentioned(path).some((named) => named.some(counts)),
    );
  const leads = new Map<string, boolean>();
  const leadsToChange = (path: string): boolean => remembered(leads, path, () => touches(reach.files([path])));
  return { reach, outside, isChanged, touches, leadsToChange };
}

async function untouchedBy(session: Session, changed: readonly string[]): Promise<Set<string>> {
  const { reach, outside, isChanged, touches, leadsToChange } = changeIn(session, changed);
  const placed = await placedLinks(session);
  const linkedFiles = new Set(placed.map(pathOf));
  // What the agent's command leads to without passing through any scenario's links is shared by all that it runs.
  const behindEntry = new Map<string, boolean>();
  const isEntryTouched = (entry: string): boolean =>
    remembered(behindEntry, entry, () => {
      const shared = reach.files([entry], (path) => linkedFiles.has(path));
      return touches(shared, (file) => file === entry || !linkedFiles.has(file));
    });
  const hasUnlinkedSource = outside.some((file) => !linkedFiles.has(file) && languageOf(file));
  const changedFiles = new Set(changed);
  const recordedAgain = new Set(changed.filter((file) => isWithin(file, CORPUS)).map((file) => file.split("/")[2]));

  const recorded = recordedScenarios(session.root);
  const untouched = new Set<string>();
  for (const [{ name, file }, links] of groupBy(placed, ({ scenario }) => scenario)) {
    const folder = recorded.get(name);
    if (folder === undefined || changedFiles.has(file) || recordedAgain.has(name)) continue;
    if (links.some((each) => each.at !== each.link.to || leadsToChange(pathOf(each)))) continue;
    const launches = entriesOf(session, folder, isChanged);
    // With a command such as `npm start`, the agent's own files are not known: any that is not another's may be one.
    const isTouched = launches.some((entries) =>
      entries.some((entry) => languageOf(entry))
        ? entries.some(isEntryTouched)
        : hasUnlinkedSource || entries.some((entry) => isChanged.has(entry) && !linkedFiles.has(entry)),
    );
    if (launches.length > 0 && !isTouched) untouched.add(name);
  }
  return untouched;
}

/** For each trial, the files that its command names. Empty if a trial is damaged, which the agent's check then reports. */
function entriesOf({ root, index }: Session, folder: string, changed: ReadonlySet<string>): string[][] {
  try {
    return runFoldersIn(folder).map((run) => {
      const { command, cwd } = readRun(run, root);
      return command
        .flatMap((word) => [word, ...word.split(/[\s="']+/)])
        .flatMap((word) => [word.replaceAll("\\", "/"), `${word.replaceAll(".", "/")}.py`])
        .map((word) => (word.startsWith(`${root}/`) ? word.slice(root.length + 1) : joinPath(cwd, word)))
        .filter((path) => index.project.has(path) || changed.has(path));
    });
  } catch {
    return [];
  }
}
