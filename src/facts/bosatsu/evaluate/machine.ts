import { counted } from "../../../model/wording.ts";
import { Halt, wrongType } from "./halt.ts";
import { Meter } from "./meter.ts";
import { CALL, FORCE, type Frame, type Getter, type Lazy, RETURN, SET, type Step, TAIL_CALL, TEST } from "./steps.ts";
import { Closure, type Value } from "./values.ts";

/** Runs steps. Its stack is two arrays, so the depth of a recursion is bounded by memory alone. */
export class Machine {
  readonly meter = new Meter(() => this.roots());
  private readonly frames: Frame[] = [];
  /** For each waiting frame, the step that waits. */
  private readonly callers: Step[] = [];
  private readonly constants: Value[] = [];

  run(entry: Step): Value {
    const { meter, frames, callers } = this;
    let step = entry;
    let frame: Frame = [];
    let depth = 0;
    try {
      for (;;) {
        switch (step.op) {
          case SET:
            frame[step.slot] = step.get(frame);
            step = step.next;
            break;
          case TEST:
            step = step.test(frame) ? step.next : step.otherwise;
            break;
          case CALL:
          case TAIL_CALL: {
            const callee = step.get(frame);
            const { args } = step;
            if (!(callee instanceof Closure) || callee.code.arity !== args.length)
              throw cannotCall(callee, args.length);
            const body = callee.code.body ?? callee.code.prepare();
            const inner: Frame = new Array(body.frameSize);
            inner[0] = callee;
            for (let index = 0; index < args.length; index++) inner[index + 1] = (args[index] as Getter)(frame);
            if (step.op === CALL) {
              frames.push(frame);
              callers.push(step);
              depth++;
            }
            frame = inner;
            meter.tank -= body.cost;
            if (meter.tank < 0) {
              frames.push(frame);
              meter.checkpoint();
              frames.pop();
            }
            step = body.entry;
            break;
          }
          case RETURN: {
            const value = step.get(frame);
            if (depth-- === 0) return value;
            frame = frames.pop() as Frame;
            step = callers.pop() as Step;
            if (step.lazy) {
              step.lazy.value = value;
              this.constants.push(value);
            }
            frame[step.slot] = value;
            step = step.next;
            break;
          }
          case FORCE: {
            const { value, code } = step.lazy as Lazy;
            if (value !== undefined) {
              frame[step.slot] = value;
              step = step.next;
              break;
            }
            const body = code.body ?? code.prepare();
            frames.push(frame);
            callers.push(step);
            depth++;
            frame = new Array(body.frameSize);
            step = body.entry;
          }
        }
      }
    } catch (error) {
      // Compiling recurses over the source, and the engine has limits of its own on texts and integers.
      const halt = error instanceof RangeError ? new Halt("limit", "it holds something too large or too deep") : error;
      if (halt instanceof Halt) halt.location ??= step.location ?? callers.findLast((at) => at.location)?.location;
      frames.length = 0;
      callers.length = 0;
      throw halt;
    }
  }

  private *roots(): Iterable<readonly Value[]> {
    yield this.constants;
    yield* this.frames;
  }
}

function cannotCall(callee: Value, count: number): Halt {
  if (!(callee instanceof Closure)) return wrongType("a function", callee);
  const { name, arity } = callee.code;
  return new Halt(
    "invalid",
    `it is ill-typed (\`${name}\` takes ${counted(arity, "argument")}, and was given ${count})`,
  );
}
