import { type Invocation, present } from "./action.ts";
import { type RespondOptions, respondOutcome } from "./skill-outcomes.ts";
import { printError, tolerateClosedOutput } from "./terminal.ts";

/** An agent waits on `skill respond` at every step of a skill. It prints and exits as the full program does. */
export async function respondQuickly(invocation: Invocation<RespondOptions>): Promise<void> {
  const asJson = invocation.options.json === true;
  tolerateClosedOutput();
  try {
    await present(await respondOutcome(invocation), asJson);
  } catch (error) {
    printError(error, asJson);
  }
}
