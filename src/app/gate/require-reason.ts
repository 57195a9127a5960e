import { TrueupError } from "../../model/errors.ts";
import type { Config } from "../../store/workspace/config.ts";
import { CONFIG_FILE } from "../../store/workspace/layout.ts";

/** Refuses `action`, such as "confirm", if the repository wants a reason for it and there is none. */
export function requireReason({ check }: Pick<Config, "check">, why: string | undefined, action: string): void {
  if (!check.requireReason || why?.trim()) return;
  throw new TrueupError({
    code: "reason-required",
    message: `${action} needs a reason here: ${CONFIG_FILE} sets check.requireReason.`,
    hint: 'Run it again with: --why "TEXT"',
  });
}
