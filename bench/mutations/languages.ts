import { CORPORA, type Corpus } from "../support/corpora.ts";
import type { Dialect } from "./lexer.ts";

export interface Subject {
  corpus: Corpus;
  extension: string;
  dialect: Dialect;
}

const SLASHES = [/\/\/.*/, /\/\*[\s\S]*?\*\//];
const HASH = /#.*/;
const DOUBLE = /"(?:\\[\s\S]|[^"\\])*"/;
const SINGLE = /'(?:\\[\s\S]|[^'\\])*'/;
const TRIPLE = /"""[\s\S]*?"""/;
/** Not `SINGLE`, which would run from one Rust lifetime to the next. */
const CHARACTER = /'(?:\\.[^'\n]*|[^'\\\n])'/;
const REGULAR_EXPRESSION = /(?<=[(,=:~!&|] *)\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n])+\/\w*/;

const curly: Dialect = { ignored: SLASHES, strings: [TRIPLE, DOUBLE, CHARACTER] };
const script: Dialect = { ignored: [...SLASHES, REGULAR_EXPRESSION], strings: [DOUBLE, SINGLE, /`(?:\\.|[^`\\])*`/] };
const PYTHON_LONG = /(?:"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?''')/;
const PYTHON_STRING = `[rbfuRBFU]{0,2}(?:${PYTHON_LONG.source}|${DOUBLE.source}|${SINGLE.source})`;
const DOCSTRING = new RegExp(`(?<=:[ \\t]*(?:#.*)?\\n(?:\\s*#.*\\n)*\\s*)${PYTHON_STRING}`);

function subject(corpus: Corpus, extension: string, dialect: Dialect): Subject {
  return { corpus, extension, dialect };
}

export const LANGUAGES: Record<string, Subject> = {
  javascript: subject(CORPORA.express, ".js", script),
  typescript: subject(CORPORA.rxjs, ".ts", script),
  python: subject(CORPORA.django, ".py", { ignored: [HASH, DOCSTRING], strings: [new RegExp(PYTHON_STRING)] }),
  go: subject(CORPORA.cobra, ".go", { ignored: SLASHES, strings: [DOUBLE, CHARACTER, /`[^`]*`/] }),
  rust: subject(CORPORA.regexSyntax, ".rs", {
    ignored: SLASHES,
    strings: [/b?r#"[\s\S]*?"#/, /b?r"[^"]*"/, DOUBLE, CHARACTER],
  }),
  java: subject(CORPORA.reactAndroid, ".java", curly),
  kotlin: subject(CORPORA.reactAndroid, ".kt", curly),
  c: subject(CORPORA.treeSitter, ".c", curly),
  cpp: subject(CORPORA.reactCommon, ".cpp", curly),
  csharp: subject(CORPORA.edge, ".cs", { ignored: SLASHES, strings: [/@"(?:""|[^"])*"/, DOUBLE, CHARACTER] }),
  php: subject(CORPORA.wordpressBlocks, ".php", { ignored: [...SLASHES, HASH], strings: [DOUBLE, SINGLE] }),
  scala: subject(CORPORA.scalaXml, ".scala", curly),
  swift: subject(CORPORA.expo, ".swift", curly),
  ruby: subject(CORPORA.reactScripts, ".rb", { ignored: [HASH, REGULAR_EXPRESSION], strings: [DOUBLE, SINGLE] }),
  bash: subject(CORPORA.bats, ".bash", { ignored: [/(?<=^|\s)#.*/], strings: [DOUBLE, /'[^']*'/] }),
  sql: subject(CORPORA.graphileWorker, ".sql", { ignored: [/--.*/, /\/\*[\s\S]*?\*\//], strings: [/'[^']*'/] }),
};
