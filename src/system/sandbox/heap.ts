/** Node's types leave it to the DOM's library. */
declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => Memory };

interface Memory {
  buffer: ArrayBuffer;
  grow(pages: number): number;
}

const PAGES_PER_MIB = 16;
/** What the pinned QuickJS build reserves for the C stack, between its static data and its heap. */
const C_STACK_BYTES = 5 * 2 ** 20;
const MOST_STATIC_BYTES = 2 ** 17;
const PROBE_BYTES = 2 ** 16;
const CANARY_BYTES = 2 ** 13;

/** About as many JavaScript frames as Node allows. */
export const STACK_LIMIT_BYTES = 2 * 2 ** 20;

export interface Allocator {
  _malloc(bytes: number): number;
  _free(address: number): void;
}

export interface Snapshot {
  statics: Uint8Array;
  heap: Uint8Array;
}

/** A memory that cannot grow. Pages that are never touched cost nothing. */
export function fixedMemory(mebibytes: number, onFull: () => void): Memory {
  const pages = mebibytes * PAGES_PER_MIB;
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  memory.grow = () => {
    onFull();
    throw new RangeError("The sandbox's memory is full.");
  };
  return memory;
}

/**
 * The engine's whole state lies in its linear memory, so copying the used part back undoes everything that a run
 * did, in far less time than a new context takes.
 */
export class Heap {
  private readonly bytes: Buffer;
  private readonly words: Uint32Array;
  private readonly start: number;
  private readonly breakIndex: number;
  private readonly canary: Buffer;
  private readonly blank = Buffer.alloc(CANARY_BYTES);

  /** Before anything else is allocated. */
  constructor(memory: Memory, allocator: Allocator) {
    this.bytes = Buffer.from(memory.buffer);
    this.words = new Uint32Array(memory.buffer);
    const before = this.words.slice(0, MOST_STATIC_BYTES / 4);
    const probe = allocator._malloc(PROBE_BYTES);
    // The allocator's header lies just before the first block.
    this.start = probe - 64;
    this.breakIndex = this.findBreak(before, probe + PROBE_BYTES);
    allocator._free(probe);
    const limit = this.start - STACK_LIMIT_BYTES;
    this.canary = this.bytes.subarray(limit, limit + CANARY_BYTES);
  }

  /** The build does not export where its heap ends. That is the highest of the pointers that the probe moved. */
  private findBreak(before: Uint32Array, blockEnd: number): number {
    const statics = this.words.subarray(0, before.length);
    const moved = statics.filter(
      (word, at) => word !== before[at] && word >= blockEnd && word < blockEnd + PROBE_BYTES,
    );
    const highest = Math.max(...moved);
    const index = statics.findIndex((word, at) => word === highest && word !== before[at]);
    if (index < 0) throw new Error("This build of QuickJS lays out its memory in an unknown way.");
    return index;
  }

  private get staticsEnd(): number {
    return this.start - C_STACK_BYTES + 128;
  }

  save(): Snapshot {
    const copy = (from: number, to: number | undefined): Uint8Array => new Uint8Array(this.bytes.subarray(from, to));
    return { statics: copy(0, this.staticsEnd), heap: copy(this.start, this.words[this.breakIndex]) };
  }

  restore({ statics, heap }: Snapshot): void {
    this.bytes.set(statics);
    this.bytes.set(heap, this.start);
  }

  /** Whether the stack came to its limit since this was last asked, even if the code caught the error. */
  overflowed(): boolean {
    if (this.canary.equals(this.blank)) return false;
    this.canary.fill(0);
    return true;
  }
}
