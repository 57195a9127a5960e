// The process behind a lane.
import { asTrueupError } from "../../model/errors.ts";
import type { Job, Reply } from "./lane.ts";
import { QUESTIONS } from "./questions.ts";

async function replyTo({ name, input, cwd }: Job): Promise<Reply> {
  try {
    return { json: JSON.stringify(await QUESTIONS[name].run(input as never, { cwd })) };
  } catch (error) {
    const { code, message, hint } = asTrueupError(error);
    return { error: { code, message, hint } };
  }
}

process.on("message", async (job: Job) => process.send?.(await replyTo(job)));
process.on("disconnect", () => process.exit());
