/** The pieces of one tree's growth that threads can do apart: a shard of the rows, or a band of the columns. */
import { addressOf } from "../../../compute/kernels/copy.js";
import { BIN_SLOTS } from "../../trees/fast/binned-columns.js";
import { gain } from "../gain.js";
import { bestCut, type Histogram } from "../split.js";
import { type Units, unitsOf } from "./pairs.js";
import {
  BAND_COLUMNS,
  FIGURES,
  HIGH,
  HISTOGRAM,
  LIST,
  LOW,
  PAIR_BYTES,
  type Plan,
  RANGES,
  recordLength,
  type Space,
  STEP,
  TALLY_BYTES,
  WANTED,
} from "./space.js";

/** No node. */
export const NONE = -1;

/** Whether gain.ts still holds the formula that the kernel has. */
function isKernelsGain(): boolean {
  return [0, 1e-3, 1, 1e3].every((l2) =>
    [1e-3, 1, 1e6].every((size) => {
      const [a, b, c, d] = [-7 * size, 3 * size, 2 * size, 5 * size];
      const expected = (a ** 2 / (b + l2) + c ** 2 / (d + l2) - (a + c) ** 2 / (b + d + l2)) / 2;
      return Math.abs(gain(a, b, c, d, { l2, low: -Infinity, high: Infinity }) / expected - 1) < 1e-9;
    }),
  );
}

export class TreeWork {
  readonly plan: Plan;
  readonly space: Space;
  readonly records: Int32Array;
  readonly recordLength: number;
  readonly figures: Float64Array;
  /** By column, for each child of the last split. */
  readonly gains: readonly Float64Array[];
  /** By bin, for the split in hand. */
  readonly branches: Uint8Array;
  /** The two lists that this tree's nodes use, as positions in `lists`. */
  readonly lists: readonly number[];
  readonly #histograms: Float64Array;
  readonly #tally: number;
  readonly #hasKernelsGain = isKernelsGain();
  readonly #byBin = [0, 1, 2].map(() => new Float64Array(BIN_SLOTS));
  #output = 0;
  #units: Units = { gradient: 1, hessian: 1, shift: 1 };

  /** `thread` numbers this worker's own tally. */
  constructor(plan: Plan, space: Space, thread: number) {
    const [tree, trees] = plan.outputs > 1 ? [thread % plan.threads, plan.threads] : [0, 1];
    const own = <A extends Float64Array | Int32Array | Uint8Array>(all: A) =>
      all.subarray((tree * all.length) / trees, ((tree + 1) * all.length) / trees) as A;
    const cols = plan.bins.sizes.length;
    this.plan = plan;
    this.space = space;
    this.records = own(space.records);
    this.recordLength = recordLength(plan);
    this.figures = own(space.figures);
    this.gains = [own(space.gains).subarray(0, cols), own(space.gains).subarray(cols)];
    this.branches = own(space.branches);
    this.lists = [1, 2].map((list) => (2 * tree + list) * plan.rows);
    this.#histograms = own(space.histograms);
    this.#tally = addressOf(space.tallies, thread * BAND_COLUMNS * TALLY_BYTES);
  }

  /** Comes before any work on a new tree, once the pairs' magnitudes are known. */
  turnTo(output: number): void {
    const { leastRows, leastHessian, l2 } = this.plan.rules;
    this.#units = unitsOf(this.plan, this.space, output);
    const { hessian, shift } = this.#units;
    this.#output = output;
    this.space.kernel.useRules(shift - 1, leastRows, leastHessian / hessian, l2 / hessian);
  }

  /** Sends a shard's rows at `node` down `branches`, to the nodes `first` and `first + 1`. */
  partition(shard: number, node: number, first: number, column: number): void {
    const { records, recordLength, space } = this;
    const range = RANGES + 2 * shard;
    const [start, end] = [records[node * recordLength + range], records[node * recordLength + range + 1]];
    const [from, to] = [records[node * recordLength + LIST], records[first * recordLength + LIST]];
    const bins = space.bins.byteOffset + column * this.plan.rows;
    const listed = space.lists.byteOffset + 4 * start;
    const lefts = space.kernel.partition(
      listed + 4 * from,
      end - start,
      bins,
      this.branches.byteOffset,
      listed + 4 * to,
    );
    records[first * recordLength + range] = start;
    records[first * recordLength + range + 1] = records[(first + 1) * recordLength + range] = start + lefts;
    records[(first + 1) * recordLength + range + 1] = end;
  }

  /** Fills a band of a node's histogram. Any `sibling` holds their parent's, and is left with its own. Finds their gains. */
  survey(band: number, node: number, sibling: number): void {
    const { records, recordLength, plan } = this;
    const { kernel, lists, pairs, bands } = this.space;
    const [first, end] = [plan.bandStarts[band], plan.bandStarts[band + 1]];
    const list = lists.byteOffset + 4 * records[node * recordLength + LIST];
    const ownPairs = pairs.byteOffset + this.#output * plan.rows * PAIR_BYTES;
    const cells = bands.byteOffset + band * plan.trainingRows * BAND_COLUMNS;
    for (let at = node * recordLength + RANGES; at < (node + 1) * recordLength - 2; at += 2) {
      kernel.tally(list + 4 * records[at], records[at + 1] - records[at], ownPairs, cells, end - first, this.#tally);
    }
    const base = this.#histograms.byteOffset;
    for (let at = first; at < end; at++) {
      const column = plan.columns[at];
      const own = base + 8 * this.#startOf(node, column);
      const other = sibling === NONE ? 0 : base + 8 * this.#startOf(sibling, column);
      kernel.accumulate(this.#tally + (at - first) * TALLY_BYTES, plan.bins.sizes[column] + 1, own, other);
      this.#findGain(node, column, own);
      if (sibling !== NONE) this.#findGain(sibling, column, other);
    }
  }

  /** Adds each leaf's step to the scores of its rows in a shard. */
  takeSteps(shard: number, nodes: number): void {
    const { records, recordLength, figures } = this;
    const { kernel, lists, scores } = this.space;
    const own = addressOf(scores, this.#output * this.plan.rows);
    for (let node = 0; node < nodes; node++) {
      const [step, at] = [figures[node * FIGURES + STEP], node * recordLength + RANGES + 2 * shard];
      const listed = lists.byteOffset + 4 * (records[node * recordLength + LIST] + records[at]);
      if (!Number.isNaN(step)) kernel.addToRows(listed, records[at + 1] - records[at], own, step);
    }
  }

  /** In the loss's own units. It is valid until the next call. */
  histogram(node: number, column: number): Histogram {
    const [totals, gradients, hessians, counts] = [this.#histograms, this.#byBin[0], this.#byBin[1], this.#byBin[2]];
    const { gradient, hessian, shift } = this.#units;
    const size = this.plan.bins.sizes[column];
    const unshift = 1 / shift;
    let [G, H, rows] = [0, 0, 0];
    for (let bin = 0, at = this.#startOf(node, column); bin <= size; bin++, at += 2) {
      const shifted = Math.floor(totals[at + 1] * unshift) * shift;
      gradients[bin] = totals[at] * gradient - G;
      hessians[bin] = shifted * hessian - H;
      counts[bin] = totals[at + 1] - shifted - rows;
      G = totals[at] * gradient;
      H = shifted * hessian;
      rows = totals[at + 1] - shifted;
    }
    return {
      size,
      isCategory: this.plan.bins.isCategory[column] === 1,
      gradients,
      hessians,
      counts,
      all: { G, H, rows },
    };
  }

  #findGain(node: number, column: number, address: number): void {
    const { figures } = this;
    if (figures[node * FIGURES + WANTED] === 0) return;
    const { rules, bins } = this.plan;
    const [low, high, direction] = [
      figures[node * FIGURES + LOW],
      figures[node * FIGURES + HIGH],
      rules.directions[column],
    ];
    const gains = this.gains[node & 1];
    if (this.#hasKernelsGain && !bins.isCategory[column] && direction === 0 && low === -Infinity && high === Infinity) {
      const { gradient, hessian } = this.#units;
      gains[column] = (this.space.kernel.bestGain(address, bins.sizes[column]) * gradient * (gradient / hessian)) / 2;
    } else
      gains[column] = bestCut(this.histogram(node, column), rules, { l2: rules.l2, low, high }, direction)?.gain ?? 0;
  }

  #startOf(node: number, column: number): number {
    const { offsets } = this.plan;
    return 2 * (this.records[node * this.recordLength + HISTOGRAM] * offsets[offsets.length - 1] + offsets[column]);
  }
}
