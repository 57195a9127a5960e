import type { Readable, Writable } from "node:stream";
import type { InputPiece } from "../../model/input-piece.ts";

/** Some of a person's pause is kept, since a prompt drops a line that comes before it asks. */
const LONGEST_PAUSE_MS = 1000;
/** An agent that now makes fewer calls before it reads would otherwise wait for ever. */
const OVERDUE_MS = 5000;

/** An agent's standard input, with the place of each piece among its calls. */
export class AgentInput {
  readonly pieces: InputPiece[] = [];
  private answered = 0;
  private lastEvent = performance.now();
  private onProgress = (): void => {};
  private release = (): void => {};

  constructor(private readonly toAgent: Writable) {}

  callAnswered(): void {
    this.answered++;
    this.lastEvent = performance.now();
    this.onProgress();
  }

  passOn(source: Readable): void {
    const onData = (bytes: Buffer): void => this.note(bytes);
    const onEnd = (): void => this.send(Buffer.alloc(0));
    source.on("data", onData).on("end", onEnd).on("error", onEnd).pipe(this.toAgent, { end: false });
    this.release = () => source.off("data", onData).off("end", onEnd).unpipe(this.toAgent).pause();
  }

  /** Gives each piece when the agent has come as far as it had then. The input ends after the last. */
  replay(recorded: readonly InputPiece[], isWaiting: () => boolean): void {
    const end = { bytes: Buffer.alloc(0), afterCalls: Number.POSITIVE_INFINITY, pauseMs: 0 };
    const pending = recorded.length === 0 ? [{ ...end, afterCalls: 0 }] : [...recorded, end];
    let timer: NodeJS.Timeout | undefined;
    this.release = () => {
      pending.length = 0;
      clearTimeout(timer);
    };
    this.onProgress = () => {
      clearTimeout(timer);
      const [next] = pending;
      if (!next || this.toAgent.writableEnded) return;
      const isDue = this.answered >= next.afterCalls;
      const give = (): void => {
        if (isDue || !isWaiting()) this.send((pending.shift() as InputPiece).bytes);
        this.onProgress();
      };
      const pauseMs = this.pieces.length === 0 && next.afterCalls === 0 ? 0 : Math.min(next.pauseMs, LONGEST_PAUSE_MS);
      timer = setTimeout(give, isDue ? pauseMs : OVERDUE_MS);
    };
    this.onProgress();
  }

  close(): void {
    this.release();
  }

  private send(bytes: Uint8Array): void {
    this.note(bytes);
    if (bytes.length > 0) this.toAgent.write(bytes);
    else this.toAgent.end();
  }

  private note(bytes: Uint8Array): void {
    this.pieces.push({ bytes, afterCalls: this.answered, pauseMs: Math.round(performance.now() - this.lastEvent) });
    this.lastEvent = performance.now();
  }
}
