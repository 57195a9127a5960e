import type { Failure } from "./core.ts";

/** What stops one file from being parsed or resolved. Not an `Error`: the parser throws many while it looks ahead. */
export class Fault {
  readonly code: Failure["code"];
  readonly offset: number;
  readonly message: string;
  readonly hint: string;

  constructor(code: Failure["code"], offset: number, message: string, hint: string) {
    this.code = code;
    this.offset = offset;
    this.message = message;
    this.hint = hint;
  }
}

/** A fault that no other reading of the text can mend. */
export class PastLimit extends Fault {
  constructor(offset: number, limit: number) {
    super(
      "bosatsu-syntax",
      offset,
      `This is nested more than ${limit} deep.`,
      "Give its inner parts names of their own.",
    );
  }
}
