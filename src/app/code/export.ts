import { resolve } from "node:path";
import * as z from "zod/mini";
import { idOf } from "../../graph/code/code-base.ts";
import { edgesIn } from "../../graph/code/edges.ts";
import { languageOf } from "../../languages/registry.ts";
import { fileId, symbolId } from "../../model/locator.ts";
import { compareText } from "../../model/order.ts";
import { confinedPath, GRAPH_FILE } from "../../store/workspace/layout.ts";
import { writeAtomically } from "../../system/files.ts";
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
      const graph: Graph = { nodes: [], edges: [] };
      addCode(session, graph);
      await addBeliefs(session, graph);
      graph.nodes.sort((a, b) => compareText(a.id, b.id));
      graph.edges.sort(
        (a, b) => compareText(a.from, b.from) || compareText(a.relation, b.relation) || compareText(a.to, b.to),
      );
      // One item a line, so that a committed copy diffs and merges.
      const lines = (items: readonly unknown[]): string =>
        items.map((item) => `\n    ${JSON.stringify(item)}`).join(",");
      const text = `{\n  "version": ${GRAPH_VERSION},\n  "nodes": [${lines(graph.nodes)}\n  ],\n  "edges": [${lines(graph.edges)}\n  ]\n}\n`;
      writeAtomically(
        output === undefined ? confinedPath(session.root, GRAPH_FILE) : resolve(session.cwd, output),
        text,
      );
      return { file: output ?? GRAPH_FILE, nodes: graph.nodes.length, edges: graph.edges.length };
    }),
});

function addCode({ index, resolver }: Session, { nodes, edges }: Graph): void {
  for (const { path, skipped } of index.files()) {
    nodes.push({ id: fileId(path), kind: "file", language: languageOf(path)?.id, skipped: skipped ?? undefined });
    const symbols = index.facts(path)?.symbols ?? [];
    const names = new Set(symbols.map((symbol) => symbol.name));
    for (const symbol of symbols) {
      const { kind, line, signature, doc, owner } = symbol;
      const id = idOf({ path, symbol });
      nodes.push({ id, kind, line, signature, doc });
      edges.push({ from: names.has(owner) ? symbolId(path, owner) : fileId(path), relation: "contains", to: id });
    }
    for (const edge of edgesIn(resolver, path)) edges.push(edge);
  }
}

async function addBeliefs({ beliefs, judge, index }: Session, { nodes, edges }: Graph): Promise<void> {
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
}
