import { findSymbol } from "../graph/code/code-base.ts";
import { lastName } from "../languages/file-facts.ts";
import { TrueupError } from "../model/errors.ts";
import { fileId, parseCodeLocator, symbolId } from "../model/locator.ts";
import { nearest } from "../model/nearest.ts";
import { baseNameOf } from "../model/paths.ts";
import { command } from "../model/wording.ts";
import { functionsDeclaring, symbolAround } from "./code/enclosing.ts";
import { type CodeTarget, findCode, named, possibleIds } from "./locators.ts";
import type { Session } from "./session.ts";

const INSIDE = "What is inside a function counts as part of it.";
const MAX_CHOICES = 10;

/** As `findCode`, but where nothing has that name, the error says what may have been meant. */
export function requireCode(session: Session, typed: string): CodeTarget {
  const target = findCode(session, typed);
  if (target) return target;
  const namesakes = named(session, typed);
  if (namesakes.length > 1) {
    throw new TrueupError({
      code: "ambiguous-locator",
      message: `${namesakes.length} symbols are named ${typed}.`,
      hint: useOneOf(namesakes),
    });
  }
  throw unknownCode(session, typed);
}

function useOneOf(ids: readonly string[]): string {
  if (ids.length === 1) return `Use: ${ids[0]}`;
  return `Use one of: ${ids.slice(0, MAX_CHOICES).join(", ")}${ids.length > MAX_CHOICES ? ", …" : ""}`;
}

/** What `cart.py:12`, `cart.py#L12` or `cart.py::Cart::add` points at, as editors, code hosts and test runners write it. */
function pointedAt(session: Session, typed: string): string | undefined {
  const [, file, place] = /^(?:sym:|file:)?(.+?\.\w+)(?:::?|#(?=L\d))(.+)$/.exec(typed) ?? [];
  if (file === undefined || place === undefined) return undefined;
  const line = Number(/^L?(\d+)(?:[:-]L?\d+)?$/.exec(place)?.[1]);
  if (Number.isNaN(line)) return findCode(session, `${file}#${place.replaceAll("::", ".")}`)?.id;
  const path = findCode(session, `file:${file}`)?.path;
  if (path === undefined) return undefined;
  const innermost = symbolAround(session.index, path, line);
  return innermost ? symbolId(path, innermost) : fileId(path);
}

function unknownCode(session: Session, typed: string): TrueupError {
  const { index, tree } = session;
  const unknown = (message: string, near: readonly string[], otherwise: string): TrueupError =>
    new TrueupError({
      code: "unknown-locator",
      message,
      hint: near.length > 0 ? `The nearest are: ${near.join(", ")}` : otherwise,
    });
  const meant = pointedAt(session, typed);
  if (meant) return unknown(`${typed} is not a locator: code is named as PATH#NAME.`, [], `Use: ${meant}`);
  const locators = possibleIds(session, typed).flatMap((id) => parseCodeLocator(id) ?? []);
  const locator = locators.find(({ path }) => tree.realFile(path)) ?? locators[0];
  const isName = !/[\\/#]|^file:/.test(typed);
  if (!locator && !isName)
    return unknown(
      `${typed} is not a file or a symbol inside the repository.`,
      [],
      "A locator looks like sym:src/cart.ts#Cart.add or file:config.json",
    );

  if (locator?.kind === "sym" && tree.realFile(locator.path)) {
    const { path, name } = locator;
    const reason = tree.whyNotIndexed(path);
    if (reason)
      return unknown(
        `${path} has no symbols in the index, because ${reason}.`,
        [],
        `Link the whole file instead: ${fileId(path)}`,
      );
    const facts = index.facts(path);
    const outer = facts?.symbols.find(
      (symbol) => ["function", "method"].includes(symbol.kind) && name.startsWith(`${symbol.name}.`),
    );
    if (outer)
      return unknown(`${path} has no symbol named ${name}. ${INSIDE}`, [], `Use: ${symbolId(path, outer.name)}`);
    const holders = functionsDeclaring(index, lastName(name), [path]);
    if (holders.length > 0) return unknown(`${path} has no symbol named ${name}. ${INSIDE}`, [], useOneOf(holders));
    const here = nearest(name, facts?.symbols.map((symbol) => symbol.name) ?? []).map((each) => symbolId(path, each));
    const namesakes = named(session, lastName(name))
      .sort((a, b) => Number(b.includes(`:${path}#`)) - Number(a.includes(`:${path}#`)))
      .slice(0, 2);
    const broken = facts?.errorLines[0] ? ` It has a syntax error on line ${facts.errorLines[0]}.` : "";
    return unknown(
      `${path} has no symbol named ${name}.${broken}`,
      [...new Set([...namesakes, ...here])],
      `See: ${command("symbols", path)}`,
    );
  }
  if (locator && !isName) {
    const { path } = locator;
    if (index.paths().some((each) => each.startsWith(`${path}/`)))
      return unknown(`${path} is a folder.`, [], `Name its files, or their symbols. See: ${command("symbols", path)}`);
    const alike = index.paths().filter((each) => baseNameOf(each).toLowerCase() === baseNameOf(path).toLowerCase());
    const files = nearest(path, alike.length > 0 ? alike : index.paths());
    const near = files.map((file) =>
      locator.kind === "sym" && findSymbol(index, file, locator.name) ? symbolId(file, locator.name) : fileId(file),
    );
    return unknown(`There is no file ${path} to link or show.`, near, "Check the path.");
  }
  const inner = lastName(typed.replace(/^sym:/, ""));
  const holders =
    named(session, inner).length > 0
      ? []
      : functionsDeclaring(
          index,
          inner,
          index.files().flatMap((file) => (file.symbols > 0 ? file.path : [])),
        );
  if (holders.length > 0) return unknown(`There is no symbol named ${typed}. ${INSIDE}`, [], useOneOf(holders));
  const ids = new Map([
    ...index.paths().map((path) => [path, fileId(path)] as const),
    ...index.allSymbols().map(({ path, name }) => [name, symbolId(path, name)] as const),
  ]);
  const near = nearest(typed.replace(/^sym:/, ""), ids.keys()).map((key) => ids.get(key) as string);
  // An inherited method, or a name with its module in front.
  const namesakes = [typed.split(".").slice(-2).join("."), lastName(typed)]
    .flatMap((name) => named(session, name))
    .slice(0, 2);
  return unknown(
    `There is no file or symbol named ${typed}.`,
    [...new Set([...namesakes, ...near])],
    "List the symbols with: trueup symbols",
  );
}
