import { groupBy } from "../../model/order.ts";
import type { Analysis } from "../analysis/analysis.ts";
import type { FieldUse } from "../analysis/fields/fields.ts";
import type { Value } from "../analysis/graph/values.ts";
import type { Struct } from "../form.ts";
import type { Site, TrailStep } from "../site.ts";
import { type Finding, isMarkedUnused, siteIn } from "./sites.ts";

export const fieldSite = ({ package: owner, struct, field }: FieldUse, kind: string, finding: Finding): Site =>
  siteIn({ package: owner, name: undefined }, field.line, kind, { struct: struct.name, field: field.name }, finding);

export const fieldName = ({ struct, field }: FieldUse) => `${struct.name}.${field.name}`;

export const undecided = (use: FieldUse, doubt: TrailStep): Finding => ({
  standing: "unknown",
  summary: `No read of ${fieldName(use)} is certain, but ${doubt.note.startsWith("may") ? "it " : ""}${doubt.note}.`,
  trail: [doubt],
});

export function deadFields(uses: FieldUse[], { graph }: Analysis): Site[] {
  const makers = new Map<Struct, Value[]>();
  for (const unit of graph.units) {
    for (const value of unit.values) {
      const held = value.op === "record" ? value.held : value.op === "set" ? value.input(0).held : undefined;
      for (const struct of held?.flatMap(({ structs }) => structs ?? []) ?? [])
        makers.get(struct)?.push(value) ?? makers.set(struct, [value]);
    }
  }
  const siblings = groupBy(uses, ({ struct }) => struct);
  return uses.map((use) =>
    fieldSite(use, "dead-field", judge(use, makers.get(use.struct) ?? [], siblings.get(use.struct) ?? [])),
  );
}

function judge(use: FieldUse, makers: Value[], siblings: FieldUse[]): Finding {
  const witnesses = use.sent ? [...use.reads, use.sent] : use.reads;
  if (witnesses[0])
    return { standing: "fails", summary: `${fieldName(use)} is ${witnesses[0].note}.`, trail: witnesses };
  const doubt = use.perhapsRead ?? use.perhapsSent;
  if (doubt) return undecided(use, doubt);
  const given = makers.flatMap((maker) => {
    const index =
      maker.op === "set"
        ? maker.key === use.field.name
          ? 1
          : -1
        : (maker.entries ?? []).findIndex((entry) => "name" in entry && entry.name === use.field.name);
    return index < 0 ? [] : [{ maker, value: maker.input(index) }];
  });
  const trail = given.slice(0, 3).map(({ maker }) => ({ ...maker.location, note: "given a value" }));
  const isLabel =
    given.length >= 3 && given.every(({ maker, value }) => !maker.unit.parent && typeof value.constant === "string");
  return {
    standing: "holds",
    summary: `No code reads ${fieldName(use)}.`,
    trail: trail.length > 0 ? trail : [{ file: use.package.file, line: use.field.line, note: "declared here" }],
    interest: isMarkedUnused(use.field.name) ? 3 : isLabel ? 14 : interestOf(given.length > 0, siblings),
  };
}

function interestOf(isGiven: boolean, siblings: FieldUse[]): number {
  if (siblings.some(({ reads, sent }) => reads.length > 0 || sent)) return isGiven ? 84 : 64;
  // Nothing reads the struct at all. If nothing fills it either, it only describes something.
  return !isGiven ? 16 : siblings.length > 1 ? 34 : 74;
}
