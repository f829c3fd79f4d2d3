/**
 * One round of the PageRank formula, done quickly. Each chunk of nodes pulls rank along its in-edges, so no two threads
 * write to one place. A block of chunks already sees the new ranks of the blocks before it (Gauss-Seidel), which about
 * halves the rounds. A graph of one chunk takes exactly the textbook's rounds.
 */
import { COST } from "../../../compute/threads/costs.js";
import { type Task, type Team, withTeam } from "../../../compute/threads/team.js";
import { agrees } from "../../../compute/twins.js";
import { sum } from "../../../data/vector.js";
import type { Settings } from "../options.js";
import { holdLinks, openInflow } from "./inflow.js";
import type { Links } from "./links.js";

/** Where threads share each block. With fewer, too many edges would join two nodes of one block. */
const SHARED_BLOCKS = 8;
/** Below this many nodes plus links, a block is done sooner than another thread can join in. */
const MIN_SHARED_WORK = 250_000;

type Formula = (damping: number, inflow: number, restarts: number) => number;
interface Formulas {
  readonly nextRank: Formula;
  readonly restartingShare: (damping: number, onDeadEnds: number) => number;
}
type Sweep = ReturnType<typeof sweepOf>;

export interface Iteration {
  /** The share of all rank that is on nodes with no way out. */
  onDeadEnds(): number;
  /** Makes a round in which the share `restarting` of all rank restarts. Returns the total change of the ranks. */
  updateRanks(restarting: number): number;
  /** A copy that adds up to 1. */
  ranks(): Float64Array;
}

/** What the shortcuts assume: it neither makes rank nor loses any. */
const usualRank = (d: number, inflow: number, onDeadEnds: number, p: number) =>
  d * inflow + (1 - d + d * onDeadEnds) * p;

export function withIteration<T>(links: Links, settings: Settings, formulas: Formulas, body: (of: Iteration) => T): T {
  const { nextRank, restartingShare } = formulas;
  const isUsual = agrees(usualRank, (d, inflow, onDeadEnds, p) =>
    nextRank(d, inflow, restartingShare(d, onDeadEnds) * p),
  );
  const work = links.sources.length + links.outWeights.length;
  const isShared = work >= MIN_SHARED_WORK;
  const chunks = links.chunkNodes.length - 1;
  // With no restarts the answer can depend on the way there, so only the textbook's rounds will do.
  const isPlain = settings.damping === 1 || !isUsual;
  const blockChunks = isPlain ? chunks : isShared ? Math.ceil(chunks / SHARED_BLOCKS) : 1;
  return withTeam(isShared ? work * COST.link : 0, (team) => {
    const sweep = sweepOf(links, settings, isPlain, team);
    const { ranks, sendRates, sums } = sweep;
    const run = team.byJobs(sweepTask(nextRank), sweep);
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
          run(size, { phase: ~first });
        }
        [total, onDeadEnds] = [isUsual ? sum(sums.total) : 1, sum(sums.onDeadEnds)];
        return sum(sums.change) / total;
      },
      ranks: () => sharesOf(ranks, total),
    });
  });
}

/** Rounding can leave a rank that should be 0 just below it. */
function sharesOf(ranks: Float64Array, total: number): Float64Array {
  const shares = new Float64Array(ranks.length);
  for (let node = 0; node < ranks.length; node++) shares[node] = Math.max(ranks[node], 0) / total;
  return shares;
}

function sweepOf(links: Links, { damping, restart }: Settings, isPlain: boolean, team: Team) {
  const floats = (length = restart.length) => team.allocate(Float64Array, length);
  const chunks = links.chunkNodes.length - 1;
  return {
    inflow: holdLinks(team, links),
    damping,
    restart,
    /** The rank that restarts in this round, alone in an array so that threads see it change. */
    restarting: floats(1),
    ranks: floats(),
    /** What a node sends along each link, for each unit of its rank: 0 at a dead end. */
    sendRates: sendRatesOf(links, floats()),
    strides: isPlain || chunks === 1 ? floats().fill(1) : stridesOf(links, damping, floats()),
    sums: { total: floats(chunks), onDeadEnds: floats(chunks), change: floats(chunks) },
  };
}

/** The `phase` is the first chunk of the block: as it is for pulling, and with its bits flipped for sending. */
export function sweepTask(formula: Formula): Task<Sweep, void> {
  return {
    name: "pageRank.sweep",
    start(sweep) {
      const { sent, received, pull } = openInflow(sweep.inflow);
      return (chunk, phase) => {
        if (phase < 0) return send(sweep, ~phase + chunk, sent);
        pull(phase + chunk);
        update(sweep, phase + chunk, received, formula);
      };
    },
  };
}

/** Applies the formula to the chunk's nodes. */
function update(sweep: Sweep, chunk: number, received: Float64Array, formula: Formula): void {
  const { inflow, damping, restart, ranks, sendRates, strides, sums } = sweep;
  const restarting = sweep.restarting[0];
  let total = 0;
  let onDeadEnds = 0;
  let change = 0;
  for (let node = inflow.chunkNodes[chunk], end = inflow.chunkNodes[chunk + 1]; node < end; node++) {
    const step = (formula(damping, received[node], restarting * restart[node]) - ranks[node]) * strides[node];
    const rank = ranks[node] + step;
    ranks[node] = rank;
    total += rank;
    onDeadEnds += rank * +(sendRates[node] === 0);
    change += Math.abs(step);
  }
  sums.total[chunk] = total;
  sums.onDeadEnds[chunk] = onDeadEnds;
  sums.change[chunk] = change;
}

function send({ inflow: { chunkNodes }, ranks, sendRates }: Sweep, chunk: number, sent: Float64Array): void {
  for (let node = chunkNodes[chunk], end = chunkNodes[chunk + 1]; node < end; node++) {
    sent[node] = ranks[node] * sendRates[node];
  }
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
function stridesOf({ outWeights, loopWeights }: Links, damping: number, strides: Float64Array): Float64Array {
  strides.fill(1);
  for (let node = 0; node < strides.length; node++) {
    if (loopWeights[node] > 0) strides[node] = 1 / (1 - damping * Math.min(loopWeights[node] / outWeights[node], 1));
  }
  return strides;
}
