import * as z from "zod/mini";
import { keepReason } from "../../store/gate/reasons.ts";
import { operation } from "../operation.ts";
import { name, prose } from "../schemas.ts";
import { rootOf } from "../session.ts";

/** Gives the reason for a change that is already made, such as an edit by hand. */
export const justify = operation({
  input: z.strictObject({ subjects: z.array(name).check(z.minLength(1)), why: prose }),
  readOnly: false,
  async run({ subjects: typed, why }, environment): Promise<{ subjects: string[]; file: string }> {
    const subjects = typed.map((subject) => subject.normalize("NFC"));
    return { subjects, file: keepReason(rootOf(environment), subjects, why) };
  },
});
