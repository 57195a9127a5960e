import type { FileFacts } from "../../languages/file-facts.ts";
import type { Project } from "../../languages/language.ts";
import { digest } from "../../model/digest.ts";
import { remembered } from "../../model/memo.ts";
import { type CodeBase, projectOf, type ShapedEntry, type SymbolEntry } from "../code/code-base.ts";

type ReadableCode = CodeBase & { read(path: string): string | undefined };

/** Whatever a resolver can ask about the code, each with the part of the answer that names are resolved by. */
const QUESTIONS = {
  outline: (code, path) => outlineOf(code.facts(path)),
  text: (code, path) => code.read(path),
  named: (code, name) => code.symbolsNamed(name).map((entry) => [entry.path, entry.name, entry.owner, entry.kind]),
  shaped: (code, shape) => code.symbolsShaped(shape),
  mentioning: (code, name) => code.filesMentioning(name),
  importing: (code) => code.filesWithImports(),
} satisfies Record<string, (code: ReadableCode, subject: string) => unknown>;

export type Question = keyof typeof QUESTIONS;
export type Consultation = [question: Question, subject: string, answer: string];

/** A file less what only its bodies and its layout decide. A field that is added to the facts counts by default. */
function outlineOf(facts: FileFacts | undefined): unknown {
  if (!facts) return undefined;
  const { hash: _hash, references: _references, errorLines: _errorLines, symbols, imports, ...rest } = facts;
  return [
    rest,
    imports.map(({ line: _line, ...declaration }) => declaration),
    symbols.map(({ line, spans, signature, doc, hash, shape, twinKey, size, references, ...outline }) => outline),
  ];
}

function digestOf(answer: unknown): string {
  return digest(JSON.stringify([answer]));
}

/** As a digest. */
export function answerTo(code: ReadableCode, question: Question, subject: string): string {
  return digestOf(QUESTIONS[question](code, subject));
}

/** Passes a resolver's questions on and notes them. While the answers and the list of files hold, so does all that it found. */
export class ConsultedCode implements CodeBase {
  readonly project: Project;
  private readonly asked = new Map<Question, Set<string>>();

  /** Each text as it was read, since the file may have changed by the end. */
  private readonly texts = new Map<string, string | undefined>();

  constructor(
    private readonly code: ReadableCode,
    listPaths: () => readonly string[],
  ) {
    // A project of its own: what another remembers was read unnoticed.
    this.project = projectOf(listPaths, (path) =>
      remembered(this.texts, path, () => this.noting("text", path).read(path)),
    );
  }

  facts(path: string): FileFacts | undefined {
    return this.noting("outline", path).facts(path);
  }

  symbolsNamed(name: string): readonly SymbolEntry[] {
    return this.noting("named", name).symbolsNamed(name);
  }

  symbolsShaped(shape: string): readonly ShapedEntry[] {
    return this.noting("shaped", shape).symbolsShaped(shape);
  }

  filesMentioning(name: string): readonly string[] {
    return this.noting("mentioning", name).filesMentioning(name);
  }

  filesWithImports(): readonly string[] {
    return this.noting("importing", "").filesWithImports();
  }

  /** `earlier`, which must still hold, and what has been asked besides. */
  consultations(earlier: readonly Consultation[]): Consultation[] {
    for (const [question, subject, answer] of earlier)
      if (question !== "text" || answer === digestOf(this.texts.get(subject)))
        this.asked.get(question)?.delete(subject);
    const answer = (question: Question, subject: string): string =>
      question === "text" ? digestOf(this.texts.get(subject)) : answerTo(this.code, question, subject);
    const added = [...this.asked].flatMap(([question, subjects]) =>
      [...subjects].map((subject): Consultation => [question, subject, answer(question, subject)]),
    );
    return [...earlier, ...added];
  }

  private noting(question: Question, subject: string): ReadableCode {
    if (!this.asked.get(question)?.add(subject)) this.asked.set(question, new Set([subject]));
    return this.code;
  }
}
