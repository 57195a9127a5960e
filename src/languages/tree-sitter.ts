import { readFileSync } from "node:fs";
import { errorMessage, TrueupError } from "../model/errors.ts";
import { PARSE_TIME_LIMIT_MS } from "../model/limits.ts";
import { remembered } from "../model/memo.ts";
import { assetPath } from "../system/assets.ts";
import { setEngineFlag } from "../system/engine-flags.ts";
import type { Grammar } from "./language.ts";
import { expandParseTable } from "./parse-table.ts";
import { type SyntaxTree, UnparsableError } from "./syntax.ts";
import { TreeReader } from "./tree-reader.ts";
import { type WasmFunction, WasmProgram } from "./wasm-program.ts";

type Runtime = WasmProgram<
  | "ts_init"
  | "ts_parser_new_wasm"
  | "ts_parser_set_language"
  | "ts_parser_parse_wasm"
  | "ts_parser_reset"
  | "ts_tree_delete"
>;

/** After so much source, a grammar's parse table is worth expanding. */
export const EXPAND_AFTER_CHARACTERS = 200_000;

/** Fits tree-sitter's input buffer of 10 KiB, in UTF-16. */
const CHUNK_LENGTH = 4096;
/** Of 64 KiB each. Those never touched cost nothing, and growing makes V8 discard the code that reads the trees. */
const FIRST_PAGES = { short: 128, long: 2048 };

let runtime: Runtime | undefined;
/** What the parser's callbacks work on. */
let parsing = { text: "", deadline: 0 };
const parsers = new Map<string, Promise<(source: string) => SyntaxTree>>();

/** A parser for one grammar, loaded once in each thread. */
export function parserFor(grammar: Grammar): Promise<(source: string) => SyntaxTree> {
  return remembered(parsers, grammar.name, () =>
    load(grammar).catch((error) => {
      const message = `The ${grammar.name} parser could not be loaded: ${errorMessage(error)}`;
      throw new TrueupError({ code: "broken-installation", message, hint: "Install trueup again." });
    }),
  );
}

/** V8's optimiser spends seconds and gigabytes on the giant lexer functions of some grammars, Swift's above all. */
export function stopOptimising(): void {
  setEngineFlag("--no-wasm-tier-up", "--wasm-tier-up");
  setEngineFlag("--no-wasm-dynamic-tiering", "--wasm-dynamic-tiering");
}

/**
 * Loads tree-sitter itself. Optimising it saves a sixth of a long run and would triple a short one. For a long run,
 * call this before workers parse, which then share its compiled code.
 */
export function startRuntime(run: "short" | "long" = "short"): Runtime {
  if (runtime) return runtime;
  if (run === "short") stopOptimising();
  runtime = new WasmProgram(readFileSync(assetPath("grammars/web-tree-sitter.wasm")), FIRST_PAGES[run], {
    tree_sitter_parse_callback: (buffer, offset, _row, _column, length) => copyChunk(offset, buffer, length),
    tree_sitter_progress_callback: () => Date.now() > parsing.deadline,
    tree_sitter_query_progress_callback: () => false,
    tree_sitter_log_callback: () => {},
  });
  stopOptimising();
  return runtime;
}

async function load(grammar: Grammar): Promise<(source: string) => SyntaxTree> {
  const program = startRuntime();
  const { exports: wasm, memory } = program;
  const bytes = readFileSync(assetPath(`grammars/tree-sitter-${grammar.name}.wasm`));
  const language = (program.link(bytes)[`tree_sitter_${grammar.name}`] as WasmFunction)();
  const results = wasm.ts_init();
  wasm.ts_parser_new_wasm();
  const view = new DataView(memory.buffer, results);
  const [parser, inputBuffer] = [view.getUint32(0, true), view.getUint32(4, true)];
  if (!wasm.ts_parser_set_language(parser, language)) throw new Error("Its version is not supported.");
  const reader = new TreeReader(memory, language, grammar);
  let untilExpanded = EXPAND_AFTER_CHARACTERS;
  return (source) => {
    if (untilExpanded > 0 && untilExpanded <= source.length) expandParseTable(program, language);
    untilExpanded -= source.length;
    parsing = { deadline: Date.now() + PARSE_TIME_LIMIT_MS, text: grammar.prepare?.(source) ?? source };
    const tree = wasm.ts_parser_parse_wasm(parser, inputBuffer, 0, 0, 0);
    if (!tree) {
      wasm.ts_parser_reset(parser);
      throw new UnparsableError("too-slow");
    }
    try {
      return reader.read(tree, source);
    } finally {
      wasm.ts_tree_delete(tree);
    }
  };
}

/** The parser misreads an emoji that is cut in two, so a chunk never ends inside one. */
function copyChunk(offset: number, buffer: number, lengthAddress: number): void {
  const { text } = parsing;
  const end = offset + CHUNK_LENGTH;
  const chunk = text.slice(offset, end < text.length && (text.codePointAt(end - 1) ?? 0) > 0xffff ? end + 1 : end);
  const heap = Buffer.from(startRuntime().memory.buffer);
  heap.write(chunk, buffer, "utf16le");
  heap.writeUInt32LE(chunk.length, lengthAddress);
}
