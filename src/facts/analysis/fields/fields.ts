import { remembered } from "../../../model/memo.ts";
import type { Package, Struct } from "../../form.ts";
import type { TrailStep } from "../../site.ts";
import type { Analysis } from "../analysis.ts";
import type { Thing } from "../heap/store.ts";
import { stepAt } from "../trails.ts";
import { Holdings, type Loss, withHolders } from "./holdings.ts";
import { hasOwnSerialiser, namesOf, serialisesItself, type Witness, witnessesOf } from "./origins.ts";
import { describeReader, isDeep, isSending, type Reader, readersIn } from "./readers.ts";
import { Supplies } from "./supplied.ts";
import { forEachInside, isHidden, withBases } from "./types.ts";

const MOST_READERS = 25;
const MOST_SUSPECTS = 12;

const READ_BY_THE_LANGUAGE = new Set(["toString", "valueOf", "toJSON", "toLocaleString", "then"]);

export interface FieldUse {
  package: Package;
  struct: Struct;
  field: Struct["fields"][number];
  /** Places that certainly read it. */
  reads: TrailStep[];
  /** A place that certainly sends it across a boundary. */
  sent: TrailStep | undefined;
  /** A place where it may be read, or may be sent, for all that we know. */
  perhapsRead: TrailStep | undefined;
  perhapsSent: TrailStep | undefined;
}

const LOSSES: Record<Loss["why"], string> = {
  unseen: "goes to code that is not analysed",
  exposed: "can be reached from an entry point's exports",
  thrown: "is thrown",
  crowded: "meets too many other values to be followed",
  foreign: "comes from, or has been to, code that is not analysed",
};

/** Who reads each field of each struct. */
export function fieldUses(analysis: Analysis): FieldUse[] {
  const uses = new Map<Struct, Map<string, FieldUse>>();
  for (const owner of analysis.program.packages) {
    for (const struct of owner.structs) {
      const blank = { package: owner, struct, sent: undefined, perhapsRead: undefined, perhapsSent: undefined };
      uses.set(struct, new Map(struct.fields.map((field) => [field.name, { ...blank, field, reads: [] }])));
    }
  }
  const readers = [...readersIn(analysis)];
  readByType(readers, uses, analysis);
  const all = [...uses.values()].flatMap((fields) => [...fields.values()]);
  const unread = () => all.filter(({ reads }) => reads.length === 0);
  readAsBase(readers, unread(), analysis);
  if (unread().length > 0) readByFlow(readers, unread(), [...uses.keys()], analysis);
  return all;
}

function noteRead(use: FieldUse, reader: Reader): void {
  const { line } = reader.at;
  const last = use.reads.at(-1);
  if (isSending(reader)) use.sent ??= stepAt(reader.at, describeReader(reader));
  else if (use.reads.length < MOST_READERS && (last?.line !== line || last.file !== reader.at.unit.package.file)) {
    use.reads.push(stepAt(reader.at, describeReader(reader)));
  }
}

const takesField = (reader: Reader, name: string) => !isHidden(name) && !reader.except?.includes(name);

/** The plain cases: the object is held as the struct at the very place where it is read. */
function readByType(readers: Reader[], uses: Map<Struct, Map<string, FieldUse>>, analysis: Analysis): void {
  const closures = new Map<object, Set<Struct>>();
  const canRun = ({ at }: Reader) => analysis.feasibility.canPass(at.gate);
  const [readWhole, sentWhole] = [new Set<Struct>(), new Set<Struct>()];
  for (const reader of readers) {
    if (reader.how !== "named" || !reader.type?.structs) continue;
    const { structs } = reader.type;
    for (const struct of remembered(closures, structs, () => withBases(structs))) {
      const use = uses.get(struct)?.get(reader.at.key as string);
      if (use && (use.reads.length > 0 || canRun(reader))) noteRead(use, reader);
      else if (use)
        use.perhapsRead ??= stepAt(reader.at, "may be read here, though no input was found that leads here");
    }
  }
  for (const reader of readers) {
    if (reader.how === "named" || reader.how === "computed" || reader.how === "served") continue;
    if (!reader.object.held || !canRun(reader)) continue;
    const readAll = (struct: Struct) => {
      for (const use of uses.get(struct)?.values() ?? []) if (takesField(reader, use.field.name)) noteRead(use, reader);
    };
    const done = isSending(reader) ? sentWhole : readWhole;
    for (const type of reader.object.held ?? []) {
      if (type.partly) continue;
      if (reader.how === "all") for (const struct of withBases(type.structs)) readAll(struct);
      else if (!hasOwnSerialiser(reader.object, analysis)) {
        forEachInside(type, (struct) => {
          if (done.has(struct) || serialisesItself(struct, analysis)) return false;
          readAll(struct);
          return !!done.add(struct);
        });
      }
    }
  }
}

/** The object is held as a struct that an exported one extends, and the package's users choose it. */
function readAsBase(readers: Reader[], unread: FieldUse[], analysis: Analysis): void {
  const heirs = new Map<Struct, FieldUse[]>();
  for (const use of unread) {
    if (!use.struct.exposed || use.field.name.startsWith("#")) continue;
    for (const base of withBases(use.struct.bases)) remembered(heirs, base, () => []).push(use);
  }
  const supplies = new Supplies(analysis);
  for (const reader of heirs.size > 0 ? readers : []) {
    const { how, at, object } = reader;
    if (how !== "named" && how !== "all") continue;
    // Of a union, a test may have left only the other members.
    const [type, ...others] = how === "named" ? [reader.type] : (object.held ?? []);
    const [base, ...rivals] = type?.structs ?? [];
    if (!base || rivals.length + others.length > 0 || type?.partly) continue;
    const isTaken = ({ field, reads }: FieldUse) =>
      reads.length === 0 && (how === "named" ? field.name === at.key : takesField(reader, field.name));
    const taken = heirs.get(base)?.filter(isTaken) ?? [];
    const parameter = taken.length > 0 ? supplies.parameterOf(object, at) : undefined;
    if (!parameter) continue;
    for (const use of taken) {
      noteRead(use, reader);
      use.reads.push(stepAt(parameter, `the package's users can pass a ${use.struct.name} here, as a ${base.name}`));
    }
  }
}

/** For the rest, finds every reader that a value of the struct may come to, and then looks for proof that one does. */
function readByFlow(readers: Reader[], unread: FieldUse[], structs: Struct[], analysis: Analysis): void {
  const wanted = new Map<Struct, FieldUse[]>();
  for (const use of unread) remembered(wanted, use.struct, () => []).push(use);
  const holdings = new Holdings(analysis, withHolders(wanted.keys(), structs));
  const suspects = suspectsOf(readers, wanted, holdings, analysis);
  const witnesses = new Map<Reader, Map<Struct, Witness[]>>();
  const unseen = new Unseen(readers, analysis);
  const byName = new Map<string | undefined, Reader[]>();
  for (const reader of readers) if (reader.how === "named") remembered(byName, reader.at.key, () => []).push(reader);
  for (const use of unread) {
    const { struct, field } = use;
    const loss = holdings.losses.get(struct);
    // Where sight of the values was lost, any read of the name may be the one, and some can still be proved.
    const named = loss && !struct.nominal ? (byName.get(field.name) ?? []).slice(0, MOST_SUSPECTS) : [];
    for (const reader of [...(suspects.get(use) ?? []), ...named]) {
      if (use.reads.length > 0) break;
      const proofs = remembered(witnesses, reader, () => witnessesOf(reader, analysis)).get(struct) ?? [];
      const namesIt = (calls: Witness["calls"]) => namesOf(reader.at.input(1), calls, analysis).names.has(field.name);
      const proof = proofs.find(({ calls }) => reader.how !== "computed" || namesIt(calls));
      const isNarrowed = reader.how === "named" && proof?.calls.length === 0 && reader.type?.structs?.length;
      if (proof && !(isNarrowed && isOtherMember(proof, struct))) {
        noteRead(use, reader);
        if (!isSending(reader))
          use.reads.push(stepAt(proof.heldAt, `the value that is read is held as ${struct.name} here`));
      } else if (!named.includes(reader) || suspects.get(use)?.includes(reader)) {
        use[isSending(reader) ? "perhapsSent" : "perhapsRead"] ??= stepAt(
          reader.at,
          `may be ${describeReader(reader)}`,
        );
      }
    }
    use.perhapsRead ??= unseen.readerOf(use, loss);
  }
}

/** Whether the value is held as a union there, so that a test may have ruled this struct out before the read. */
const isOtherMember = ({ heldAt }: Witness, struct: Struct) =>
  heldAt.held?.some(({ structs }) => (structs?.length ?? 0) > 1 && withBases(structs).has(struct));

function suspectsOf(
  readers: Reader[],
  wanted: Map<Struct, FieldUse[]>,
  holdings: Holdings,
  analysis: Analysis,
): Map<FieldUse, Reader[]> {
  const { heap } = analysis;
  const suspects = new Map<FieldUse, Reader[]>();
  const names = new Set([...wanted.values()].flat().map(({ field }) => field.name));
  const [readDeeply, sent] = [new Set<Thing | Struct>(), new Set<Thing | Struct>()];
  for (const reader of readers) {
    const { how, at } = reader;
    if (how === "named" && !names.has(at.key as string)) continue;
    let keys: ReturnType<typeof namesOf> | undefined;
    const suspect = (struct: Struct) => {
      if (struct.nominal && !isDeep(reader)) return;
      for (const use of wanted.get(struct) ?? []) {
        const { name } = use.field;
        if (
          how === "named"
            ? name !== at.key
            : !takesField(reader, name) && !(how === "computed" && name.startsWith("@@"))
        )
          continue;
        if (how === "computed") keys ??= namesOf(at.input(1), [], analysis);
        if (keys?.complete && !keys.names.has(name)) continue;
        const known = remembered(suspects, use, () => []);
        // A reader by name is the likeliest witness, and a reader here matters more than a client.
        const isFull = known.filter((other) => other.how === how).length >= MOST_SUSPECTS;
        if (!isFull && known.at(-1) !== reader) known.push(reader);
      }
    };
    const done = !isDeep(reader) ? new Set<Thing | Struct>() : isSending(reader) ? sent : readDeeply;
    const pending = [...(how === "served" ? (heap.served.get(at)?.things ?? []) : heap.thingsOf(reader.object))];
    for (let thing = pending.pop(); thing; thing = pending.pop()) {
      if (done.has(thing) || (thing.kind === "function" && isDeep(reader))) continue;
      done.add(thing);
      for (const struct of holdings.structsOf(thing) ?? []) suspect(struct);
      if (isDeep(reader) || thing.kind === "instance" || thing.inheritsData) pending.push(...(thing.parents ?? []));
      if (!isDeep(reader)) continue;
      for (const [key, slot] of thing.slots) if (key !== "constructor") pending.push(...slot.things);
      for (const type of thing.kind === "open" ? (holdings.typesOf(thing) ?? []) : []) {
        forEachInside(type, (struct) => {
          if (done.has(struct)) return false;
          suspect(struct);
          return !!done.add(struct);
        });
      }
    }
  }
  return suspects;
}

/** The ways in which code that the analysis does not see could read a field. */
class Unseen {
  private readonly blindSpots = new Map<string, TrailStep>();
  /** Without these, a value of a nominal type that we lost sight of still comes only to readers that we know. */
  private readonly leaksAnything: boolean;

  constructor(
    readers: Reader[],
    private readonly analysis: Analysis,
  ) {
    const { program, graph, heap } = analysis;
    const byName = new Map(program.packages.map((each) => [each.name, each]));
    for (const each of program.packages) {
      const [spot] = blindSpotsOf(each, analysis);
      const reached = new Set(spot ? [each] : []);
      for (const { name, imports } of reached) {
        if (this.blindSpots.has(name) && name !== each.name) continue;
        this.blindSpots.set(name, { ...(spot as TrailStep), note: "may be read by code that was not analysed" });
        for (const { target } of imports) if (byName.has(target)) reached.add(byName.get(target) as Package);
      }
    }
    const isLost = (things: readonly Thing[]) => {
      const all = new Set(things);
      for (const thing of all)
        for (const slot of thing.unit ? [] : thing.slots.values()) for (const part of slot.things) all.add(part);
      return all.has(heap.store.outside);
    };
    this.leaksAnything =
      graph.units.some((unit) => unit.package.pure && unit.values.some(({ op }) => op === "unseen")) ||
      readers.some(
        (reader) =>
          isDeep(reader) &&
          reader.at.unit.package.pure &&
          isLost(reader.how === "served" ? (heap.served.get(reader.at)?.things ?? []) : heap.thingsOf(reader.object)),
      );
  }

  readerOf({ package: owner, struct, field }: FieldUse, loss: Loss | undefined): TrailStep | undefined {
    const isPrivate = field.name.startsWith("#");
    if (loss && !isPrivate && (!struct.nominal || this.leaksAnything))
      return stepAt(loss.at, `a ${struct.name} ${LOSSES[loss.why]}`);
    if (struct.exposed && !isPrivate)
      return { file: owner.file, line: struct.line, note: `code outside the program can use ${struct.name}` };
    const mayBeMethod = !struct.nominal && !field.type?.structs && !field.type?.primitive;
    if (mayBeMethod && READ_BY_THE_LANGUAGE.has(field.name))
      return { file: owner.file, line: field.line, note: "may be read by the language itself" };
    const skipped = this.analysis.graph.skippedReads
      .get(field.name)
      ?.find(({ file, type }) => (type?.structs ? withBases(type.structs).has(struct) : file === owner.file));
    return skipped
      ? { file: skipped.file, line: skipped.line, note: "may be read by code that cannot be reached" }
      : this.blindSpots.get(owner.name);
  }
}

export function blindSpotsOf(owner: Package, { graph }: Analysis): TrailStep[] {
  const tooDeep = [...graph.survey.tooDeep].filter(([, lost]) => lost.package === owner).slice(0, 1);
  const spots = [
    ...owner.blindSpots,
    ...tooDeep.map(([{ line }]) => ({ line, note: "the code is nested too deeply" })),
  ];
  return spots.map((spot) => ({ file: owner.file, ...spot }));
}
