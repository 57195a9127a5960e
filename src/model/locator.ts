/** How code and beliefs are named in commands, reports and stored files. */
export type CodeLocator = { kind: "file"; path: string } | { kind: "sym"; path: string; name: string };

export function fileId(path: string): string {
  return `file:${path}`;
}

export function symbolId(path: string, name: string): string {
  return `sym:${path}#${name}`;
}

export function isBeliefId(text: string): boolean {
  return /^(int|task|plan|mem):/.test(text);
}

export function scenarioId(name: string): string {
  return `scenario:${name}`;
}

/** The name in a scenario's locator. Undefined for any other text. */
export function scenarioNameIn(text: string): string | undefined {
  return text.startsWith("scenario:") ? text.slice("scenario:".length).normalize("NFC") : undefined;
}

/** Reads a locator in its stored form. Both a path (`C#/a.cs`) and a name (`Cart.#total`) can hold a `#`. */
export function parseCodeLocator(text: string): CodeLocator | undefined {
  if (text.startsWith("file:")) return text.length > 5 ? { kind: "file", path: text.slice(5) } : undefined;
  const match = /^sym:(.+?\.\w+)#(.+)$/s.exec(text);
  return match ? { kind: "sym", path: match[1] as string, name: match[2] as string } : undefined;
}
