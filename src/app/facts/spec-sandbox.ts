import { MAX_STATE_LENGTH } from "../../facts/spec/model.ts";
import { INITIAL_NAMES, wrongShape } from "../../facts/spec/shape.ts";
import type { OpenedProgram } from "../../facts/typescript/opened.ts";
import { ProjectModules } from "../../facts/typescript/sampling/modules.ts";
import { TrueupError } from "../../model/errors.ts";
import { assetPath } from "../../system/assets.ts";
import { readText } from "../../system/files.ts";
import { START } from "../../system/sandbox/protocol.ts";
import { Sandbox } from "../../system/sandbox/sandbox.ts";
import type { Opened, SpecGuest, Trouble } from "../../system/spec-guest/protocol.ts";

/** For loading, and for each call or batch of calls: about two seconds. */
const FUEL = 5000;
const MEMORY_MIB = 256;

/** Saved states: just after loading, and the latest that knows every class that a stored state names. */
const LOADED = "loaded";
const LATEST = "latest";

type Answer<Method extends keyof SpecGuest> = Awaited<ReturnType<SpecGuest[Method]>>;

/** One spec module, loaded in a sandbox. After a stop or a `close`, the next call starts from a sound state. */
export class SpecSandbox {
  private readonly box: Sandbox;
  private restartFrom: string | undefined;
  private named = 0;

  constructor(
    program: OpenedProgram,
    private readonly file: string,
  ) {
    this.box = new Sandbox(new ProjectModules(program), { memoryMiB: MEMORY_MIB });
  }

  open(): Opened {
    const guest = readText(assetPath("sandbox/spec.js")) ?? "";
    const settings = { file: this.file, initialNames: INITIAL_NAMES, maxStateLength: MAX_STATE_LENGTH };
    this.restartFrom = START;
    const opened = this.run<"open">(`${guest};\n${script("open", [settings])}`);
    if ("trouble" in opened) {
      throw new TrueupError({
        code: "spec-not-loaded",
        message: `${this.file} cannot be loaded, because it ${opened.trouble}.`,
        hint: "A spec, and the code that it imports, run with no I/O and no libraries.",
      });
    }
    if ("problem" in opened) throw wrongShape("typescript", { file: this.file, line: 1 }, opened.problem);
    this.box.save(LOADED);
    this.box.save(LATEST);
    return opened;
  }

  call<Method extends "visit" | "audit">(
    method: Method,
    ...args: Parameters<SpecGuest[Method]>
  ): Answer<Method> | Trouble {
    if (!this.box.hasSaved(LOADED)) this.open();
    const answer = this.run<Method>(script(method, args));
    const { named = 0 } = (answer ?? {}) as { named?: number };
    if (named > this.named) {
      this.named = named;
      this.box.save(LATEST);
    }
    return answer;
  }

  /** In a copy of the module that nothing has run in yet. */
  replay(...args: Parameters<SpecGuest["replay"]>): boolean {
    if (!this.box.hasSaved(LOADED)) this.open();
    this.restartFrom = LOADED;
    const isBroken = this.run<"replay">(script("replay", args), FUEL + args[0].length) === true;
    this.restartFrom = LATEST;
    return isBroken;
  }

  close(): void {
    this.box.close();
  }

  private run<Method extends keyof SpecGuest>(code: string, fuel = FUEL): Answer<Method> | Trouble {
    const [outcome] = this.box.evaluate({ scripts: [code], fuel, from: this.restartFrom });
    this.restartFrom = outcome?.ending === "returned" ? undefined : LATEST;
    if (outcome?.ending === "returned") return JSON.parse(outcome.value);
    return { trouble: outcome?.ending === "threw" ? `threw ${outcome.error}` : `was stopped: ${outcome?.reason}` };
  }
}

function script(method: keyof SpecGuest, args: readonly unknown[]): string {
  return `__spec("${method}", ${JSON.stringify(args)})`;
}
