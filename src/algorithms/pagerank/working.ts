/** PageRank's working: the ranks after each round. */
import { largest } from "../../compute/largest.js";
import { isSmall, MOST_ROWS, stepTable } from "../../data/trace.js";
import type { Step } from "../../data/working.js";
import type { Graph } from "./graph.js";
import type { Settings } from "./options.js";

export function startStep(graph: Graph, { damping, start }: Settings): Step {
  const deadEnds = graph.links.outWeights.filter((weight) => weight === 0).length;
  const facts = { nodes: graph.nodes.length, edges: graph.edgeCount, "dead ends": deadEnds, damping };
  return { kind: "start", title: "Starting ranks", facts, ...picture(graph, start.slice()) };
}

export function roundStep(graph: Graph, ranks: Float64Array, facts: Record<string, number>): Step {
  return { kind: "round", title: `Round ${facts.round}`, facts, ...picture(graph, ranks) };
}

/** The change falls by a steady factor, so its logarithm tells how far along the run is. */
export function progressOf(round: number, change: number, { tol, maxIter }: Settings): number {
  return change <= tol ? 1 : Math.max(round / maxIter, Math.log(change / 2) / Math.log(tol / 2));
}

/** A small graph keeps its order from round to round; a large one shows its leaders. */
function picture({ nodes }: Graph, ranks: Float64Array) {
  const shown = isSmall(nodes.length) ? [...nodes.keys()] : largest(ranks, MOST_ROWS);
  const table = stepTable(["node", "rank"], nodes, (_, at) => [nodes[shown[at]], ranks[shown[at]]]);
  return { table, snapshot: { values: ranks } };
}
