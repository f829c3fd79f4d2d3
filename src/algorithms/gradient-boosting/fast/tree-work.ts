/** The pieces of one tree's growth that threads can do apart: a shard of the rows, or a band of the columns. */
import { addressOf } from "../../../compute/kernels/copy.js";
import { BIN_SLOTS } from "../../trees/fast/bins.js";
import { gain } from "../gain.js";
import { bestCut, type Histogram, type Sums } from "../split.js";
import { type Units, unitsOf } from "./pairs.js";
import {
  ENTRY_WORDS,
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

/** Rows are far apart if a node has under this share of a table whose pairs and bins overflow the cache. */
const FAR_SHARE = 1 / 4;
const CACHE_BYTES = 2 ** 20;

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

/** Whether the kernel can search a column, in a node that has no bounds. */
export function isRanked({ bins, rules }: Plan, column: number): boolean {
  return !bins.isCategory[column] && rules.directions[column] === 0;
}

export class TreeWork {
  readonly plan: Plan;
  readonly space: Space;
  readonly records: Int32Array;
  readonly recordLength: number;
  readonly figures: Float64Array;
  readonly pairs: Float64Array;
  /** By column, for each child of the last split. */
  readonly gains: readonly Float64Array[];
  /** By bin, for the split in hand. */
  readonly branches: Uint8Array;
  /** The two lists that this tree's nodes use, as positions in `lists`. */
  readonly lists: readonly number[];
  readonly #histograms: Float64Array;
  readonly #tally: number;
  readonly #hasKernelsGain = isKernelsGain();
  readonly #byBin = {
    gradients: new Float64Array(BIN_SLOTS),
    hessians: new Float64Array(BIN_SLOTS),
    counts: new Float64Array(BIN_SLOTS),
  };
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
    this.pairs = own(space.pairs);
    this.gains = [own(space.gains).subarray(0, cols), own(space.gains).subarray(cols)];
    this.branches = own(space.branches);
    this.lists = [1, 2].map((list) => (2 * tree + list) * plan.rows);
    this.#histograms = own(space.histograms);
    this.#tally = addressOf(space.tallies, thread * TALLY_BYTES);
  }

  /** Comes before any work on a new tree, once the pairs' magnitudes are known. */
  turnTo(output: number): void {
    const { leastRows, leastHessian, l2 } = this.plan.rules;
    this.#units = unitsOf(this.plan, this.space, output);
    const { gradient, hessian, shift } = this.#units;
    this.#output = output;
    this.space.kernel.useRules(
      shift - 1,
      leastRows,
      leastHessian / hessian,
      l2 / hessian,
      (gradient * (gradient / hessian)) / 2,
    );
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
    const { kernel, lists, bands, widths, table } = this.space;
    const first = plan.bandStarts[band];
    const width = plan.bandStarts[band + 1] - first;
    const list = lists.byteOffset + 4 * records[node * recordLength + LIST];
    const cells = bands.byteOffset + first * plan.trainingRows;
    const isLarge = plan.trainingRows * (PAIR_BYTES + widths[band]) > CACHE_BYTES;
    const areFar = +(isLarge && this.countAt(node) < FAR_SHARE * plan.trainingRows);
    for (let at = node * recordLength + RANGES; at < (node + 1) * recordLength - 2; at += 2) {
      kernel.tally(
        list + 4 * records[at],
        records[at + 1] - records[at],
        this.pairs.byteOffset,
        cells,
        widths[band],
        this.#tally,
        areFar,
      );
    }
    const entries = table.byteOffset + 4 * ENTRY_WORDS * first;
    const hasSibling = sibling !== NONE;
    kernel.survey(
      entries,
      width,
      this.#tally,
      this.#addressOf(node, 0),
      this.#gainsFor(node),
      hasSibling ? this.#addressOf(sibling, 0) : 0,
      hasSibling ? this.#gainsFor(sibling) : 0,
    );
    this.#findOtherGains(node, first, first + width);
    if (hasSibling) this.#findOtherGains(sibling, first, first + width);
  }

  /** Training rows only. */
  countAt(node: number): number {
    const { records, recordLength } = this;
    let count = 0;
    for (let at = node * recordLength + RANGES; at < (node + 1) * recordLength - 2; at += 2) {
      count += records[at + 1] - records[at];
    }
    return count;
  }

  /** Adds each leaf's step to the scores of its rows in a shard. */
  takeSteps(shard: number, nodes: number): void {
    const { records, recordLength, figures } = this;
    const { kernel, lists, scores, powers } = this.space;
    const own = addressOf(scores, this.#output * this.plan.rows);
    const isHeldOut = shard === this.plan.shardStarts.length - 2;
    const ownPowers = powers.length === 0 || isHeldOut ? 0 : addressOf(powers, this.#output * this.plan.rows);
    for (let node = 0; node < nodes; node++) {
      const [step, at] = [figures[node * FIGURES + STEP], node * recordLength + RANGES + 2 * shard];
      const listed = lists.byteOffset + 4 * (records[node * recordLength + LIST] + records[at]);
      if (!Number.isNaN(step))
        kernel.addToRows(listed, records[at + 1] - records[at], own, step, ownPowers, Math.exp(step));
    }
  }

  /** Those of `columns` from `first` up to `end` that the kernel has left. */
  #findOtherGains(node: number, first: number, end: number): void {
    const { figures, plan } = this;
    if (figures[node * FIGURES + WANTED] === 0) return;
    const isNodeRanked = this.isRankedAt(node);
    for (let at = first; at < end; at++) {
      const column = plan.columns[at];
      if (isNodeRanked && isRanked(plan, column)) continue;
      const terms = { l2: plan.rules.l2, low: figures[node * FIGURES + LOW], high: figures[node * FIGURES + HIGH] };
      const cut = bestCut(this.histogram(node, column), plan.rules, terms, plan.rules.directions[column]);
      this.gains[node & 1][column] = cut ? cut.gain : 0;
    }
  }

  /** In the loss's own units. It is valid until the next call. */
  histogram(node: number, column: number): Histogram {
    const totals = this.#histograms;
    const { gradients, hessians, counts } = this.#byBin;
    const { gradient, hessian, shift } = this.#units;
    const size = this.plan.bins.sizes[column];
    const unshift = 1 / shift;
    let G = 0;
    let H = 0;
    let rows = 0;
    for (let bin = 0, at = this.#startOf(node, column); bin <= size; bin++, at += 2) {
      const shifted = Math.floor(totals[at + 1] * unshift) * shift;
      gradients[bin] = totals[at] * gradient - G;
      hessians[bin] = shifted * hessian - H;
      counts[bin] = totals[at + 1] - shifted - rows;
      G = totals[at] * gradient;
      H = shifted * hessian;
      rows = totals[at + 1] - shifted;
    }
    const isCategory = this.plan.bins.isCategory[column] === 1;
    return { size, isCategory, gradients, hessians, counts, all: { G, H, rows } };
  }

  /** Where the kernel finds a column's best cut, which it must have: see `placeOfBest` there. */
  bestPlace(node: number, column: number): number {
    return this.space.kernel.bestPlace(this.#addressOf(node, column), this.plan.bins.sizes[column]);
  }

  /** Of the bins up to and including `last`. */
  sumsUpTo(node: number, column: number, last: number): Sums {
    const { gradient, hessian, shift } = this.#units;
    const at = this.#startOf(node, column) + 2 * last;
    const shifted = Math.floor(this.#histograms[at + 1] / shift) * shift;
    return { G: this.#histograms[at] * gradient, H: shifted * hessian, rows: this.#histograms[at + 1] - shifted };
  }

  isRankedAt(node: number): boolean {
    const { figures } = this;
    return (
      this.#hasKernelsGain && figures[node * FIGURES + LOW] === -Infinity && figures[node * FIGURES + HIGH] === Infinity
    );
  }

  /** Where the kernel is to write a node's gains, or 0. */
  #gainsFor(node: number): number {
    return this.figures[node * FIGURES + WANTED] === 1 && this.isRankedAt(node) ? this.gains[node & 1].byteOffset : 0;
  }

  #addressOf(node: number, column: number): number {
    return this.#histograms.byteOffset + 8 * this.#startOf(node, column);
  }

  #startOf(node: number, column: number): number {
    const { offsets } = this.plan;
    return 2 * (this.records[node * this.recordLength + HISTOGRAM] * offsets[offsets.length - 1] + offsets[column]);
  }
}
