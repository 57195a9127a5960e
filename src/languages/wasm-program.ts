/**
 * Links tree-sitter's WebAssembly with its grammars, by the WebAssembly tool conventions for dynamic linking.
 * web-tree-sitter's own linker gives every export a table slot and a global, which takes an eighth of the edit hook's
 * time, and nothing here needs either.
 */

declare const WebAssembly: {
  Module: { new (bytes: Uint8Array): object; customSections(module: object, name: string): ArrayBuffer[] };
  Instance: new (module: object, imports: object) => { exports: Record<string, WasmFunction | undefined> };
  Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer; grow(pages: number): number };
  Table: new (type: { initial: number; element: "anyfunc" }) => { length: number; grow(slots: number): number };
  Global: new (type: { value: "i32"; mutable: true }, value: number) => object;
};

export type WasmFunction = (...values: number[]) => number;
export type Exports<Name extends string> = Record<Name, WasmFunction>;

const PAGE_BYTES = 2 ** 16;
const MAX_PAGES = 2 ** 15;
/** Emscripten leaves the first addresses, and the first slot of the table, unused. */
const DATA_START = 1024;
const STACK_BYTES = 2 ** 20;

/** What C's library asks of its host. There are no files, so each of the first three answers "not supported". */
const NO_FILES = { fd_write: () => 52, fd_seek: () => 52, fd_close: () => 52 };
const abort = (): never => {
  throw new Error("The parser aborted.");
};

export class WasmProgram<Name extends string> {
  readonly memory: InstanceType<typeof WebAssembly.Memory>;
  readonly exports: Exports<Name | "calloc">;
  private readonly table = new WebAssembly.Table({ initial: 1, element: "anyfunc" });
  private readonly shared: object;

  constructor(bytes: Uint8Array, initialPages: number, callbacks: Record<string, (...values: number[]) => unknown>) {
    const module = new WebAssembly.Module(bytes);
    const stackLow = aligned(DATA_START + needsOf(module).dataBytes, 16);
    const stackHigh = stackLow + STACK_BYTES;
    const variable = (value: number): object => new WebAssembly.Global({ value: "i32", mutable: true }, value);
    this.memory = new WebAssembly.Memory({ initial: initialPages, maximum: MAX_PAGES });
    this.shared = { memory: this.memory, __indirect_function_table: this.table, __stack_pointer: variable(stackHigh) };
    const host = { ...callbacks, _abort_js: abort, emscripten_resize_heap: (size: number) => this.growTo(size >>> 0) };
    this.exports = this.start(module, DATA_START, host, {
      wasi_snapshot_preview1: NO_FILES,
      "GOT.mem": {
        __stack_low: variable(stackLow),
        __stack_high: variable(stackHigh),
        __heap_base: variable(stackHigh),
      },
    });
  }

  /** Adds a side module, which may call the program's exports. */
  link<Exported extends string>(bytes: Uint8Array): Exports<Exported> {
    const module = new WebAssembly.Module(bytes);
    const { dataBytes, alignment } = needsOf(module);
    const address = this.allocate(dataBytes + alignment) || abort();
    return this.start(module, aligned(address, alignment), { ...this.exports, abort, __assert_fail: abort });
  }

  /** The address of so many zero bytes, or 0. */
  allocate(bytes: number): number {
    return this.exports.calloc(bytes, 1);
  }

  private start<Exported extends string>(module: object, data: number, env: object, others = {}): Exports<Exported> {
    const bases = { __memory_base: data, __table_base: this.table.grow(needsOf(module).tableSlots) };
    const { exports } = new WebAssembly.Instance(module, { ...others, env: { ...env, ...this.shared, ...bases } });
    exports.__wasm_apply_data_relocs?.();
    exports.__wasm_call_ctors?.();
    return exports as Exports<Exported>;
  }

  /** By a fifth at the least, as each growth replaces the buffer. */
  private growTo(bytes: number): boolean {
    const pages = this.memory.buffer.byteLength / PAGE_BYTES;
    const needed = Math.ceil(bytes / PAGE_BYTES);
    try {
      this.memory.grow(Math.max(needed, Math.min(Math.ceil(pages * 1.2), MAX_PAGES)) - pages);
      return true;
    } catch {
      return false;
    }
  }
}

function aligned(address: number, alignment: number): number {
  return Math.ceil(address / alignment) * alignment;
}

/** The section opens with a kind, a length, and then these, each as a LEB128 number. */
function needsOf(module: object): { dataBytes: number; alignment: number; tableSlots: number } {
  const bytes = new Uint8Array(WebAssembly.Module.customSections(module, "dylink.0")[0] ?? abort());
  let at = 0;
  const next = (): number => {
    const byte = bytes[at++] ?? 0;
    return byte < 0x80 ? byte : byte - 0x80 + 0x80 * next();
  };
  const [, , dataBytes, alignmentBits, tableSlots] = [next(), next(), next(), next(), next()];
  return { dataBytes, alignment: 2 ** alignmentBits, tableSlots };
}
