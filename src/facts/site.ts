import type { Location } from "../model/finding.ts";

/** What a fact is about. A kind uses only some of the keys, and claims are written with the same ones. */
export interface Subject {
  /** A Bosatsu package's name, or a TypeScript file's path. */
  package: string;
  /** `name`, `Class.method` or `outer.inner`. One name means one binding in its package. */
  binding?: string;
  callee?: string;
  param?: string;
  struct?: string;
  field?: string;
  /** The package that is reached. */
  target?: string;
  /** The state that is read or written. */
  state?: string;
  /** The declared flow. */
  flow?: string;
}

/** One place on the way to a conclusion. */
export interface TrailStep extends Location {
  note: string;
}

/**
 * One place that a card kind examined, whatever it found there. Sites that hold are the cards; claims are answered
 * from all of them, so `holds` and `fails` must both be certain. They are plain data, and are cached as JSON.
 */
export interface Site {
  kind: string;
  subject: Subject;
  location: Location;
  standing: "holds" | "fails" | "unknown";
  /** One short sentence, with no line number in it: the fact, why it is false, or why it is not known. */
  summary: string;
  /** The evidence, the witness (the read, the path), or the place where the analysis lost sight. */
  trail: TrailStep[];
  /** What the fact says beyond its subject, such as the literal. Formatting and moving do not change it. */
  value?: string;
  /** Where it holds: from 0 (deliberate or routine) to 100 (most telling), comparable across kinds. */
  interest?: number;
  /** On a bounded observation: what reproduces it. */
  sample?: { seed: number; profile: "small" | "default"; runs: number };
}

/** What claims and docs need to know of a kind, without loading the analysis. */
export interface KindDescription {
  kind: string;
  /** The keys that name a subject, besides `package`. */
  keys: readonly Exclude<keyof Subject, "package">[];
  /** The fact, in one sentence. */
  doc: string;
}

export interface BindingOutline {
  name: string;
  location: Location;
  endLine: number;
  params: string[];
  /** Of its lowered body: the same after formatting, renaming locals or moving it. */
  shape: string;
  /** The bindings that call or mention it. */
  users: { package: string; binding: string; location: Location }[];
}

/** Everything that is known statically about one package. */
export interface PackageFacts {
  name: string;
  file: string;
  language: "bosatsu" | "typescript";
  bindings: BindingOutline[];
  structs: { name: string; location: Location; fields: string[]; users: BindingOutline["users"] }[];
  /** Those of every card kind, and a `reaches` site for each parameter. */
  sites: Site[];
  /** Code that was not analysed, so that no absence over this package is certain. */
  blindSpots: TrailStep[];
}
