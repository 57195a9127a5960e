import { installEnvironment } from "./environment.ts";
import { compile, deferImports, moduleOf } from "./modules.ts";
import { caught, observe } from "./observe.ts";
import { world } from "./state.ts";
import { unavailableValue } from "./unavailable.ts";

installEnvironment();
/** Where instrumented code marks the branches that it takes. */
world.__reached = {};

/** What scripts, and transpiled modules, can call. */
Object.defineProperty(world, "__trueup", {
  value: Object.freeze({
    /** A module's exports. */
    load: (id: string) => moduleOf(id).exports,
    /** Loads a module, and waits for a top-level `await`. */
    async ready(id: string) {
      try {
        await moduleOf(id).ready;
      } catch (error) {
        caught(error);
        throw error;
      }
      return "";
    },
    /** One of a module's top-level names. */
    named: (id: string, name: string) => moduleOf(id).scope[name]?.(),
    /** JSX becomes plain data, so that no library is needed. */
    element: (type: unknown, props: unknown, ...children: unknown[]) => ({ type, props, children }),
    fragment: "Fragment",
    meta: unavailableValue("import.meta"),
    compile,
    deferImports,
    caught,
    observe,
  }),
});
