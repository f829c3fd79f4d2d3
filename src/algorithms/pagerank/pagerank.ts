/**
 * PageRank: the share of its time that a random walk spends at each node. With probability d (`damping`) the walk
 * follows an edge, chosen by weight. Otherwise, and always at a dead end, it restarts at a node drawn from p:
 *
 *   rank(i) = d · Σ rank(j) · weight(j→i) / outWeight(j)  +  (1 - d + d · rank on dead ends) · p(i)
 *
 * Applying the formula again and again shrinks the error by a factor of d a round, or better. A round costs
 * O(nodes + edges). It is slow when d is near 1, and a group of nodes that links only to itself hoards rank. At
 * d = 1 the ranks may go round in a cycle and never settle.
 *
 * Page, Brin, Motwani and Winograd, "The PageRank Citation Ranking: Bringing Order to the Web", 1999.
 */
import type { Name } from "../../compute/numbering.js";
import { DataError, quote } from "../../data/errors.js";
import { cycleFinder } from "./cycles.js";
import { type Iteration, withIteration } from "./fast/sweep.js";
import { Graph } from "./graph.js";
import { Ranking } from "./model.js";
import { type PageRankOptions, pageRankOptions, type Settings, settingsFor } from "./options.js";
import { cycleStep, progressOf, roundStep, startStep } from "./working.js";

/** The formula for one node: `inflow` is the sum over its in-edges, and `restarts` is the last term. */
export function nextRank(damping: number, inflow: number, restarts: number): number {
  return damping * inflow + restarts;
}

/** The share of all rank that restarts in a round. */
function restartingShare(damping: number, onDeadEnds: number): number {
  return 1 - damping + damping * onDeadEnds;
}

function iterate<N extends Name>(graph: Graph<N>, iteration: Iteration, settings: Settings): Ranking<N> {
  const { damping, tol, maxIter, trace } = settings;
  const changes: number[] = [];
  const findCycle = damping === 1 ? cycleFinder(settings.start) : undefined;
  trace.step(() => startStep(graph, settings));
  for (let round = 1, progress = 0; ; round++) {
    const restarting = restartingShare(damping, iteration.onDeadEnds());
    const before = trace.isWatched ? iteration.ranks() : settings.start;
    const change = iteration.updateRanks(restarting);

    changes.push(change);
    trace.step(() => roundStep(graph, settings, [before, iteration.ranks()], { round, restarting, change }));
    progress = Math.max(progress, progressOf(round, change, settings));
    trace.progress(progress);
    const converged = change <= tol;
    const repeated = converged ? undefined : findCycle?.(round, iteration.ranks(), change);
    if (repeated !== undefined) trace.step(() => cycleStep(graph, iteration.ranks(), round, repeated));
    if (converged || repeated !== undefined || round === maxIter) {
      return new Ranking({
        nodes: graph.nodes,
        ranks: iteration.ranks(),
        changes: Float64Array.from(changes),
        converged,
      });
    }
  }
}

export const PAGE_RANK = {
  summary: "Passes each node's rank along its links, round after round, until the ranks stop moving.",
  options: pageRankOptions,
};

/** Scores the nodes of a graph: a node ranks high when high-ranking nodes point to it. */
export function pageRank<N extends Name>(graph: Graph<N>, options?: PageRankOptions<N>): Ranking<N> {
  if (!(graph instanceof Graph)) throw new DataError(`pageRank takes the result of graph(edges), not ${quote(graph)}.`);
  if (graph.nodes.length === 0) throw new DataError("The graph has no nodes to rank. Give it at least one edge.");
  const settings = settingsFor(graph.nodes, options);
  return withIteration(graph.links, settings, { nextRank, restartingShare }, (iteration) =>
    iterate(graph, iteration, settings),
  );
}
