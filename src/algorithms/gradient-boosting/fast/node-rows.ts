/**
 * The rows and the histogram of each node of a growing tree. Only the smaller child's histogram is filled from its
 * rows: the larger's is their parent's less that. Work that is large enough goes to the threads, a piece each.
 */
import { testOfBins } from "../../trees/fast/binned-columns.js";
import type { Test } from "../../trees/tree.js";
import { gain, type Terms } from "../gain.js";
import { bestCut, type Cut, gapsFirst, less, markBranches, RISING, type Sums, withGapsRight } from "../split.js";
import { roundPairs } from "./pairs.js";
import { FIGURES, HIGH, HISTOGRAM, LIST, LOW, RANGES, STEP, WANTED } from "./space.js";
import { isRanked, NONE, type TreeWork } from "./tree-work.js";

export const JOBS = { round: 0, partition: 1, survey: 2, step: 3 } as const;

/** Handing out pieces takes about as long as passing over this many rows or cells. */
const WORTH_SHARING = 4000;

/** One piece of a job. `a`, `b` and `c` are what its method takes. */
export function doPiece(work: TreeWork, job: number, piece: number, a: number, b: number, c: number): void {
  if (job === JOBS.survey) work.survey(piece, a, b);
  else if (job === JOBS.partition) work.partition(piece, a, b, c);
  else if (job === JOBS.step) work.takeSteps(piece, a);
  else roundPairs(work.plan, work.space, a, piece);
}

export class NodeRows {
  readonly #work: TreeWork;
  readonly #share: ((job: number, pieces: number) => void) | undefined;
  readonly #shards: number;
  #output = 0;
  #nodes = 0;
  #free: number[] = [];

  /** `share` has the threads do a job's pieces, with the arguments in `request`. */
  constructor(work: TreeWork, share?: (job: number, pieces: number) => void) {
    this.#work = work;
    this.#share = share;
    this.#shards = work.plan.shardStarts.length - 1;
  }

  /** The output whose pairs the next tree is grown on. */
  turnTo(output: number): this {
    this.#output = output;
    this.#work.turnTo(output);
    return this;
  }

  /** Makes node 0, of all the rows, and finds its gains. */
  start(terms: Terms): Sums {
    const { plan, records, gains } = this.#work;
    this.#run(JOBS.round, this.#shards - 1, plan.trainingRows, this.#output);
    this.#free = [];
    for (let number = plan.histograms - 1; number >= 0; number--) this.#free.push(number);
    this.#nodes = 0;
    this.#addNode(0);
    for (let at = 0; at < 2 * this.#shards; at++) records[RANGES + at] = plan.shardStarts[(at + 1) >> 1];
    for (const side of gains) side.fill(0);
    this.#want(0, terms, true);
    this.#fill(0, NONE);
    return this.#work.sumsUpTo(0, plan.columns[0], plan.bins.sizes[plan.columns[0]]);
  }

  /** By column. They last until the next survey. */
  gainsAt(node: number): Float64Array {
    return this.#work.gains[node & 1];
  }

  /** What `bestCut` gives, for a column in which the node has some gain. */
  cutAt(node: number, column: number, terms: Terms): Cut | undefined {
    const work = this.#work;
    const { plan, records, recordLength, figures } = work;
    if (records[node * recordLength + HISTOGRAM] === NONE) {
      figures[node * FIGURES + WANTED] = 0;
      this.#fill(node, NONE);
    }
    const size = plan.bins.sizes[column];
    if (!work.isRankedAt(node) || !isRanked(plan, column)) {
      const cut = bestCut(work.histogram(node, column), plan.rules, terms, plan.rules.directions[column]);
      return cut && plan.bins.isCategory[column] ? withGapsRight(cut, size) : cut;
    }
    const place = work.bestPlace(node, column);
    const all = work.sumsUpTo(node, column, size);
    const known = work.sumsUpTo(node, column, size - 1);
    const below = work.sumsUpTo(node, column, place >> 1);
    const left = place & 1 ? less(all, less(known, below)) : below;
    const right = less(all, left);
    const worth = gain(left.G, left.H, right.G, right.H, terms);
    const order = place & 1 ? gapsFirst(size) : RISING;
    return { gain: worth, order, length: (place >> 1) + 1 + (place & 1), left, right, sawGaps: known.rows < all.rows };
  }

  /** Sends a node's rows down a cut, to the new nodes `first` and `first + 1`. */
  divide(node: number, column: number, cut: Cut): { test: Test; first: number } {
    const { plan, records, recordLength, lists, branches } = this.#work;
    const list = lists[Number(records[node * recordLength + LIST] === lists[0])];
    const first = this.#addNode(list);
    this.#addNode(list);
    markBranches(cut, plan.bins.sizes[column], branches);
    this.#run(JOBS.partition, this.#shards, this.#work.countAt(node), node, first, column);
    return { test: testOfBins(plan.bins, column, branches, cut.sawGaps), first };
  }

  /** Turns a parent's histogram into its children's, and finds the gains of those that are wanted. */
  survey<Child extends { id: number; sums: Sums; terms: Terms }>(
    parent: number,
    children: readonly Child[],
    isWanted: (child: Child) => boolean,
  ): void {
    const { records, recordLength } = this.#work;
    const larger = Number(children[1].sums.rows > children[0].sums.rows);
    for (let side = 0; side < 2; side++) this.#want(children[side].id, children[side].terms, isWanted(children[side]));
    records[children[larger].id * recordLength + HISTOGRAM] = records[parent * recordLength + HISTOGRAM];
    records[parent * recordLength + HISTOGRAM] = NONE;
    this.#fill(children[1 - larger].id, children[larger].id);
  }

  /** The node's histogram is not needed again. */
  release(node: number): void {
    const { records, recordLength } = this.#work;
    const at = node * recordLength + HISTOGRAM;
    if (records[at] !== NONE) this.#free.push(records[at]);
    records[at] = NONE;
  }

  /** Of a leaf's training rows. */
  weightAt(leaf: number): number {
    const { plan, space } = this.#work;
    if (!plan.isWeighted) return this.#work.countAt(leaf);
    let weight = 0;
    for (const rows of this.#rowsAt(leaf)) for (let at = 0; at < rows.length; at++) weight += space.weights[rows[at]];
    return weight;
  }

  /** What the scores still miss the targets by, in these leaves' training rows. */
  residualsAt(leaves: readonly number[]): [residuals: Float64Array, weights: Float64Array] {
    const { targets, scores, weights } = this.#work.space;
    const count = leaves.reduce((total, leaf) => total + this.#work.countAt(leaf), 0);
    const [residuals, ownWeights] = [new Float64Array(count), new Float64Array(count)];
    let to = 0;
    for (const rows of leaves.flatMap((leaf) => this.#rowsAt(leaf))) {
      for (let at = 0; at < rows.length; at++, to++) {
        residuals[to] = targets[rows[at]] - scores[rows[at]];
        ownWeights[to] = weights[rows[at]];
      }
    }
    return [residuals, ownWeights];
  }

  setStep(leaf: number, step: number): void {
    this.#work.figures[leaf * FIGURES + STEP] = step;
  }

  /** Adds each leaf's step to its rows' scores, the held-out rows' too. */
  takeSteps(): void {
    this.#run(JOBS.step, this.#shards, this.#work.plan.rows, this.#nodes);
  }

  #addNode(list: number): number {
    const { records, recordLength, figures } = this.#work;
    records[this.#nodes * recordLength + HISTOGRAM] = NONE;
    records[this.#nodes * recordLength + LIST] = list;
    figures[this.#nodes * FIGURES + STEP] = Number.NaN;
    return this.#nodes++;
  }

  #want(node: number, { low, high }: Terms, isWanted: boolean): void {
    const { figures } = this.#work;
    figures[node * FIGURES + LOW] = low;
    figures[node * FIGURES + HIGH] = high;
    figures[node * FIGURES + WANTED] = Number(isWanted);
  }

  /** If no histogram is free, the leaves that have waited longest give theirs up. */
  #fill(node: number, sibling: number): void {
    const { plan, records, recordLength } = this.#work;
    for (let other = 0; this.#free.length === 0; other++) if (other !== sibling) this.release(other);
    records[node * recordLength + HISTOGRAM] = this.#free.pop() as number;
    const size = this.#work.countAt(node) * plan.columns.length + 4 * plan.offsets[plan.offsets.length - 1];
    this.#run(JOBS.survey, plan.bandStarts.length - 1, size, node, sibling);
  }

  #run(job: number, pieces: number, size: number, a: number, b = 0, c = 0): void {
    if (!this.#share || size < WORTH_SHARING) {
      for (let piece = 0; piece < pieces; piece++) doPiece(this.#work, job, piece, a, b, c);
      return;
    }
    const { request } = this.#work.space;
    request[0] = a;
    request[1] = b;
    request[2] = c;
    this.#share(job, pieces);
  }

  /** A leaf's training rows, shard by shard. */
  #rowsAt(leaf: number): Int32Array[] {
    const { records, recordLength, space } = this.#work;
    const [first, list] = [leaf * recordLength + RANGES, records[leaf * recordLength + LIST]];
    return Array.from({ length: this.#shards - 1 }, (_, shard) =>
      space.lists.subarray(list + records[first + 2 * shard], list + records[first + 2 * shard + 1]),
    );
  }
}
