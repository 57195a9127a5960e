// Node's own hooks for this start a second thread, which costs as much as starting Node. `vm` modules cost nothing,
// and are real ES modules: top-level await, live bindings and cycles behave as they do anywhere else.
import NodeModule, { createRequire } from "node:module";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import vm from "node:vm";
import * as sdk from "../index.ts";
import { compiled } from "./cache.ts";
import { fileTarget, readSource, resolveImport, type Target, TYPESCRIPT } from "./resolve.ts";

const sources = new Map<string, vm.Module>();

function moduleOf(exports: object): vm.Module {
  const names = Object.keys(exports);
  const module = new vm.SyntheticModule(names, () => {
    for (const name of names) module.setExport(name, Reflect.get(exports, name));
  });
  return module;
}

/** Node's `import()`, as if it were written in `importer`. */
function importNatively(specifier: string, importer: string): Promise<object> {
  const host = new NodeModule(importer) as NodeModule & { _compile(code: string, file: string): void };
  host._compile("module.exports = (specifier) => import(specifier);", importer);
  return host.exports(specifier);
}

function sourceModule(path: string): vm.Module {
  const source = readSource(path);
  return new vm.SourceTextModule(TYPESCRIPT.test(path) ? compiled(path, source) : source, {
    identifier: path,
    initializeImportMeta: (meta) =>
      Object.assign(meta, { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) }),
    importModuleDynamically: (specifier) => evaluate(load(resolveImport(specifier, path), specifier, path)),
  });
}

async function load(target: Target, specifier: string, importer: string): Promise<vm.Module> {
  switch (target.kind) {
    case "sdk":
      return moduleOf(sdk);
    case "builtin": {
      const exports = createRequire(importer)(specifier);
      return moduleOf({ ...exports, default: exports });
    }
    case "json":
      return moduleOf({ default: JSON.parse(readSource(target.path)) });
    case "native":
      return moduleOf(await importNatively(target.specifier, importer));
    case "source": {
      const module = sources.get(target.path) ?? sourceModule(target.path);
      sources.set(target.path, module);
      return module;
    }
  }
}

/** One graph is linked at a time, because two dynamic imports may share a module that is half linked. */
let linking: Promise<unknown> = Promise.resolve();

async function evaluate(loading: Promise<vm.Module>): Promise<vm.Module> {
  const module = await loading;
  const linked = linking.then(() =>
    module.status === "unlinked"
      ? module.link((specifier, { identifier }) => load(resolveImport(specifier, identifier), specifier, identifier))
      : undefined,
  );
  linking = linked.catch(() => undefined);
  await linked;
  await module.evaluate();
  return module;
}

export function runFile(path: string): Promise<unknown> {
  return evaluate(load(fileTarget(path), path, path));
}
