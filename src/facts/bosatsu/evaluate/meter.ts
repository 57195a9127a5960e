import { Halt } from "./halt.ts";
import { Closure, Data, type Value } from "./values.ts";

/** Both are counted and never timed or asked of the engine, so that a run ends the same way on every machine. */
export interface Budget {
  /** A unit is about one call of a small function. */
  fuel: number;
  memoryMib: number;
}

const OBJECT_BYTES = 96;
const SLOT_BYTES = 8;
/** Handling this much text, or of a big integer, costs a unit of fuel. */
const BYTES_PER_UNIT = 64;
/** About the most that a unit of fuel allocates. */
const GROWTH_PER_UNIT = 256;

/** Marks are shared by all meters, because values can pass from one to another. */
let lastMark = 0;

export class Meter {
  /** Fuel until the next `checkpoint`. The machine's loop takes from it directly. */
  tank = 0;
  private issued = 0;
  private issueLimit = 0;
  private budget: Budget = { fuel: 0, memoryMib: 0 };
  /** Of all the texts and big integers ever made. */
  private bulkBytes = 0;

  /** `roots` gives everything that the program can still reach, as frames. */
  constructor(private readonly roots: () => Iterable<readonly unknown[]>) {}

  get spent(): number {
    return this.issued - this.tank;
  }

  refill(budget: Budget): void {
    this.budget = budget;
    this.issueLimit = this.spent + budget.fuel;
    this.issue(0);
  }

  spend(units: number): void {
    this.tank -= units;
    if (this.tank < 0) this.checkpoint();
  }

  /** Call it before making a text or a big integer of this size. */
  allocate(bytes: number): void {
    if (bytes * 8 > this.memoryBytes) throw this.outOfMemory();
    this.bulkBytes += bytes;
    this.scan(bytes);
  }

  scan(bytes: number): void {
    this.spend(Math.floor(bytes / BYTES_PER_UNIT));
  }

  checkpoint(): void {
    if (this.spent > this.issueLimit) throw new Halt("limit", `it did not finish within ${this.budget.fuel} steps`);
    const live = this.liveBytes();
    if (live > this.memoryBytes) throw this.outOfMemory();
    this.issue(live);
  }

  private get memoryBytes(): number {
    return this.budget.memoryMib * 2 ** 20;
  }

  /** Counting takes time in proportion to what is live, so it is done only as often as the room left demands. */
  private issue(live: number): void {
    const { spent, memoryBytes } = this;
    const room = Math.max(memoryBytes - live, memoryBytes / 4);
    this.tank = Math.min(Math.ceil(room / GROWTH_PER_UNIT), this.issueLimit - spent);
    this.issued = spent + this.tank;
  }

  private outOfMemory(): Halt {
    return new Halt("limit", `it needed more than ${this.budget.memoryMib} MiB of memory`);
  }

  private liveBytes(): number {
    const mark = ++lastMark;
    let bytes = 0;
    let bulk = 0;
    for (const frame of this.roots()) {
      const pending = [frame];
      for (let values = pending.pop(); values; values = pending.pop()) {
        bytes += OBJECT_BYTES + SLOT_BYTES * values.length;
        for (const value of values as Value[]) {
          if (typeof value === "string") bulk += 2 * value.length;
          else if (typeof value === "bigint") bulk += bulk < this.bulkBytes ? bytesOfInt(value) : 0;
          else if ((value instanceof Data || value instanceof Closure) && value.mark !== mark) {
            value.mark = mark;
            pending.push(value instanceof Data ? value.fields : value.captured);
          }
        }
      }
    }
    // A text is counted once for each reference to it or to a slice of it, but cannot outweigh all that was made.
    return bytes + Math.min(bulk, this.bulkBytes);
  }
}

/** Zero for one that fits a machine word. */
export function bytesOfInt(value: bigint): number {
  if (BigInt.asIntN(64, value) === value) return 0;
  let bits = 128;
  while (BigInt.asIntN(bits, value) !== value) bits *= 2;
  return bits / 8;
}
