/** What any tool or reviewer says of one place. What it leaves out is not held against it. */
export interface Finding {
  file: string;
  line: number;
  /** A kind of card. */
  kind?: string;
  field?: string;
  param?: string;
}

export interface KeyEntry {
  id: string;
  /** The kinds of finding that state the defect. The first is its family. */
  kinds: string[];
  field?: string;
  param?: string;
  /** Ranges of lines, both ends included. */
  places: { file: string; from: number; to: number }[];
}

export interface Score {
  /** For each defect that was found, the position of its first finding, from 1. */
  ranks: Map<string, number>;
  missed: string[];
  /** How many findings point to no defect. */
  others: number;
}

export function pointsTo(finding: Finding, entry: KeyEntry): boolean {
  const agrees = (key: "field" | "param"): boolean => !finding[key] || !entry[key] || finding[key] === entry[key];
  return (
    entry.places.some(({ file, from, to }) => finding.file === file && finding.line >= from && finding.line <= to) &&
    (finding.kind === undefined || entry.kinds.includes(finding.kind)) &&
    agrees("field") &&
    agrees("param")
  );
}

export function score(findings: readonly Finding[], key: readonly KeyEntry[]): Score {
  const ranks = new Map<string, number>();
  for (const entry of key) {
    const index = findings.findIndex((finding) => pointsTo(finding, entry));
    if (index >= 0) ranks.set(entry.id, index + 1);
  }
  return {
    ranks,
    missed: key.map(({ id }) => id).filter((id) => !ranks.has(id)),
    others: findings.filter((finding) => !key.some((entry) => pointsTo(finding, entry))).length,
  };
}

/** A card has its place under `location`. */
export function findingOf({
  location,
  ...rest
}: Partial<Finding> & { location?: Pick<Finding, "file" | "line"> }): Finding {
  const { file, line, kind, field, param } = { ...rest, ...location };
  if (typeof file !== "string" || typeof line !== "number")
    throw new Error(`A finding needs a file and a line: ${JSON.stringify(rest)}`);
  return { file, line, kind, field, param };
}
