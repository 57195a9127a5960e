import variant from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
} from "quickjs-emscripten-core";
import { type Allocator, fixedMemory, Heap, type Snapshot, STACK_LIMIT_BYTES } from "./heap.ts";
import { type Outcome, REASONS, START } from "./protocol.ts";

/** What each thing costs, in units of about a microsecond. */
const WORK = { script: 150, fuel: 400, compiledCharacter: 0.4, copiedByte: 0.0001, exhaustedMemory: 50_000 };
const JOBS_AT_ONCE = 64;
/** A failure is reported as an outcome, and nothing is printed. */
const SILENT: object = { print() {}, printErr() {} };

type Stop = Extract<Outcome, { ending: "stopped" }>;

export interface EngineSetup {
  wasm: ArrayBuffer;
  /** The bundle of guest/. */
  guest: string;
  memoryMiB: number;
  ask(question: string): string;
}

/** QuickJS, under limits that are counted. */
export class Engine {
  work = 0;
  private fuel = Number.POSITIVE_INFINITY;
  private stop: Stop | undefined;
  private readonly saved = new Map<string, Snapshot>();

  private constructor(
    private readonly context: QuickJSContext,
    private readonly heap: Heap,
  ) {}

  static async start(setup: EngineSetup): Promise<Engine> {
    let engine: Engine | undefined;
    const wasmMemory = fixedMemory(setup.memoryMiB, () => engine?.halt(REASONS.memory));
    const quickJs = await newQuickJSWASMModuleFromVariant(
      newVariant(variant as unknown as QuickJSSyncVariant, {
        wasmMemory,
        wasmBinary: setup.wasm,
        emscriptenModule: SILENT,
      }),
    );
    const heap = new Heap(wasmMemory, (quickJs as unknown as { module: Allocator }).module);
    engine = new Engine(quickJs.newRuntime({ maxStackSizeBytes: STACK_LIMIT_BYTES }).newContext(), heap);
    engine.install(setup);
    return engine;
  }

  /** Every handle that outlives a script is made here, so that it is valid in every saved state. */
  private install({ guest, ask }: EngineSetup): void {
    const { context } = this;
    context.runtime.setInterruptHandler(() => {
      this.work += WORK.fuel;
      if (--this.fuel < 0) this.halt(REASONS.time);
      return this.stop !== undefined;
    });
    const lent = context.newObject();
    const lend = (name: string, act: (...texts: string[]) => ReturnType<Parameters<typeof context.newFunction>[1]>) =>
      context.setProp(
        lent,
        name,
        context.newFunction(name, (...args) => act(...args.map((arg) => context.getString(arg)))),
      );
    lend("ask", (question) => context.newString(ask(question)));
    lend("stop", (reason, needs) => this.halt(reason, needs));
    lend("compile", (code, name) => {
      this.work += code.length * WORK.compiledCharacter;
      return context.evalCode(code, name, { type: "global" });
    });
    context.setProp(context.global, "__lent", lent);
    context.unwrapResult(context.evalCode(guest, "trueup", { type: "global" })).dispose();
    this.save(START);
  }

  private halt(reason: string, needs?: string): void {
    if (!this.stop && reason === REASONS.memory) this.work += WORK.exhaustedMemory;
    this.stop ??= { ending: "stopped", reason, ...(needs === undefined ? {} : { needs }) };
  }

  save(name: string): void {
    // Runs out the current unit of fuel, so that what a script burns does not depend on what came before it.
    this.evaluate("for (;;);", 0);
    const snapshot = this.heap.save();
    this.work += 5 * snapshot.heap.length * WORK.copiedByte;
    this.saved.set(name, snapshot);
  }

  restore(name: string): void {
    const snapshot = this.saved.get(name);
    if (!snapshot) throw new Error(`The sandbox has no saved state named ${name}.`);
    this.work += snapshot.heap.length * WORK.copiedByte;
    this.heap.restore(snapshot);
  }

  evaluate(script: string, fuel: number): Outcome {
    this.fuel = fuel;
    this.stop = undefined;
    this.work += WORK.script;
    const before = this.work;
    this.work += script.length * WORK.compiledCharacter;
    const result = this.context.evalCode(script, "script", { type: "global" });
    const outcome = result.error ? this.thrown(result.error) : result.value.consume((value) => this.settled(value));
    if (this.heap.overflowed()) return { ending: "stopped", reason: REASONS.stack };
    return (
      this.stop ?? (outcome.ending === "returned" ? { ...outcome, work: Math.round(this.work - before) } : outcome)
    );
  }

  /** Why the engine was told to stop, for when it then gave way. */
  get stopped(): Stop | undefined {
    return this.stop;
  }

  private settled(value: QuickJSHandle): Outcome {
    const { context } = this;
    while (!this.stop && context.runtime.hasPendingJob()) context.runtime.executePendingJobs(JOBS_AT_ONCE).dispose();
    if (this.stop) return this.stop;
    const state = context.getPromiseState(value);
    if (state.type === "pending") return { ending: "stopped", reason: REASONS.pending };
    if (state.type === "rejected") return this.thrown(state.error);
    const text = context.getString(state.value);
    if (!state.notAPromise) state.value.dispose();
    return { ending: "returned", value: text };
  }

  private thrown(error: QuickJSHandle): Outcome {
    return error.consume((handle) => this.stop ?? { ending: "threw", error: this.context.getString(handle) });
  }
}
