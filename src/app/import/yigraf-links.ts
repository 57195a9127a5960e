import type { Belief } from "../../graph/beliefs.ts";
import { findSymbol } from "../../graph/code/code-base.ts";
import type { DraftLink } from "../../graph/import/draft.ts";
import type { YigrafSymbol } from "../../graph/import/yigraf/astnorm.ts";
import { parseYigrafLocator, symbolAround, symbolAt, type YigrafLocator } from "../../graph/import/yigraf/locators.ts";
import { sectionHashes } from "../../graph/import/yigraf/mdsec.ts";
import { digest } from "../../model/digest.ts";
import { fileId, parseCodeLocator, symbolId } from "../../model/locator.ts";
import type { Session } from "../session.ts";
import type { Arrival } from "./merge.ts";
import { bodyDocument, withoutFrontMatter } from "./sources.ts";
import { isAnchor, withEachLineEnd, type YigrafCode } from "./yigraf-code.ts";
import { hasNeverChanged, pastAnchor, versionThatYigrafMissed } from "./yigraf-history.ts";

const DRIFTED = "It differs from yigraf's anchor.";
const UNPROVEN = "It cannot be shown to match yigraf's anchor. Run `yigraf build` before importing to show it.";
const UNNOTICED = "Git shows a change since it was linked, of a kind that yigraf's hash does not see.";
const UNANCHORED = "yigraf has no anchor for it that trueup can check.";

interface Request {
  link: DraftLink;
  belief: Belief;
  text: string;
}

/** Decides the state in which each of yigraf's links arrives. Only a proof earns an anchor to today's code. */
export class YigrafLinks {
  constructor(
    private readonly session: Session,
    private readonly code: YigrafCode,
  ) {}

  async arrive(link: DraftLink, belief: Belief, text: string): Promise<Arrival> {
    const locator = parseYigrafLocator(link.to) as YigrafLocator;
    const arrivals: Arrival[] = [];
    const paths = this.code.pathsFor(locator.path);
    const typed = paths.filter((path) => locator.kind !== "symbol" && path.endsWith(locator.path));
    for (const path of typed.length > 0 ? typed : paths) {
      const request = { link, belief, text };
      arrivals.push(
        await (locator.kind === "symbol"
          ? this.symbol(request, path, locator.name)
          : this.file(request, path, locator)),
      );
    }
    const present = arrivals.filter(({ state }) => state !== "gone");
    const clean = present.filter(({ state }) => state === "clean");
    const [arrival, rival] = (clean.length > 0 ? clean : present.length > 0 ? present : arrivals) as [
      Arrival,
      Arrival?,
    ];
    if (link.proposed)
      return { to: arrival.now ?? arrival.to, state: "proposed", remark: "It gates nothing in yigraf either." };
    if (!rival || arrival.state === "gone") return arrival;
    return {
      to: arrival.to,
      state: "changed",
      remark: `yigraf's path has no letter case, and may also mean ${rival.to}.`,
    };
  }

  private async clean({ text }: Request, to: string, remark?: string): Promise<Arrival> {
    const anchor = await this.session.judge.stamp(to, text);
    return { to, state: anchor ? "clean" : "gone", anchor, remark };
  }

  private async file(request: Request, path: string, locator: YigrafLocator): Promise<Arrival> {
    const { hash, to: typed } = request.link;
    const to = fileId(path);
    const bytes = this.code.bytesOf(path);
    if (!bytes) return { to, state: "gone" };
    const widened = locator.kind === "file" ? undefined : `Widened from ${typed}.`;
    if (this.fileHashes(path, bytes, locator).some((each) => isAnchor(each, hash)))
      return this.clean(request, to, widened);
    return { to, state: "changed", remark: [hash ? DRIFTED : UNANCHORED, widened].filter(Boolean).join(" ") };
  }

  private fileHashes(path: string, bytes: Buffer, locator: YigrafLocator): string[] {
    if (locator.kind === "section") {
      const sections = sectionHashes(bodyDocument(path, withoutFrontMatter(this.session.tree.read(path) ?? "")));
      const named = sections.filter(({ slug }) => slug === locator.slug);
      // A heading can be renamed: the section is then known by its text, if it has any.
      const candidates = named.length === 0 ? sections.filter(({ hash }) => hash !== digest("")) : named;
      return named.length > 1 ? [] : candidates.map(({ hash }) => hash);
    }
    const raw = bytes.toString("latin1");
    const variants = raw.includes("\0") ? [raw] : [raw, ...withEachLineEnd(raw.replaceAll("\r\n", "\n"))];
    return variants.map((text) => {
      const part =
        locator.kind === "lines"
          ? text
              .split("\n")
              .slice(locator.first - 1, locator.last)
              .join("\n")
          : text;
      return digest(Buffer.from(part, "latin1"));
    });
  }

  private async symbol(request: Request, path: string, name: string): Promise<Arrival> {
    const { session, code } = this;
    const { algorithm = "astnorm-v1" } = request.link;
    const hash = algorithm === "astnorm-v1" ? request.link.hash : undefined;
    const symbols = await code.symbolsOf(path);
    const theirs = symbols?.find((symbol) => symbol.name === name);
    const to = symbols && !theirs ? symbolId(path, name) : this.targetOf(path, name, theirs);
    const isPresent = theirs !== undefined || this.exists(to);
    const unconfirmed = (remark?: string): Arrival => ({ to, state: this.exists(to) ? "changed" : "gone", remark });
    if (hash === undefined) return unconfirmed(isPresent ? UNANCHORED : undefined);

    if (theirs && (await this.matches(path, theirs, hash))) {
      const linked = await versionThatYigrafMissed(session, code, { path, name, hash }, to);
      if (linked) return { to, state: "changed", anchor: { ...linked, text: request.text }, remark: UNNOTICED };
      const isSame = to.endsWith(name.split(".").at(-1) ?? "");
      return this.clean(request, to, isSame ? undefined : `Widened from ${request.link.to}, which is no symbol here.`);
    }
    const isExact = symbols !== undefined && code.isExact(path);
    const ref = findSymbol(session.index, path, to.slice(symbolId(path, "").length));
    if (ref && !symbols && (await hasNeverChanged(session, code.project.folder, hash, ref)))
      return this.clean(request, to);
    const moved = isPresent ? undefined : await this.moved(request, to, path, hash);
    if (moved) return moved;

    const arrival = unconfirmed(isPresent ? (isExact ? DRIFTED : UNPROVEN) : undefined);
    const past = await pastAnchor(session, code, { path, name, hash });
    // An old anchor is kept only if today's code cannot pass for it, as it would after a reformatting or a rename.
    if (!past || session.index.symbolsShaped(past.shape).length > 0) return arrival;
    const { name: oldName, ...anchor } = past;
    return symbolId(path, oldName) === to ? { ...arrival, anchor: { ...anchor, text: request.text } } : arrival;
  }

  private async matches(path: string, { name, hash }: YigrafSymbol, anchor: string): Promise<boolean> {
    if (isAnchor(hash, anchor)) return true;
    // A string that spans lines holds its line ends.
    for (const text of withEachLineEnd(this.session.tree.read(path) ?? "")) {
      for (const respell of [true, false]) {
        const symbols = (await this.code.symbolsIn(path, text, respell)) ?? [];
        if (symbols.some((symbol) => symbol.name === name && isAnchor(symbol.hash, anchor))) return true;
      }
    }
    return false;
  }

  /** yigraf follows a rename to the one symbol that has the hash. trueup does too, if its own stricter rules agree. */
  private async moved({ belief, text }: Request, to: string, path: string, hash: string): Promise<Arrival | undefined> {
    const [heir, rival] = await this.code.everyWith(hash, path);
    if (!heir || rival) return undefined;
    const now = this.targetOf(heir.path, heir.symbol.name, heir.symbol);
    const anchor = await this.session.judge.stamp(now, text);
    const verdict = await this.session.judge.judge({ belief, link: { to, line: 1, anchor } });
    if (verdict.cause.kind === "same" && verdict.now === now) return { to, state: "renamed", anchor, now };
    return { to, state: "gone", remark: `yigraf takes ${now} for it, which cannot be shown to be a rename.` };
  }

  private targetOf(path: string, name: string, theirs: YigrafSymbol | undefined): string {
    const symbols = this.session.index.facts(path)?.symbols ?? [];
    const ours = symbolAt(symbols, name, theirs?.line) ?? (theirs && symbolAround(symbols, theirs.line));
    return ours || !theirs ? symbolId(path, ours?.name ?? name) : fileId(path);
  }

  private exists(to: string): boolean {
    const locator = parseCodeLocator(to);
    return locator?.kind !== "sym" || findSymbol(this.session.index, locator.path, locator.name) !== undefined;
  }
}
