export const LANGUAGES = ["typescript", "python", "go", "rust"] as const;
export type Language = (typeof LANGUAGES)[number];

/** Where a skill keeps its copy of a compiled language's SDK. */
export const SDK_COPY = "trueup-sdk";

/** What `init` writes in one language. Every starter makes the same requests, so one set of scenarios serves all. */
export interface Starter {
  run: string[];
  /** The program's file. */
  program: string;
  /** `instruction` is the agent's task, as a string literal. */
  source(instruction: string): string;
  /** The other files that the language needs. */
  support(name: string): Record<string, string>;
  /** For an SDK that is compiled in. */
  sdk?: {
    /** Which of its files are copied. */
    files: RegExp;
    /** The skill's file that must name it, by what name, and the lines that do so. */
    declaredIn: string;
    name: string;
    declaration: string;
  };
}
