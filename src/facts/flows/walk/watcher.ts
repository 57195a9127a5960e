import type { Location } from "../../../model/finding.ts";
import type { TrailStep } from "../../site.ts";
import { isPartOf, overlaps } from "../matching.ts";
import type { Conformance, Departure } from "../outcome.ts";
import { type Flow, SOURCE_LIMIT, sourcesOf, type Written } from "../spec.ts";
import type { Path } from "./path.ts";
import type { Origin } from "./values.ts";

/** On whatever comes from the guard's answer. */
export const GUARD_BIT = 1 << SOURCE_LIMIT;

/** Holds each read, guard and write of one mutation against its flow. */
export class Watcher {
  readonly flow: Flow;
  private readonly mutation: string;
  private readonly sources: string[];
  private readonly departures = new Map<string, Departure>();
  private readonly doubts = new Map<string, TrailStep>();
  private writtenAnywhere = 0;
  private hasWritten = false;
  private evidence: TrailStep[] = [];

  constructor(flow: Flow, mutation: string) {
    this.flow = flow;
    this.mutation = mutation;
    this.sources = sourcesOf(flow).map(({ text }) => text);
  }

  private bitsWhere(test: (source: string) => boolean): number {
    return this.sources.reduce((bits, source, index) => (test(source) ? bits | (1 << index) : bits), 0);
  }

  private bitOf({ text }: Written): number {
    return 1 << this.sources.indexOf(text);
  }

  /** Of what goes by these names: it comes from any source that it holds, or is a part of. */
  originOf(names: string[]): Origin {
    const bits = this.bitsWhere((source) => names.some((name) => overlaps(name, source)));
    return { must: bits, may: bits };
  }

  /** Of what a function of this name gives. */
  resultOf(name: string): Origin {
    const bits = this.bitsWhere((source) => isCalled(name, source));
    return { must: bits, may: bits };
  }

  isGuard(name: string | undefined): boolean {
    return name !== undefined && this.flow.guard !== undefined && isCalled(name, this.flow.guard.call.text);
  }

  isDeclaredState(names: string[]): boolean {
    const states = [...this.flow.read, ...this.flow.write.map(({ state }) => state)];
    return states.some(({ text }) => names.some((name) => overlaps(name, text)));
  }

  lose(step: TrailStep): void {
    this.doubts.set(`${step.file}:${step.line} ${step.note}`, step);
  }

  /** `doubt` says why the departure may not be real. */
  private depart(path: Path, at: Location, what: string, doubt = path.doubt): void {
    if (doubt) {
      this.lose({ ...doubt, note: `it may be that it ${what}, but ${doubt.note}` });
      return;
    }
    const key = `${at.file}:${at.line} ${what}`;
    const trail = [...path.trail(), { ...at, note: what }];
    if (!this.departures.has(key))
      this.departures.set(key, { location: at, summary: `${this.mutation} ${what}.`, trail });
  }

  private needs(path: Path, at: Location, origin: Origin, sources: Written[], what: string): void {
    for (const source of sources.filter((each) => (origin.must & this.bitOf(each)) === 0)) {
      const isPossible = (origin.may & this.bitOf(source)) !== 0;
      const doubt = isPossible ? { ...at, note: "the value passes through code that was not followed" } : path.doubt;
      this.depart(path, at, `${what} that does not come from ${source.text}`, doubt);
    }
  }

  read(path: Path, at: Location, names: string[]): void {
    const bits = this.bitsWhere((source) => names.some((name) => isPartOf(name, source)));
    if ((bits & ~path.read) !== 0 && this.isDeclaredState(names)) path.note({ ...at, note: `reads ${names[0]}` });
    path.read |= bits;
  }

  /** `origin` is of the guard's arguments and of its answer. */
  guarded(path: Path, at: Location, origin: Origin, hasPassed: boolean): void {
    const name = this.flow.guard?.call.text;
    if (hasPassed) this.needs(path, at, origin, this.flow.guard?.on ?? [], `asks ${name} about something`);
    path.guard = hasPassed ? "passed" : "refused";
    path.note({ ...at, note: `${name} ${hasPassed ? "passes" : "refuses"}` });
  }

  /** A parameter's fields count as state only if the flow names them. */
  write(path: Path, at: Location, names: string[], isState: boolean, origin: Origin): void {
    const { read, guard, write, allowsOtherWrites } = this.flow;
    const declared = write.filter(({ state }) => names.some((name) => overlaps(name, state.text)));
    const state = declared[0]?.state.text ?? names[0];
    if (declared.length === 0) {
      if (!isState && !this.isDeclaredState(names)) return;
      if (write.length > 0) {
        if (!allowsOtherWrites) this.depart(path, at, `writes ${state}, which the flow does not declare`);
        return;
      }
    }
    for (const source of read.filter((each) => ((path.read | origin.must) & this.bitOf(each)) === 0)) {
      this.depart(path, at, `writes ${state} without having read ${source.text}`);
    }
    if (guard && path.guard !== "passed") {
      const when =
        path.guard === "refused" ? `although ${guard.call.text} refused` : `before asking ${guard.call.text}`;
      this.depart(path, at, `writes ${state} ${when}`);
    }
    for (const each of declared) {
      this.needs(path, at, origin, each.from, `writes a value to ${state}`);
      path.written |= this.bitOf(each.state);
    }
    path.note({ ...at, note: `writes ${state}` });
    this.writtenAnywhere |= path.written;
    this.hasWritten = true;
    this.evidence = path.trail();
  }

  /** Judges the paths that end without throwing. */
  conclude(ends: Path[], at: Location): Conformance {
    const { guard, write, name } = this.flow;
    const [doubt] = this.doubts.values();
    const never = (what: string): void => {
      if (!doubt) this.departures.set(what, { location: at, summary: `${this.mutation} ${what}.`, trail: [] });
    };
    const required = write.filter(({ optional }) => !optional).map(({ state }) => state);
    if (!this.hasWritten && required.length === 0) never("writes no state that the flow declares");
    for (const state of required) {
      if ((this.writtenAnywhere & this.bitOf(state)) === 0) {
        never(`never writes ${state.text}`);
        continue;
      }
      const what = `can ${guard ? `pass ${guard.call.text} and ` : ""}end without writing ${state.text}`;
      for (const path of ends.filter(
        (end) => (!guard || end.guard === "passed") && !(end.written & this.bitOf(state)),
      )) {
        this.depart(path, at, what);
      }
    }
    return {
      departures: [...this.departures.values()],
      doubts: [...this.doubts.values()],
      summary: `${this.mutation} follows \`${name.text}\` on every path.`,
      evidence: this.evidence,
    };
  }
}

/** `Class.method`, `outer.inner` and a library's `module.name` all answer to their last parts. */
export function isCalled(name: string, wanted: string): boolean {
  return name === wanted || (name.endsWith(wanted) && ".#:/ ".includes(name.charAt(name.length - wanted.length - 1)));
}
