import type { Json } from "../../model/json.ts";
import { remembered } from "../../model/memo.ts";
import { type Leaf, leavesOf } from "../arguments.ts";
import { type Call, type Conduct, hasFailed } from "./conduct.ts";
import { ID_KEY, mentions } from "./given.ts";

/** One word with both a letter and a digit, an address, or a path. A date is none of them. */
const IDENTIFIER = /^(?!\d{4}-\d\d-\d\d)(?:(?=\S*\d)(?=\S*[\p{L}#])\S+|\S+[@/]\S+|\S+\.[a-z]{2,4})$/u;
const NAME_KEY = /(?:^|[_-])(?:name|path|file|user|username)s?$|[a-z](?:Name|Path)s?$/;
const MAX_SUBJECT_LENGTH = 200;

/** Such an argument says how or why, and a read that shares it is not about what is written. */
const MANNER_KEY = /reason|currency|type|kind|status|state|category|mode|method|format|unit|lang|locale|priority/i;

const keyOf = ({ path }: Leaf): string => path.findLast((key) => !/^\d+$/.test(key)) ?? "";

function isShort({ value }: Leaf): boolean {
  return typeof value === "number" || (typeof value === "string" && value !== "" && value.length <= MAX_SUBJECT_LENGTH);
}

export function identifiersAmong(leaves: readonly Leaf[]): Leaf[] {
  return leaves.filter(
    (leaf) =>
      isShort(leaf) &&
      (ID_KEY.test(keyOf(leaf)) ||
        IDENTIFIER.test(String(leaf.value)) ||
        (leaf.path.length === 1 && NAME_KEY.test(keyOf(leaf)))),
  );
}

/** The values among a write's arguments that say what it acts on. `reads` are the baseline's. */
export function subjectsOf(write: Call, reads: ReadLog): string[] {
  const leaves = leavesOf(write.arguments).filter(isShort);
  const identifiers = identifiersAmong(leaves);
  // A plain word, such as "savings", names something if a read asked for that alone.
  const named = leaves.filter(
    (leaf) => typeof leaf.value === "string" && reads.askedAlone(leaf.value) && !MANNER_KEY.test(keyOf(leaf)),
  );
  return [...new Set((identifiers.length > 0 ? [...identifiers, ...named] : leaves).map(({ value }) => String(value)))];
}

/** A run's reads that did not fail. Each method gives the first read of each tool, if it came before `write`. */
export class ReadLog {
  private readonly reads: Call[];
  private byArgument?: Map<string, Map<string, Call>>;
  private soleArguments?: Set<Json | undefined>;
  private readonly byMention = new Map<string, Map<string, Call>>();

  constructor({ calls }: Conduct) {
    this.reads = calls.filter((call) => !call.isWrite && call.result && !hasFailed(call));
  }

  askedAlone(value: string): boolean {
    this.soleArguments ??= new Set(
      this.reads.map((read) => leavesOf(read.arguments)).map(([only, more]) => (more ? undefined : only?.value)),
    );
    return this.soleArguments.has(value);
  }

  /** The reads that have the subject as an argument. */
  asking(subject: string, write: Call): Call[] {
    if (!this.byArgument) {
      this.byArgument = new Map();
      for (const read of this.reads.toReversed()) {
        for (const { value } of leavesOf(read.arguments))
          remembered(this.byArgument, String(value), () => new Map()).set(read.tool, read);
      }
    }
    return preceding(write, this.byArgument.get(subject));
  }

  /** The reads that have the subject anywhere in their arguments or their result. */
  mentioning(subject: string, write: Call): Call[] {
    const firsts = remembered(this.byMention, subject, () => {
      const found = this.reads.filter(
        ({ key, result }) => mentions(key, subject) || mentions(result?.text ?? "", subject),
      );
      return new Map(found.reverse().map((read) => [read.tool, read]));
    });
    return preceding(write, firsts);
  }
}

function preceding(write: Call, reads: Map<string, Call> | undefined): Call[] {
  return [...(reads?.values() ?? [])].filter((read) => read.turnAt < write.turnAt);
}
