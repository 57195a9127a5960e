import type { Divergence } from "../../skills/protocol.ts";
import type { RunState } from "../../skills/run-state.ts";
import { divergenceOf, rewound } from "../../skills/verdicts.ts";
import type { Manifest } from "./manifest.ts";
import { Program, type Step } from "./program.ts";

export interface Mismatch {
  reason: string;
  divergence?: Divergence;
}

/** A skill's program, asked what it does after a run's answers. Nothing is logged, and no command is run. */
export class Replayer {
  constructor(
    private readonly dir: string,
    private readonly manifest: Manifest,
  ) {}

  /** Undefined if the program still does all that the log says. */
  async verify(state: RunState): Promise<Mismatch | undefined> {
    const { step, isStreaming } = await this.stepAfter(state);
    const mismatch = await this.judge(state, step);
    // Only our SDKs notice answers that go unused. Any other program must be seen to ask for the last one.
    const isUnproven = !isStreaming && step.type === "terminal" && state.answered.length > 0;
    if (!isUnproven) return mismatch;
    const before = rewound(state, state.answered.length);
    return (await this.judge(before, (await this.stepAfter(before)).step)) ?? mismatch;
  }

  /** Undefined if `step` can follow the run's answers. */
  async judge(state: RunState, step: Step): Promise<Mismatch | undefined> {
    if (step.type === "failure") return { reason: step.reason };
    const divergence = divergenceOf(state, step);
    if (!divergence) return undefined;
    if (divergence.got === undefined && divergence.sequence <= state.answered.length) {
      // Yield's SDKs report only digests. Without the answer in question, the program shows its request.
      const { step: asked } = await this.stepAfter({ ...rewound(state, divergence.sequence), pending: undefined });
      if (asked.type === "request" || asked.type === "terminal")
        divergence.got = asked.type === "request" ? asked.request : null;
    }
    return { reason: `The program diverged from the log at step ${divergence.sequence}.`, divergence };
  }

  private async stepAfter(state: RunState): Promise<{ step: Step; isStreaming: boolean }> {
    const program = await Program.start(this.dir, this.manifest, state);
    try {
      return { step: await program.next(), isStreaming: program.isStreaming };
    } finally {
      await program.stop();
    }
  }
}
