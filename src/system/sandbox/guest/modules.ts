import type { ModuleHost, Question, ResolvedModule } from "../protocol.ts";
import { lent, state, stop } from "./state.ts";
import { unavailableModule, unavailableValue } from "./unavailable.ts";

export interface Module {
  exports: Record<string, unknown>;
  /** Its top-level names, exported or not, where its source was given them. */
  scope: Record<string, () => unknown>;
  /** Stands for `import()`. */
  import(specifier: string): Promise<unknown>;
  /** Set while a top-level `await` is under way. */
  ready?: Promise<unknown>;
  failure?: { error: unknown };
}

type Body = (this: unknown, ...args: unknown[]) => unknown;

const PARAMETERS = "exports,require,module,__filename,__dirname,__module";
const bodies = new Map<string, { body: Body; awaits: boolean }>();
const modules = new Map<string, Module>();
const { parse, stringify } = JSON;
let isLazy = false;

function ask<Answer>(question: Question): Answer {
  return parse(lent.ask(stringify(question)));
}

/** From here on, an import is loaded when it is first used. */
export function deferImports(): void {
  isLazy = true;
}

/** Parses a module and runs none of it. */
export function compile(id: string): { body: Body; awaits: boolean } {
  const known = bodies.get(id);
  if (known) return known;
  const source = ask<ReturnType<ModuleHost["source"]>>({ kind: "source", id });
  if ("problem" in source) return stop(source.problem);
  // On the first line, to keep line numbers. The inner function lets a module declare its own `require`.
  const wrapped = (modifier: string): Body =>
    lent.compile(`(function(${PARAMETERS}){return(${modifier} function(){${source.code}\n}).call(this)})`, id) as Body;
  try {
    bodies.set(id, { body: wrapped(""), awaits: false });
  } catch {
    try {
      bodies.set(id, { body: wrapped("async"), awaits: true });
    } catch (error) {
      stop(`${id} cannot be parsed (${(error as Error).message})`);
    }
  }
  return compile(id);
}

export function moduleOf(id: string): Module {
  const known = modules.get(id);
  if (known?.failure) throw known.failure.error;
  if (known) return known;
  if (state.isSealed) stop(`it loads ${id}`, id);
  const { body, awaits } = compile(id);
  if (awaits && state.loading > 0) stop(`it imports ${id}, which awaits at its top level`);
  const require = (specifier: string): unknown => required(specifier, id);
  const module: Module = { exports: {}, scope: {}, import: async (specifier) => require(specifier) };
  modules.set(id, module);
  state.loading++;
  try {
    const paths = [unavailableValue("__filename"), unavailableValue("__dirname")];
    const result = body.call(module.exports, module.exports, require, module, ...paths, module);
    if (awaits) module.ready = result as Promise<unknown>;
  } catch (error) {
    module.failure = { error };
    throw error;
  } finally {
    state.loading--;
  }
  return module;
}

function required(specifier: string, importer: string): unknown {
  const found = ask<ResolvedModule | null>({ kind: "resolve", specifier: String(specifier), importer });
  if (!found) return unavailableModule(specifier);
  const { id, lazyExports } = found;
  if (!isLazy || !lazyExports || modules.has(id)) return moduleOf(id).exports;
  const deferred = Object.defineProperty({}, "__esModule", { value: true });
  for (const name of lazyExports)
    Object.defineProperty(deferred, name, { enumerable: true, get: () => moduleOf(id).exports[name] });
  return deferred;
}
