import * as v from "valibot";
import type { Name } from "../../compute/numbering.js";
import { type Watchers, watcherOptions } from "../../compute/watchers.js";
import { OptionError, quote } from "../../data/errors.js";
import { described, integer, parseOptions, real } from "../../data/options.js";
import { isA } from "../../data/realms.js";
import { sum } from "../../data/vector.js";
import { Ranking } from "./ranking.js";

export interface PageRankOptions<N extends Name = Name> extends Watchers {
  /** The probability of following an edge. */
  readonly damping?: number;
  /** The weight of each node as a place to restart. Nodes that are left out get none. */
  readonly personalization?: ReadonlyMap<N, number>;
  /** Ranks to start from, such as those of an earlier form of the graph. */
  readonly start?: Ranking<N> | ReadonlyMap<N, number>;
  /** It stops when the changes of all ranks in a round add up to no more than this. */
  readonly tol?: number;
  /** By default, as many rounds as `damping` and `tol` can need. */
  readonly maxIter?: number;
}

export interface Settings extends Watchers {
  readonly damping: number;
  readonly tol: number;
  readonly maxIter: number;
  /** Each has a value for each node, and adds up to 1. */
  readonly restart: Float64Array;
  readonly start: Float64Array;
}

/** Keeps a damping of 0.999999 from running for hours unasked. */
const MOST_DEFAULT_ROUNDS = 100_000;
/** Sweeping in blocks keeps the rate of convergence, but can start further from the answer. */
const SPARE_ROUNDS = 20;

export function settingsFor<N extends Name>(nodes: readonly N[], options?: PageRankOptions<N>): Settings {
  const map = v.custom<ReadonlyMap<N, number>>((value) => isA(value, Map));
  const ranking = v.custom<Ranking<N>>((value) => value instanceof Ranking);
  const schema = v.strictObject({
    damping: v.optional(real({ min: 0, below: 1 }), 0.85),
    personalization: v.optional(described(map, "a Map from nodes to weights")),
    start: v.optional(described(v.union([ranking, map]), "a result of pageRank or a Map from nodes to ranks")),
    tol: v.optional(real({ above: 0 }), 1e-9),
    maxIter: v.optional(integer({ min: 1 })),
    ...watcherOptions(),
  });
  const { personalization, start, maxIter, ...rest } = parseOptions("pageRank", schema, options);
  const restart = personalization
    ? restartWeights(nodes, personalization)
    : new Float64Array(nodes.length).fill(1 / nodes.length);
  return {
    ...rest,
    maxIter: maxIter ?? roundsNeeded(rest.damping, rest.tol),
    restart,
    start: start ? startingRanks(nodes, start, (node) => (1 - rest.damping) * restart[node]) : restart,
  };
}

/** The change is at most 2 in the first round, and shrinks by the damping in each. */
function roundsNeeded(damping: number, tol: number): number {
  const rounds = Math.ceil((Math.log(Math.min(tol, 1)) - Math.LN2) / Math.log(damping));
  return Math.min(rounds + SPARE_ROUNDS, MOST_DEFAULT_ROUNDS);
}

function restartWeights<N extends Name>(nodes: readonly N[], given: ReadonlyMap<N, number>): Float64Array {
  const weights = new Float64Array(nodes.length);
  const unmatched = new Set(given.keys());
  for (let node = 0; node < nodes.length && unmatched.size > 0; node++) {
    if (unmatched.delete(nodes[node])) weights[node] = checked("personalization", nodes[node], given.get(nodes[node]));
  }
  for (const stranger of unmatched) {
    const problem = `names ${quote(stranger)}, which is not in the graph. Its nodes look like ${quote(nodes[0])}`;
    throw new OptionError(`pageRank: personalization ${problem}.`, "personalization");
  }
  return toShares("personalization", weights);
}

/** The graph may have changed: nodes that have gone are ignored, and new ones get the least rank that they can have. */
function startingRanks<N extends Name>(
  nodes: readonly N[],
  given: Ranking<N> | ReadonlyMap<N, number>,
  leastRank: (node: number) => number,
): Float64Array {
  const ranks = new Float64Array(nodes.length);
  for (let node = 0; node < nodes.length; node++) {
    const name = nodes[node];
    if (given instanceof Ranking) {
      ranks[node] = given.nodes[node] === name ? given.ranks[node] : (given.rankOf(name) ?? leastRank(node));
    } else {
      ranks[node] = checked("start", name, given.get(name) ?? leastRank(node));
    }
  }
  return toShares("start", ranks);
}

function checked(option: string, node: Name, weight: unknown): number {
  if (typeof weight === "number" && weight >= 0 && weight < Infinity) return weight;
  const problem = `gives ${quote(node)} the value ${quote(weight)}. Values are finite numbers, and not negative`;
  throw new OptionError(`pageRank: ${option} ${problem}.`, option);
}

function toShares(option: string, weights: Float64Array): Float64Array {
  const total = sum(weights);
  if (total === 0 || total === Infinity) {
    throw new OptionError(`pageRank: ${option} must add up to a finite number above 0, not ${total}.`, option);
  }
  for (let node = 0; node < weights.length; node++) weights[node] /= total;
  return weights;
}
