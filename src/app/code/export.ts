import { resolve } from "node:path";
import * as z from "zod/mini";
import { findSymbol } from "../../graph/code/code-base.ts";
import { edgesIn } from "../../graph/code/edges.ts";
import { Resolver } from "../../graph/code/resolver.ts";
import { languageOf } from "../../languages/registry.ts";
import { fileId, symbolId } from "../../model/locator.ts";
import { compareText, groupBy } from "../../model/order.ts";
import { folderOf } from "../../model/paths.ts";
import type { CodeIndex, IndexedFile } from "../../store/index/code-index.ts";
import { confinedPath, GRAPH_FILE } from "../../store/workspace/layout.ts";
import { writeOutput } from "../../system/atomic-write.ts";
import { operation } from "../operation.ts";
import { name } from "../schemas.ts";
import { type Session, withSession } from "../session.ts";
import { placeOf } from "./governing.ts";

const GRAPH_VERSION = 1;

interface GraphNode {
  id: string;
  kind: string;
  [detail: string]: unknown;
}

interface GraphEdge {
  from: string;
  relation: string;
  to: string;
  guess?: true;
  state?: string;
}

interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
}

/** Text is written in pieces of about this length. */
const PIECE_LENGTH = 2 ** 16;

export interface ExportResult {
  file: string;
  nodes: number;
  edges: number;
}

export const exportGraph = operation({
  input: z.strictObject({ output: z.optional(name) }),
  readOnly: false,
  run: ({ output }, environment) =>
    withSession(environment, async (session): Promise<ExportResult> => {
      // First, since the session's judge cannot be used once the index has let go of what it read.
      const beliefs = await graphOfBeliefs(session);
      const folders = [...groupBy(session.index.files(), ({ path }) => folderOf(path)).values()];
      const counts = { nodes: 0, edges: 0 };
      // A large graph is too long for one string, and is written as it is resolved.
      const text = {
        *[Symbol.iterator]() {
          yield `{\n  "version": ${GRAPH_VERSION},\n  "nodes": [`;
          counts.nodes = yield* listText([nodesOfCode(session.index, folders.flat()), [beliefs.nodes]], compareNodes);
          yield '\n  ],\n  "edges": [';
          counts.edges = yield* listText([edgesOfCode(session.index, folders), [beliefs.edges]], compareEdges);
          yield "\n  ]\n}\n";
        },
      };
      writeOutput(output === undefined ? confinedPath(session.root, GRAPH_FILE) : resolve(session.cwd, output), text);
      return { file: output ?? GRAPH_FILE, ...counts };
    }),
});

function compareNodes(a: GraphNode, b: GraphNode): number {
  return compareText(a.id, b.id);
}

function compareEdges(a: GraphEdge, b: GraphEdge): number {
  return compareText(a.from, b.from) || compareText(a.relation, b.relation) || compareText(a.to, b.to);
}

/** Each group sorted, and one item a line, so that a committed copy diffs and merges. Returns how many there were. */
function* listText<Item>(
  sources: Iterable<Item[]>[],
  compare: (a: Item, b: Item) => number,
): Generator<string, number> {
  let count = 0;
  let piece = "";
  for (const groups of sources) {
    for (const group of groups) {
      for (const item of group.sort(compare)) piece += `${count++ > 0 ? "," : ""}\n    ${JSON.stringify(item)}`;
      if (piece.length < PIECE_LENGTH) continue;
      yield piece;
      piece = "";
    }
  }
  yield piece;
  return count;
}

function* nodesOfCode(index: CodeIndex, files: readonly IndexedFile[]): Generator<GraphNode[]> {
  for (const { path, skipped } of files) {
    yield [
      { id: fileId(path), kind: "file", language: languageOf(path)?.id, skipped: skipped ?? undefined },
      ...(index.peek(path)?.symbols ?? []).map(({ name, kind, line, signature, doc }) => ({
        id: symbolId(path, name),
        kind,
        line,
        signature,
        doc,
      })),
    ];
  }
}

function* edgesOfCode(index: CodeIndex, folders: readonly IndexedFile[][]): Generator<GraphEdge[]> {
  for (const files of folders) {
    // A resolver remembers every name that it has looked up, so each folder gets a new one.
    index.forgetIfLarge();
    const resolver = new Resolver(index);
    for (const { path } of files) {
      const edges: GraphEdge[] = edgesIn(resolver, path);
      for (const { name, owner } of index.facts(path)?.symbols ?? []) {
        const from = findSymbol(index, path, owner) ? symbolId(path, owner) : fileId(path);
        edges.push({ from, relation: "contains", to: symbolId(path, name) });
      }
      yield edges;
    }
  }
}

async function graphOfBeliefs({ beliefs, judge, index }: Session): Promise<Graph> {
  const { nodes, edges }: Graph = { nodes: [], edges: [] };
  for (const { id, title } of beliefs.plans) nodes.push({ id, kind: "plan", title });
  for (const belief of beliefs.all) {
    const { id, kind, statement } = belief;
    nodes.push({
      id,
      kind,
      statement,
      ...(belief.kind === "task" ? { done: belief.done } : { type: belief.type, inForce: beliefs.isInForce(belief) }),
    });
    if (belief.kind === "task") edges.push({ from: `plan:${belief.plan}`, relation: "contains", to: id });
    for (const relation of ["serves", "supersedes"] as const)
      for (const to of belief[relation]) edges.push({ from: id, relation, to });
  }
  const otherFiles = new Set<string>();
  for (const verdict of await judge.judgeAll()) {
    const { belief, link, now, state } = verdict;
    edges.push({ from: belief.id, relation: "governs", to: now ?? link.to, state });
    if (state !== "gone" && !index.file(placeOf(verdict).path)) otherFiles.add(now ?? link.to);
  }
  for (const id of otherFiles) nodes.push({ id, kind: "file" });
  return { nodes, edges };
}
