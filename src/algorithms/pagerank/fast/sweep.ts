/**
 * One round of the PageRank formula, done quickly. Each chunk of nodes pulls rank along its in-edges, so no two threads
 * write to one place. A node already sees the new ranks of those before it (Gauss-Seidel), which about halves the rounds;
 * in a large graph, of the blocks of chunks before it. A graph of one chunk takes exactly the textbook's rounds.
 */
import { COST } from "../../../compute/threads/costs.js";
import { type Task, type Team, withTeam } from "../../../compute/threads/team.js";
import { sum } from "../../../data/vector.js";
import type { Settings } from "../options.js";
import { CACHED_NODES, type Links } from "./links.js";

/** Where threads share each block. With fewer, too many edges would join two nodes of one block. */
const SHARED_BLOCKS = 8;
/** Below this many nodes plus links, a block is done sooner than another thread can join in. */
const MIN_SHARED_WORK = 250_000;

type Formula = (damping: number, inflow: number, restarts: number) => number;
type Sweep = ReturnType<typeof sweepOf>;

export interface Iteration {
  /** The share of all rank that is on nodes with no way out. */
  onDeadEnds(): number;
  /** Makes a round in which the share `restarting` of all rank restarts. Returns the total change of the ranks. */
  updateRanks(restarting: number): number;
  /** A copy that adds up to 1. */
  ranks(): Float64Array;
}

export function withIteration<T>(links: Links, settings: Settings, formula: Formula, body: (of: Iteration) => T): T {
  const work = links.sources.length + links.outWeights.length;
  const isShared = work >= MIN_SHARED_WORK;
  const chunks = links.chunkNodes.length - 1;
  // With no restarts the answer can depend on the way there, so only the textbook's rounds will do.
  const isPlain = settings.damping === 1;
  const blockChunks = isShared && !isPlain ? Math.ceil(chunks / SHARED_BLOCKS) : chunks;
  return withTeam(isShared ? work * COST.link : 0, (team) => {
    const sweep = sweepOf(links, settings, !isShared && !isPlain && chunks > 1, team);
    const { ranks, sendRates, sums } = sweep;
    const run = team.prepare(sweepTask(formula), sweep);
    // Mixing old and new ranks lets their total drift from 1. Only their proportions matter, so it is left to.
    let [total, onDeadEnds] = [1, 0];
    ranks.set(settings.start);
    for (let node = 0; node < ranks.length; node++) if (sendRates[node] === 0) onDeadEnds += ranks[node];
    run(chunks, { phase: ~0 });
    return body({
      onDeadEnds: () => onDeadEnds / total,
      updateRanks(restarting) {
        sweep.restarting[0] = restarting * total;
        for (let first = 0; first < chunks; first += blockChunks) {
          const size = Math.min(blockChunks, chunks - first);
          run(size, { phase: first });
          if (!sweep.sendsAtOnce) run(size, { phase: ~first });
        }
        [total, onDeadEnds] = [sum(sums.total), sum(sums.onDeadEnds)];
        return sum(sums.change) / total;
      },
      // Rounding can leave a rank that should be 0 just below it.
      ranks: () => ranks.map((rank) => Math.max(rank, 0) / total),
    });
  });
}

function sweepOf(links: Links, { damping, restart }: Settings, sendsAtOnce: boolean, team: Team) {
  const { weights, outWeights, ...layout } = links;
  const floats = (length = restart.length) => team.allocate(Float64Array, length);
  const chunks = links.chunkNodes.length - 1;
  return {
    ...layout,
    /** For a weighted graph, each link's share of the weight that leaves its source. */
    fractions: weights && fractionsOf(links, weights, floats(weights.length)),
    /** Each new rank is sent as soon as it is known, instead of after its block. Threads would race to do that. */
    sendsAtOnce,
    damping,
    restart,
    /** The rank that restarts in this round, alone in an array so that threads see it change. */
    restarting: floats(1),
    ranks: floats(),
    /** What a node sends along each link, for each unit of its rank: 0 at a dead end. */
    sendRates: sendRatesOf(links, floats()),
    sent: floats(),
    strides: stridesOf(links, damping, floats()),
    sums: { total: floats(chunks), onDeadEnds: floats(chunks), change: floats(chunks) },
  };
}

/** The `phase` is the first chunk of the block: as it is for pulling, and with its bits flipped for sending. */
export function sweepTask(formula: Formula): Task<Sweep, void> {
  return {
    name: "pageRank.sweep",
    start(sweep) {
      const received = new Float64Array(sweep.nodeLinks ? 0 : CACHED_NODES);
      return (chunk, phase) => {
        if (phase < 0) return send(sweep, ~phase + chunk);
        if (!sweep.nodeLinks) pullByLink(sweep, phase + chunk, received);
        update(sweep, phase + chunk, received, formula);
      };
    },
  };
}

/** What a node's links bring it. It sums four at a time, so that each addition need not wait for the one before. */
function pullByNode({ sources, fractions, sent }: Sweep, start: number, end: number): number {
  let total = 0;
  let link = start;
  if (fractions !== undefined) {
    for (; link < end; link++) total += sent[sources[link]] * fractions[link];
    return total;
  }
  for (; link + 4 <= end; link += 4) {
    total += sent[sources[link]] + sent[sources[link + 1]] + (sent[sources[link + 2]] + sent[sources[link + 3]]);
  }
  for (; link < end; link++) total += sent[sources[link]];
  return total;
}

/** Takes four links at a time: reading for all of them before writing lets their waits for memory overlap. */
function pullByLink({ sources, targets, fractions, sent, chunkLinks }: Sweep, chunk: number, into: Float64Array): void {
  into.fill(0);
  const end = chunkLinks[chunk + 1];
  let link = chunkLinks[chunk];
  for (; link + 4 <= end; link += 4) {
    const toA = targets[link];
    const toB = targets[link + 1];
    const toC = targets[link + 2];
    const toD = targets[link + 3];
    let a = sent[sources[link]];
    let b = sent[sources[link + 1]];
    let c = sent[sources[link + 2]];
    let d = sent[sources[link + 3]];
    if (fractions !== undefined) {
      a *= fractions[link];
      b *= fractions[link + 1];
      c *= fractions[link + 2];
      d *= fractions[link + 3];
    }
    into[toA] += a;
    into[toB] += b;
    into[toC] += c;
    into[toD] += d;
  }
  for (; link < end; link++) into[targets[link]] += sent[sources[link]] * (fractions ? fractions[link] : 1);
}

/** Applies the formula to the chunk's nodes. */
function update(sweep: Sweep, chunk: number, received: Float64Array, formula: Formula): void {
  const { chunkNodes, nodeLinks, sendsAtOnce, damping, restart, ranks, sendRates, sent, strides, sums } = sweep;
  const restarting = sweep.restarting[0];
  const first = chunkNodes[chunk];
  let total = 0;
  let onDeadEnds = 0;
  let change = 0;
  for (let node = first, end = chunkNodes[chunk + 1]; node < end; node++) {
    const inflow = nodeLinks ? pullByNode(sweep, nodeLinks[node], nodeLinks[node + 1]) : received[node - first];
    const step = (formula(damping, inflow, restarting * restart[node]) - ranks[node]) * strides[node];
    const rank = ranks[node] + step;
    ranks[node] = rank;
    if (sendsAtOnce) sent[node] = rank * sendRates[node];
    total += rank;
    onDeadEnds += rank * +(sendRates[node] === 0);
    change += Math.abs(step);
  }
  sums.total[chunk] = total;
  sums.onDeadEnds[chunk] = onDeadEnds;
  sums.change[chunk] = change;
}

function send({ chunkNodes, ranks, sendRates, sent }: Sweep, chunk: number): void {
  for (let node = chunkNodes[chunk], end = chunkNodes[chunk + 1]; node < end; node++) {
    sent[node] = ranks[node] * sendRates[node];
  }
}

/** Dividing each weight, rather than each rank, is safe for weights as small as 1e-320. */
function fractionsOf({ sources, outWeights }: Links, weights: Float64Array, fractions: Float64Array): Float64Array {
  for (let link = 0; link < weights.length; link++) {
    if (weights[link] > 0) fractions[link] = weights[link] / outWeights[sources[link]];
  }
  return fractions;
}

function sendRatesOf({ weights, outWeights }: Links, rates: Float64Array): Float64Array {
  for (let node = 0; node < rates.length; node++) {
    if (outWeights[node] > 0) rates[node] = weights ? 1 : 1 / outWeights[node];
  }
  return rates;
}

/**
 * A node whose loops return the share f of its rank would creep toward its value by a factor of d · f a round. Moving
 * 1 / (1 - d · f) times as far takes it there at once. A small graph does without, to keep the textbook's rounds.
 */
function stridesOf(links: Links, damping: number, strides: Float64Array): Float64Array {
  const { sources, targets, weights, outWeights, chunkNodes, chunkLinks } = links;
  if (chunkNodes.length === 2 || damping === 1) return strides.fill(1);
  for (let chunk = 0; chunk < chunkNodes.length - 1; chunk++) {
    for (let link = chunkLinks[chunk], end = chunkLinks[chunk + 1], first = chunkNodes[chunk]; link < end; link++) {
      if (sources[link] === first + targets[link]) strides[sources[link]] += weights ? weights[link] : 1;
    }
  }
  for (let node = 0; node < strides.length; node++) {
    strides[node] = strides[node] > 0 ? 1 / (1 - damping * Math.min(strides[node] / outWeights[node], 1)) : 1;
  }
  return strides;
}
