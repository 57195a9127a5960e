import { format } from "node:util";
import { runInNewContext } from "node:vm";
import { lowerTypeScript, openTypeScript } from "../../../src/app/facts/typescript.ts";
import { examine } from "../../../src/facts/examine.ts";
import type { Subject } from "../../../src/facts/site.ts";
import { loadTypeScript } from "../../../src/system/typescript.ts";
import { type Files, Repo } from "../../support/repo.ts";

interface Options {
  /** By default, all the code outside node_modules and dist. */
  named?: string[];
  state?: { read: string[]; write: string[] };
}

export function opened(files: Files, { named, state = { read: [], write: [] } }: Options = {}) {
  const code = Object.keys(files).filter((path) => /\.[cm]?[jt]sx?$/.test(path) && !/node_modules|dist\//.test(path));
  return openTypeScript({ root: new Repo().write(files).cwd, typescript: (named ?? code).sort() }, { state });
}

export function analysed(files: Files, options: Options = {}) {
  const packages = examine(lowerTypeScript(opened(files, options)));
  const sites = packages.flatMap((each) => each.sites);
  const matching = (kind: string, subject: Partial<Subject>) =>
    sites.filter(
      (site) =>
        site.kind === kind && Object.entries(subject).every(([key, value]) => site.subject[key as "package"] === value),
    );
  return {
    packages,
    matching,
    /** As a claim is answered. */
    standing(kind: string, subject: Partial<Subject>) {
      const all = matching(kind, subject).map((site) => site.standing);
      return (["holds", "unknown", "fails"] as const).find((standing) => all.includes(standing)) ?? "no site";
    },
  };
}

/** All that a module prints, and what its export `f` gives or throws. */
export async function observed(source: string, ...args: unknown[]) {
  const ts = loadTypeScript();
  const compilerOptions = {
    module: ts.ModuleKind.CommonJS,
    target: ts.ScriptTarget.ES2022,
    experimentalDecorators: true,
  };
  const lines: string[] = [];
  const log = (...values: unknown[]) => lines.push(format(...values));
  const exports: { f?: (...args: unknown[]) => unknown } = {};
  runInNewContext(ts.transpile(source, compilerOptions), { exports, console: { log }, structuredClone, setTimeout });
  try {
    log(await exports.f?.(...args));
  } catch (error) {
    log("threw", String(error));
  }
  return lines.join("\n");
}
