import { readFileSync } from "node:fs";
import { Parser, Language as WasmGrammar } from "web-tree-sitter";
import { errorMessage, TrueupError } from "../model/errors.ts";
import { PARSE_TIME_LIMIT_MS } from "../model/limits.ts";
import { remembered } from "../model/memo.ts";
import { assetPath } from "../system/assets.ts";
import { setEngineFlag } from "../system/engine-flags.ts";
import type { Grammar } from "./language.ts";
import { expandParseTable, type WasmHeap } from "./parse-table.ts";
import { type SyntaxTree, UnparsableError } from "./syntax.ts";
import { TreeReader } from "./tree-reader.ts";

declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer } };

/** After so much source, a grammar's parse table is worth expanding. */
export const EXPAND_AFTER_CHARACTERS = 200_000;

let runtime: Promise<WasmHeap> | undefined;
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
function stopOptimising(): void {
  setEngineFlag("--no-wasm-tier-up", "--wasm-tier-up");
  setEngineFlag("--no-wasm-dynamic-tiering", "--wasm-dynamic-tiering");
}

/** Optimising the tree walks in these ways takes a core from the workers for longer than it saves. */
const LESS_EAGER_OPTIMISER = [
  "--max-inlined-bytecode-size-cumulative=150",
  "--no-turbo-inline-array-builtins",
  "--no-turbo-loop-peeling",
];

/**
 * Loads tree-sitter itself. Optimising it saves a sixth of a long run and would triple a short one. For a long run,
 * call this before starting workers, which then share its compiled code.
 */
export function startRuntime(run: "short" | "long" = "short"): Promise<WasmHeap> {
  runtime ??= (async () => {
    if (run === "short") stopOptimising();
    else for (const flag of LESS_EAGER_OPTIMISER) setEngineFlag(flag);
    const wasmMemory = new WebAssembly.Memory({ initial: run === "short" ? 128 : 512, maximum: 32768 });
    const module = { wasmMemory, wasmBinary: readFileSync(assetPath("grammars/web-tree-sitter.wasm")) };
    await Parser.init(module);
    stopOptimising();
    // Emscripten adds the module's exports to the options that it is given.
    const { _calloc } = module as unknown as { _calloc(count: number, size: number): number };
    return { memory: wasmMemory, allocate: (bytes) => _calloc(bytes, 1) };
  })();
  return runtime;
}

async function load(grammar: Grammar): Promise<(source: string) => SyntaxTree> {
  const heap = await startRuntime();
  const wasm = await WasmGrammar.load(readFileSync(assetPath(`grammars/tree-sitter-${grammar.name}.wasm`)));
  const parser = new Parser().setLanguage(wasm);
  const reader = new TreeReader(heap.memory, wasm, grammar);
  let untilExpanded = EXPAND_AFTER_CHARACTERS;
  return (source) => {
    if (untilExpanded > 0 && untilExpanded <= source.length) expandParseTable(heap, wasm);
    untilExpanded -= source.length;
    const deadline = Date.now() + PARSE_TIME_LIMIT_MS;
    const text = grammar.prepare?.(source) ?? source;
    const tree = parser.parse((offset) => chunkOf(text, offset), null, {
      progressCallback: () => Date.now() > deadline,
    });
    if (!tree) {
      parser.reset();
      throw new UnparsableError("too-slow");
    }
    try {
      return reader.read(tree, source);
    } finally {
      tree.delete();
    }
  };
}

const CHUNK_LENGTH = 4096;

/** Left to itself, the parser cuts the text wherever its buffer ends, and misreads an emoji that is cut in two. */
function chunkOf(text: string, offset: number): string {
  const end = offset + CHUNK_LENGTH;
  return text.slice(offset, (text.codePointAt(end - 1) ?? 0) > 0xffff ? end + 1 : end);
}
