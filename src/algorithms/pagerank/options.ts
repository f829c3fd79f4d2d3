import * as v from "valibot";
import { inOtherType, type Name } from "../../compute/numbering.js";
import { parseWatched } from "../../compute/watchers.js";
import { OptionError, quote } from "../../data/errors.js";
import { described, type Given, integer, option, real } from "../../data/options.js";
import { isA } from "../../data/realms.js";
import type { Watchers } from "../../data/trace.js";
import { sum } from "../../data/vector.js";
import { Ranking } from "./model.js";

export function pageRankOptions<N extends Name>() {
  const map = v.custom<ReadonlyMap<N, number>>((value) => isA(value, Map));
  const ranking = v.custom<Ranking<N>>((value) => value instanceof Ranking);
  const weights = described(map, "a Map from nodes to weights");
  const ranks = described(v.union([ranking, map]), "a result of pageRank or a Map from nodes to ranks");
  return {
    damping: option(
      "The probability of following an edge. At 1 the ranks may never settle.",
      real({ min: 0, max: 1 }),
      0.85,
    ),
    personalization: option("Each node's weight as a place to restart. Nodes that are left out get none.", weights),
    start: option("Ranks to start from, such as those of an earlier form of the graph.", ranks),
    tol: option(
      "Stops once the changes of all ranks in a round add up to no more than this.",
      real({ above: 0 }),
      1e-9,
    ),
    maxIter: option("The most rounds: by default, as many as damping and tol can need.", integer({ min: 1 })),
  };
}

export type PageRankOptions<N extends Name = Name> = Given<ReturnType<typeof pageRankOptions<N>>> & Watchers;
export type Settings = ReturnType<typeof settingsFor>;

/** Keeps a damping of 0.999999 from running for hours unasked. */
const MOST_DEFAULT_ROUNDS = 100_000;
/** At a damping of 1 no number of rounds is sure to be enough. */
const UNDAMPED_ROUNDS = 1000;
/** Sweeping in blocks keeps the rate of convergence, but can start further from the answer. */
const SPARE_ROUNDS = 20;

/** `restart` and `start` have a value for each node, and add up to 1. */
export function settingsFor<N extends Name>(nodes: readonly N[], options?: PageRankOptions<N>) {
  const { personalization, start, maxIter, damping, tol, trace } = parseWatched("pageRank", pageRankOptions(), options);
  const restart = new Float64Array(nodes.length).fill(personalization ? 0 : 1 / nodes.length);
  if (personalization) {
    for (const stranger of assign("personalization", personalization, nodes, restart)) {
      const problem = `names ${quote(stranger)}, which is not in the graph. Its nodes look like ${quote(nodes[0])}`;
      throw new OptionError(`pageRank: personalization ${problem}.`, "personalization");
    }
    toShares("personalization", restart);
  }
  // The graph may have changed: nodes that have gone are ignored, and new ones get the least rank that they can have.
  const ranks = start ? restart.map((share) => (1 - damping) * share) : restart;
  if (start instanceof Ranking) {
    for (let node = 0; node < nodes.length; node++) {
      ranks[node] = start.nodes[node] === nodes[node] ? start.ranks[node] : (start.rankOf(nodes[node]) ?? ranks[node]);
    }
  } else if (start) assign("start", start, nodes, ranks);
  if (start) toShares("start", ranks);
  return { damping, tol, maxIter: maxIter ?? roundsNeeded(damping, tol), restart, start: ranks, trace };
}

/** The change is at most 2 in the first round, and shrinks by the damping in each. */
function roundsNeeded(damping: number, tol: number): number {
  if (damping === 1) return UNDAMPED_ROUNDS;
  const rounds = Math.ceil((Math.log(Math.min(tol, 1)) - Math.LN2) / Math.log(damping));
  return Math.min(rounds + SPARE_ROUNDS, MOST_DEFAULT_ROUNDS);
}

/** Writes each given value at its node, and returns the names that have none. Exact names are matched first. */
function assign(option: string, given: ReadonlyMap<Name, number>, nodes: readonly Name[], into: Float64Array) {
  const unmatched = new Set(given.keys());
  for (const isExact of [true, false]) {
    for (let node = 0; node < nodes.length && unmatched.size > 0; node++) {
      const name = isExact || given.has(nodes[node]) ? nodes[node] : inOtherType(nodes[node]);
      if (unmatched.delete(name)) into[node] = checked(option, name, given.get(name));
    }
  }
  return unmatched;
}

function checked(option: string, node: Name, weight: unknown): number {
  if (typeof weight === "number" && weight >= 0 && weight < Infinity) return weight;
  const problem = `gives ${quote(node)} the value ${quote(weight)}. Values are finite numbers, and not negative`;
  throw new OptionError(`pageRank: ${option} ${problem}.`, option);
}

function toShares(option: string, weights: Float64Array): void {
  const total = sum(weights);
  if (total === 0 || total === Infinity) {
    throw new OptionError(`pageRank: ${option} must add up to a finite number above 0, not ${total}.`, option);
  }
  for (let node = 0; node < weights.length; node++) weights[node] /= total;
}
