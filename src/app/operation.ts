import type * as z from "zod/mini";
import { TrueupError } from "../model/errors.ts";
import { WITH_ADVICE } from "./input-issues.ts";

/** What a front door tells an operation about where it runs. */
export interface Environment {
  /** Any folder in the repository. Paths without a prefix are read from here. */
  cwd: string;
  /** How long to wait for another process's lock. By default, minutes. */
  lockWaitMs?: number;
  /** Called while files are parsed. */
  onProgress?: (done: number, total: number) => void;
  /** Says what slow work is doing. A passing line is not worth keeping in a log. */
  onStatus?: (line: string, options?: { isPassing: boolean }) => void;
}

interface Definition<Schema extends z.ZodMiniType, Output> {
  input: Schema;
  /** It changes no committed file. */
  readOnly: boolean;
  run(input: z.output<Schema>, environment: Environment): Promise<Output>;
}

/** A use case. The CLI, the MCP server and the library all call it, so they check input and answer alike. */
export interface Operation<Schema extends z.ZodMiniType, Output> extends Omit<Definition<Schema, Output>, "run"> {
  run(input: z.input<Schema>, environment: Environment): Promise<Output>;
}

export function operation<Schema extends z.ZodMiniType, Output>(
  definition: Definition<Schema, Output>,
): Operation<Schema, Output> {
  return {
    ...definition,
    async run(input, environment) {
      const parsed = definition.input.safeParse(input, WITH_ADVICE);
      if (parsed.success) return definition.run(parsed.data, environment);
      const { issues } = parsed.error;
      // A misspelt key also makes the right one look absent.
      const advised =
        issues.find(({ code }) => code === "unrecognized_keys") ?? issues.find(({ code }) => code === "invalid_value");
      throw invalidInput(issues.map(describeIssue).join(" "), advised?.message || undefined);
    },
  };
}

/** The hint of an input error that has no better one. */
export const SEE_HELP = "See: trueup help";

export function invalidInput(message: string, hint = SEE_HELP): TrueupError {
  return new TrueupError({ code: "invalid-input", message, hint });
}

const NUMBER_KINDS: Record<string, string> = { int: "a whole number", number: "a number" };

function describeIssue(issue: z.core.$ZodIssue): string {
  const name = issue.path.length > 0 ? `\`${issue.path.join(".")}\`` : "The input";
  switch (issue.code) {
    case "invalid_value":
      return `${name} must be one of: ${issue.values.join(", ")}.`;
    case "invalid_type":
      return `${name} must be ${NUMBER_KINDS[issue.expected] ?? `of type ${issue.expected}`}.`;
    case "too_small":
      return issue.origin === "number" ? `${name} must be at least ${issue.minimum}.` : `${name} must not be empty.`;
    case "too_big":
      return `${name} must be at most ${issue.maximum}${issue.origin === "string" ? " characters long" : ""}.`;
    case "unrecognized_keys":
      return `Unknown input: ${issue.keys.map((key) => [...issue.path, key].join(".")).join(", ")}.`;
    default:
      return `${name} is not valid.`;
  }
}
