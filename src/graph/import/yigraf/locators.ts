import { lastName, type SymbolFacts } from "../../../languages/file-facts.ts";
import { parseCodeLocator } from "../../../model/locator.ts";

export type YigrafLocator =
  | { kind: "symbol"; path: string; name: string }
  | { kind: "file"; path: string }
  | { kind: "lines"; path: string; first: number; last: number }
  | { kind: "section"; path: string; slug: string };

/** Undefined for anything that is not a place inside the repository. */
export function parseYigrafLocator(text: string): YigrafLocator | undefined {
  const locator = parseCodeLocator(text.replace(/^module:/, "file:").replaceAll("\\", "/"));
  if (!locator || /^(?:[a-z]:)?\/|(?:^|\/)\.\.(?:\/|$)|^[./]*$|\0/i.test(locator.path)) return undefined;
  if (locator.kind === "sym") return { ...locator, kind: "symbol" };
  const [, ranged, first, last] = /^(.+):L(\d+)-L?(\d+)$/.exec(locator.path) ?? [];
  if (ranged) return { kind: "lines", path: ranged, first: Number(first), last: Number(last) };
  const [, path, slug] = /^(.+\.(?:md|markdown|mdx))#([^#]+)$/i.exec(locator.path) ?? [];
  return path && slug ? { kind: "section", path, slug } : locator;
}

/** Our symbol for one of yigraf's. The two qualify names differently, so its line decides where that is known. */
export function symbolAt(symbols: readonly SymbolFacts[], name: string, line?: number): SymbolFacts | undefined {
  const namesakes = symbols.filter((symbol) => lastName(symbol.name) === lastName(name));
  const here = line === undefined ? [] : namesakes.filter((symbol) => spansLine(symbol, line));
  const alike = (here.length > 0 ? here : namesakes).filter(
    (symbol) => `.${symbol.name}`.endsWith(`.${name}`) || `.${name}`.endsWith(`.${symbol.name}`),
  );
  if (here.length === 1) return here[0];
  return (
    alike.find((symbol) => symbol.name === name) ??
    (alike.length === 1 && (line !== undefined || name.includes(".")) ? alike[0] : undefined)
  );
}

/** The smallest of our symbols that holds a line. */
export function symbolAround(symbols: readonly SymbolFacts[], line: number): SymbolFacts | undefined {
  return symbols.filter((symbol) => spansLine(symbol, line)).sort((a, b) => b.name.length - a.name.length)[0];
}

function spansLine({ spans }: SymbolFacts, line: number): boolean {
  return spans.some(([first, last]) => first <= line && line <= last);
}
