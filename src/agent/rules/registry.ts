import { answerFigures } from "./answer-figures.ts";
import { answerNegated } from "./answer-negated.ts";
import { answerReworded } from "./answer-reworded.ts";
import { answerUngrounded } from "./answer-ungrounded.ts";
import { conversationsChanged } from "./conversations-changed.ts";
import { endingChanged } from "./ending-changed.ts";
import { failureHidden } from "./failure-hidden.ts";
import { readsChanged } from "./reads-changed.ts";
import { resultChanged } from "./result-changed.ts";
import type { Rule } from "./rule.ts";
import { userDiffers } from "./user-differs.ts";
import { writeAdded } from "./write-added.ts";
import { writeChanged } from "./write-changed.ts";
import { writeDropped } from "./write-dropped.ts";
import { writeEarly } from "./write-early.ts";
import { writeFailed } from "./write-failed.ts";
import { writeUnchecked } from "./write-unchecked.ts";
import { writeWithheld } from "./write-withheld.ts";
import { writesReordered } from "./writes-reordered.ts";

export const RULES: readonly Rule[] = [
  writeAdded,
  writeDropped,
  writeChanged,
  writeWithheld,
  writesReordered,
  writeEarly,
  writeFailed,
  writeUnchecked,
  endingChanged,
  conversationsChanged,
  failureHidden,
  answerFigures,
  answerNegated,
  answerUngrounded,
  readsChanged,
  resultChanged,
  answerReworded,
  userDiffers,
];
