import { isMap, isScalar, type YAMLMap } from "yaml";
import type { Link } from "../../graph/beliefs.ts";
import { type Anchor, FINGERPRINT_VERSION, type UsedPrint } from "../../graph/drift/anchor.ts";
import { UPGRADE_HINT } from "../../model/errors.ts";
import { isBeliefId, parseCodeLocator } from "../../model/locator.ts";
import { resembled } from "../../model/nearest.ts";
import { checkKeys } from "./front-matter-keys.ts";
import type { MarkdownDocument } from "./markdown-document.ts";
import { Fields } from "./yaml-fields.ts";

/** An item of `links` in a file's front matter. Its target is code, or an intent that the belief serves. */
export interface StoredLink extends Omit<Link, "line"> {
  /** In a plan, the number of the task that it belongs to. */
  task?: number;
}

export const LINK_KEYS = [
  "task",
  "to",
  "code",
  "text",
  "exposure",
  "errors",
  "imports",
  "rebound",
  "twins",
  "uses",
  "proposed",
  "why",
];
const RESTORE = "Restore it from git. Or delete every key of this link but `to`, and confirm it again.";

export function readLinks(document: MarkdownDocument): (StoredLink & { line: number })[] {
  return document
    .fields()
    .items("links")
    .map((item) => {
      const fields = isScalar(item) ? undefined : checkKeys(document, new Fields(document.front, item), LINK_KEYS);
      const to = targetOf(item);
      const slip = to === "" ? fields?.keys().find((key) => key !== "to" && resembled(key, ["to"])) : undefined;
      if (fields && slip) throw fields.problem(slip, `\`${slip}\` is not a known key.`, "Did you mean `to`?");
      if (!isBeliefId(to) && !isRepositoryLocator(to)) {
        const hint =
          "Write `to: sym:src/cart.ts#Cart.add` or `to: file:config.json`, with a path from the top of the repository.";
        throw document.front.problem(item, to === "" ? "this link has no `to`." : `${to} is not a locator.`, hint);
      }
      const line = document.front.lineOf(item);
      if (!fields) return { to, line };
      return {
        to,
        line,
        task: fields.number("task"),
        anchor: readAnchor(fields),
        why: fields.text("why"),
        proposed: fields.flag("proposed"),
      };
    });
}

function targetOf(item: unknown): string {
  const value = isMap(item) ? item.get("to") : isScalar(item) ? item.value : undefined;
  return typeof value === "string" ? asStored(value) : "";
}

/** A path may be typed as Windows spells it, or from `./`. A symbol's name may hold a backslash of its own. */
function asStored(typed: string): string {
  const locator = typed.normalize("NFC");
  const path = parseCodeLocator(locator)?.path;
  if (path === undefined || !/\\|^\.\//.test(path)) return locator;
  const start = locator.indexOf(":") + 1;
  return locator.slice(0, start) + path.replaceAll("\\", "/").replace(/^\.\//, "") + locator.slice(start + path.length);
}

function isRepositoryLocator(text: string): boolean {
  const path = parseCodeLocator(text)?.path;
  return path !== undefined && !/^(?:[a-z]:)?[\\/]|(?:^|[\\/])\.\.?(?:[\\/]|$)|\0/i.test(path);
}

function readAnchor(fields: Fields): Anchor | undefined {
  const code = fields.text("code");
  if (code === undefined) return undefined;
  const version = Number(/^v(\d+) /.exec(code)?.[1]);
  if (version > FINGERPRINT_VERSION) {
    const cause = `this fingerprint has version ${version}, and this trueup reads up to version ${FINGERPRINT_VERSION}.`;
    throw fields.problem("code", cause, UPGRADE_HINT, "newer-format");
  }
  const [, hash, shape = ""] = /^v1 ([0-9a-f]{16})(?: ([0-9a-f]{16}))?$/.exec(code) ?? [];
  if (hash === undefined) throw fields.problem("code", "this fingerprint is damaged.", RESTORE);
  const uses = fields.section("uses");
  return {
    hash,
    shape,
    text: fields.text("text") ?? "",
    uses: Object.fromEntries(uses.keys().map((id) => [asStored(id), readUsedPrint(uses, id)])),
    imports: fields.text("imports"),
    rebound: fields.text("rebound"),
    exposure: fields.text("exposure"),
    errors: fields.number("errors"),
    twins: fields.text("twins"),
  };
}

function readUsedPrint(uses: Fields, id: string): UsedPrint {
  const [, hash, shape, type, guess] =
    /^([0-9a-f]{16}) ([0-9a-f]{16})( type)?( guess)?$/.exec(uses.text(id) ?? "") ?? [];
  if (hash === undefined || shape === undefined || !isRepositoryLocator(asStored(id)))
    throw uses.problem(id, "this fingerprint is damaged.", RESTORE);
  return { hash, shape, isType: type ? true : undefined, isGuess: guess ? true : undefined };
}

function valuesOf({ task, to, anchor, proposed, why }: StoredLink): Record<string, unknown> {
  const uses = Object.entries(anchor?.uses ?? {}).map(([id, { hash, shape, isType, isGuess }]) => [
    id,
    `${hash} ${shape}${isType ? " type" : ""}${isGuess ? " guess" : ""}`,
  ]);
  return {
    task: task?.toString(),
    to,
    code: anchor && `v${FINGERPRINT_VERSION} ${anchor.hash} ${anchor.shape}`.trim(),
    text: anchor?.text || undefined,
    exposure: anchor?.exposure,
    errors: anchor?.errors?.toString(),
    imports: anchor?.imports,
    rebound: anchor?.rebound,
    twins: anchor?.twins,
    uses: uses.length > 0 ? Object.fromEntries(uses) : undefined,
    proposed: proposed ? "true" : undefined,
    why,
  };
}

function keyOf(task: number | string | undefined, to: string): string {
  return `${task === undefined ? "" : Number(task)} ${to}`;
}

function keyOfItem(item: unknown): string {
  return keyOf(isMap(item) ? (item.get("task") as string | undefined) : undefined, targetOf(item));
}

/** Edits a document's `links`. An item keeps its place, its comments and any keys of the user's own. */
export class LinkEditor {
  private readonly places = new Map<string, number[]>();
  private readonly removed = new Set<unknown>();

  constructor(private readonly document: MarkdownDocument) {
    document.list("links").items.forEach((item, index) => {
      this.places.set(keyOfItem(item), [...(this.places.get(keyOfItem(item)) ?? []), index]);
    });
  }

  /** Adds a link, or replaces the one whose target is `replaced`. */
  put(link: StoredLink, replaced: string = link.to): void {
    const { document } = this.document.front;
    const list = this.document.list("links");
    const [place = list.items.length] =
      this.places.get(keyOf(link.task, replaced)) ?? this.places.get(keyOf(link.task, link.to)) ?? [];
    const old = list.items[place];
    const item = isMap(old) ? old : (document.createNode({}) as YAMLMap);
    this.remove(link.task, replaced);
    this.remove(link.task, link.to);
    this.removed.delete(item);
    if (isScalar(old)) item.commentBefore = [old.commentBefore, old.comment].filter(Boolean).join("\n") || null;
    for (const [key, value] of Object.entries(valuesOf(link))) {
      if (value === undefined) item.delete(key);
      // A bare string keeps the comment on an existing value.
      else item.set(key, typeof value === "string" && item.has(key) ? value : document.createNode(value));
    }
    const why = item.get("why", true);
    if (isScalar(why) && /^(null|~)$/.test(link.why ?? "")) why.type = "QUOTE_DOUBLE";
    item.flow = false;
    list.flow = false;
    list.items[place] = item;
    this.places.set(keyOf(link.task, link.to), [place]);
  }

  remove(task: number | undefined, to: string): void {
    const { items } = this.document.list("links");
    for (const place of this.places.get(keyOf(task, to)) ?? []) this.removed.add(items[place]);
    this.places.delete(keyOf(task, to));
  }

  /** Call it once, after the last edit. */
  finish(): void {
    this.document.removeFrom("links", (item) => this.removed.has(item));
  }
}
