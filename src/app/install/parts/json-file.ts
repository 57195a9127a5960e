import { JsonDocument, type JsonPath } from "../../../hosts/formats/json-document.ts";
import { type Fields, fieldsOf } from "../../../hosts/protocols/payload.ts";
import type { Draft } from "../draft.ts";
import { type Blanks, WHOLE_FILE } from "../originals.ts";
import { blankFile, mentionsTrueup, noteOriginal, originalBlanks } from "./wiring.ts";

/** A host's JSON settings, within a draft. */
export class JsonFile {
  constructor(
    private readonly draft: Draft,
    private readonly place: string,
    private readonly scaffold: Fields = {},
  ) {}

  /** The value at a path, if the file has any of trueup's wiring. */
  wired(path: JsonPath): unknown {
    const { name, text } = this.draft.file(this.place);
    return mentionsTrueup(text) ? new JsonDocument(name, text).get(path) : undefined;
  }

  requireValid(): void {
    const { name, text } = this.draft.file(this.place);
    if (text?.trim()) new JsonDocument(name, text);
  }

  edit(change: (document: JsonDocument) => void): void {
    const file = this.draft.file(this.place);
    const start = file.text?.trim() ? file.text : "{}\n";
    const document = new JsonDocument(file.name, start);
    noteOriginal(this.draft, file, (text) => this.blanksIn(text));
    if (document.blankIn([]) !== undefined)
      for (const [key, value] of Object.entries(this.scaffold)) document.set([key], value);
    change(document);
    if (document.text !== start) file.text = document.text;
  }

  /** Removes an entry, and then each list, object or file that was there only to hold it. */
  remove(path: JsonPath): void {
    const file = this.draft.file(this.place);
    const document = new JsonDocument(file.name, file.text ?? "{}");
    const blanks = originalBlanks(this.draft, file, (text) => this.blanksIn(text));
    document.remove(path);
    for (let depth = path.length - 1; depth >= 0; depth--) {
      const holder = path.slice(0, depth);
      if (depth === 0) this.removeScaffold(document, blanks);
      if (document.blankIn(holder) === undefined) break;
      const original = blanks[JSON.stringify(holder)];
      if (original !== undefined || depth === 0) {
        document.setBlank(holder, original ?? "");
        break;
      }
      document.remove(holder);
    }
    file.text = document.text.trim() === "{}" && !("[]" in blanks) ? blanks[WHOLE_FILE] : document.text;
  }

  private removeScaffold(document: JsonDocument, blanks: Blanks): void {
    const keys = Object.keys(fieldsOf(document.get([])));
    if (keys.every((key) => key in this.scaffold && !(JSON.stringify([key]) in blanks)))
      for (const key of keys) document.remove([key]);
  }

  /** trueup adds at most two levels down. A scaffold key that was there counts too. */
  private blanksIn(text: string): Blanks {
    if (text.trim() === "") return blankFile(text);
    const document = new JsonDocument(this.place, text);
    const below = (path: string[]): string[][] =>
      Object.keys(fieldsOf(document.get(path))).map((key) => [...path, key]);
    const paths = [[], ...below([]).flatMap((path) => [path, ...below(path)])];
    return Object.fromEntries(
      paths.flatMap((path) => {
        const blank = path.length === 1 && `${path[0]}` in this.scaffold ? "" : document.blankIn(path);
        return blank === undefined ? [] : [[JSON.stringify(path), blank]];
      }),
    );
  }
}
