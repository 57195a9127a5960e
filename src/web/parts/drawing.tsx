import { Graph, layout } from "@dagrejs/dagre";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { GraphEdge, GraphNode, Neighbourhood } from "../../app/ui/neighbourhood.ts";
import { excerpt } from "../../model/wording.ts";
import { locatorHref } from "../route.ts";
import { toneOf } from "./inline.tsx";

interface Point {
  x: number;
  y: number;
}

const NODE = { width: 208, height: 46 };
const NAME_LENGTH = 25;
const DETAIL_LENGTH = 30;
/** Below this the names cannot be read, so the drawing scrolls instead. */
const SMALLEST_FIT = 0.7;
/** These come in fans, where labels would hide the arrows. */
const UNLABELLED = ["calls", "uses", "imports", "has"];
const ZOOM_STEP = 1.25;

function laidOut({ nodes, edges }: Neighbourhood) {
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: 12, ranksep: 92, marginx: 20, marginy: 20 });
  for (const { id } of nodes) graph.setNode(id, { ...NODE });
  for (const { from, to } of edges) graph.setEdge(from, to, {});
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    at: (id: string): Point => graph.node(id),
    bends: ({ from, to }: GraphEdge): Point[] => graph.edge(from, to).points,
  };
}

/** From side to side, through the points that keep a long edge clear of the nodes between. */
function route(from: Point, to: Point, bends: Point[]): Point[] {
  const half = (Math.sign(to.x - from.x) * NODE.width) / 2;
  const between = bends.slice(1, -1).filter((_, index) => index % 2 === 1);
  return [
    { x: from.x + half, y: from.y },
    ...between.flatMap(({ x, y }) => [
      { x: x - half, y },
      { x: x + half, y },
    ]),
    { x: to.x - half, y: to.y },
  ];
}

function Edge({ edge, points }: { edge: GraphEdge; points: Point[] }) {
  const path = points.map(({ x, y }, index) => {
    const last = points[index - 1];
    return last ? `C${(last.x + x) / 2},${last.y} ${(last.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
  });
  const [a, b] = points.slice(-2) as [Point, Point];
  const word = edge.state ?? (UNLABELLED.includes(edge.relation) ? undefined : edge.relation);
  return (
    <g class={`edge ${toneOf(edge.state ?? "")} ${edge.guess ? "guess" : edge.relation}`}>
      <title>{`${edge.from} ${edge.relation} ${edge.to}`}</title>
      <path d={path.join("")} marker-end="url(#arrow)" />
      {word && (
        <text x={(a.x + b.x) / 2} y={(a.y + b.y) / 2 - 4}>
          {word}
        </text>
      )}
    </g>
  );
}

function ending(text: string, length: number): string {
  return text.length > length ? `…${text.slice(1 - length)}` : text;
}

function Node({ node, at, isCentre }: { node: GraphNode; at: Point; isCentre: boolean }) {
  const { id, kind, name, detail, isBelief, hidden } = node;
  const cut = isBelief ? excerpt : ending;
  return (
    <a
      href={locatorHref(id)}
      class={`node ${isBelief ? "belief" : ""} ${kind === "missing" ? "missing" : ""}`}
      aria-current={isCentre}
      aria-label={`${kind} ${id}`}
    >
      <title>{isBelief ? `${id}: ${detail}` : id}</title>
      <g transform={`translate(${at.x - NODE.width / 2} ${at.y - NODE.height / 2})`}>
        <rect {...NODE} rx="8" />
        <text x="10" y="19" class="name">
          {excerpt(
            name.length > NAME_LENGTH && kind !== "file" && !isBelief ? name.replace(/^.*\./, "….") : name,
            NAME_LENGTH,
          )}
        </text>
        <text x="10" y="35">
          {cut(detail, DETAIL_LENGTH - (hidden > 0 ? 6 : 0))}
        </text>
        {hidden > 0 && (
          <text x={NODE.width - 8} y="35" class="hidden-count">
            +{hidden}
          </text>
        )}
      </g>
    </a>
  );
}

export function Drawing({ graph }: { graph: Neighbourhood }) {
  const { width, height, at, bends } = useMemo(() => laidOut(graph), [graph]);
  const box = useRef<HTMLDivElement>(null);
  const [zoom, setZoom] = useState(1);
  const fit = (): void =>
    setZoom(Math.max(SMALLEST_FIT, Math.min(1.1, ((box.current?.clientWidth ?? width) - 2) / width)));
  useEffect(fit, [graph]);
  useEffect(() => {
    const { x, y } = at(graph.centre);
    box.current?.scrollTo(x * zoom - box.current.clientWidth / 2, y * zoom - box.current.clientHeight / 2);
  }, [graph, zoom]);
  return (
    <div class="panel">
      <div class="drawing" ref={box}>
        <svg
          width={width * zoom}
          height={height * zoom}
          viewBox={`0 0 ${width} ${height}`}
          aria-label={`The graph around ${graph.centre}`}
        >
          <marker
            id="arrow"
            viewBox="0 0 8 8"
            refX="8"
            refY="4"
            markerWidth="8"
            markerHeight="8"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0,0L8,4L0,8z" />
          </marker>
          {graph.edges.map((edge) => (
            <Edge key={`${edge.from} ${edge.to}`} edge={edge} points={route(at(edge.from), at(edge.to), bends(edge))} />
          ))}
          {graph.nodes.map((node) => (
            <Node key={node.id} node={node} at={at(node.id)} isCentre={node.id === graph.centre} />
          ))}
        </svg>
      </div>
      <div class="bar row foot">
        <span class="grow muted small">
          Arrows lead to what is used. Dashed: a guess. Dotted: a member. +N: neighbours not drawn.
        </span>
        <button type="button" aria-label="Zoom out" onClick={() => setZoom(zoom / ZOOM_STEP)}>
          −
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => setZoom(zoom * ZOOM_STEP)}>
          +
        </button>
        <button type="button" onClick={fit}>
          Fit
        </button>
      </div>
    </div>
  );
}
