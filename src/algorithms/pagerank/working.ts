/** PageRank's working: the ranks after each round, and of a small graph what each node receives. */
import { largest } from "../../compute/largest.js";
import { figureText, withoutNoise } from "../../data/figures.js";
import { isSmall, rowsShown, stepTable } from "../../data/trace.js";
import { sum } from "../../data/vector.js";
import type { Figure, Step } from "../../data/working.js";
import type { Graph } from "./graph.js";
import type { Settings } from "./options.js";

export function startStep(graph: Graph, { damping, start }: Settings): Step {
  const { nodes, links } = graph;
  const deadEnds = links.outWeights.filter((weight) => weight === 0).length;
  const facts = { nodes: nodes.length, edges: graph.edgeCount, "dead ends": deadEnds, damping };
  const term = ({ from, weight }: InLink) =>
    `${weight === 1 ? "" : `${figureText(weight)} × `}${nodes[from]}/${figureText(links.outWeights[from])}`;
  const sums = inLinksOf(graph)?.map((own) => own.map(term).join(" + ") || "nothing");
  const more = sums && { [links.weights ? "out-weight" : "out-links"]: links.outWeights, receives: sums };
  return { kind: "start", title: "Starting ranks", facts, ...picture(graph, start.slice(), more) };
}

export function roundStep(
  graph: Graph,
  { damping, restart }: Settings,
  [before, ranks]: Float64Array[],
  { round, restarting, change }: Record<"round" | "restarting" | "change", number>,
): Step {
  const share = ({ from, weight }: InLink) => before[from] * (weight / graph.links.outWeights[from]);
  const received = inLinksOf(graph)?.map((own) => sum(own.map(share)));
  const more = received && { received, restart: restart.map((part) => part * restarting) };
  const title = `Round ${round}${more ? `: rank = ${damping} × received + restart` : ""}`;
  const stuck = sum(before.filter((_, node) => graph.links.outWeights[node] === 0));
  const facts = { round, ...(stuck > 0 && { "rank on dead ends": stuck }), restarting, change: withoutNoise(change) };
  return { kind: "round", title, facts, ...picture(graph, ranks, more) };
}

export function cycleStep(graph: Graph, ranks: Float64Array, round: number, repeated: number): Step {
  const earlier = repeated === 0 ? "the starting ranks" : `round ${repeated}`;
  const title = `Round ${round} repeats ${earlier}, so the ranks will never settle`;
  return { kind: "cycle", title, facts: { period: round - repeated }, ...picture(graph, ranks) };
}

interface InLink {
  readonly from: number;
  readonly weight: number;
}

/** Each node's, if the graph is small. Parallel edges are one link. */
function inLinksOf(graph: Graph): InLink[][] | undefined {
  const { nodes, directed } = graph;
  if (!isSmall(nodes.length)) return undefined;
  const weights = nodes.map(() => nodes.map(() => 0));
  for (const [source, target, weight] of graph.edges()) {
    const [from, to] = [nodes.indexOf(source), nodes.indexOf(target)];
    weights[to][from] += weight;
    if (!directed && from !== to) weights[from][to] += weight;
  }
  return weights.map((own) => own.flatMap((weight, from) => (weight > 0 ? [{ from, weight }] : [])));
}

/** The change falls by a steady factor, so its logarithm tells how far along the run is. */
export function progressOf(round: number, change: number, { tol, maxIter }: Settings): number {
  return change <= tol ? 1 : Math.max(round / maxIter, Math.log(change / 2) / Math.log(tol / 2));
}

/** A small graph keeps its order from round to round; a large one shows its leaders. */
function picture({ nodes }: Graph, ranks: Float64Array, more: Record<string, ArrayLike<Figure>> = {}) {
  const shown = isSmall(nodes.length) ? [...nodes.keys()] : largest(ranks, rowsShown(nodes.length));
  const table = stepTable(["node", "rank", ...Object.keys(more)], nodes, (_, at) =>
    [nodes, ranks, ...Object.values(more)].map((column) => column[shown[at]]),
  );
  return { table, snapshot: { values: ranks } };
}
