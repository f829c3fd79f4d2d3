/**
 * The rows and the histogram of each node of a growing tree. Only the smaller child's histogram is filled from its
 * rows: the larger's is their parent's less that. Work that is large enough goes to the threads, a piece each: a shard
 * of the rows, or a band of the columns.
 */
import { addressOf } from "../../../compute/kernels/copy.js";
import { testOfBins } from "../../trees/fast/binned-columns.js";
import type { Test } from "../../trees/tree.js";
import type { Terms } from "../gain.js";
import { type Cut, markBranches, type Sums } from "../split.js";
import { Histograms } from "./histograms.js";
import { roundPairs, setUnits } from "./pairs.js";
import type { Plan, Space } from "./space.js";

export const JOBS = { round: 0, partition: 1, survey: 2, step: 3 } as const;
/** Has the threads call `doPiece` for each of a job's pieces. */
export type Share = (job: number, pieces: number) => void;

/** Handing out pieces takes about as long as passing over this many rows or cells. */
const WORTH_SHARING = 4000;
/** In place of a histogram's address. */
const NONE = 0;

interface Node {
  readonly id: number;
  readonly sums: Sums;
  readonly terms: Terms;
}

export class NodeRows {
  readonly #plan: Plan;
  readonly #space: Space;
  readonly #histograms: Histograms;
  readonly #gains: readonly Float64Array[];
  /** With the held-out rows. */
  readonly #shards: number;
  #share: Share | undefined;
  #output = 0;
  /** By node, its histogram; and those that no node has. */
  #held: number[] = [];
  #free: number[] = [];

  constructor(plan: Plan, space: Space) {
    this.#plan = plan;
    this.#space = space;
    this.#histograms = new Histograms(plan, space);
    this.#gains = [space.gains.subarray(0, plan.bins.sizes.length), space.gains.subarray(plan.bins.sizes.length)];
    this.#shards = plan.shardStarts.length - 1;
  }

  /** The output whose pairs the next tree is grown on. */
  turnTo(output: number, share?: Share): this {
    this.#output = output;
    this.#share = share;
    return this;
  }

  /** Makes node 0, of all the rows, and finds its gains. */
  start(terms: Terms): Sums {
    const { shardStarts, trainingRows, columns, bins } = this.#plan;
    const { ranges, order, gains, steps } = this.#space;
    setUnits(this.#plan, this.#space, this.#output);
    this.#run(JOBS.round, this.#shards - 1, trainingRows);
    this.#free = this.#histograms.all();
    this.#held = [NONE];
    for (let at = 0; at < 2 * this.#shards; at++) ranges[at] = addressOf(order, shardStarts[(at + 1) >> 1]);
    gains.fill(0);
    steps.fill(Number.NaN);
    this.#histograms.want(0, terms);
    this.#histograms.want(1, undefined);
    this.#fill(0, trainingRows);
    return this.#histograms.sumsUpTo(this.#held[0], columns[0], bins.sizes[columns[0]]);
  }

  /** By column. They last until the next survey. */
  gainsAt(node: number): Float64Array {
    return this.#gains[node & 1];
  }

  /** What `bestCut` gives, for a column in which the node has some gain. */
  cutAt({ id, sums, terms }: Node, column: number): Cut | undefined {
    if (this.#held[id] === NONE) {
      for (const side of [0, 1]) this.#histograms.want(side, undefined);
      this.#fill(id, sums.rows);
    }
    return this.#histograms.cutOf(this.#held[id], column, terms);
  }

  /** Sends a node's rows down a cut, to the new nodes `first` and `first + 1`. */
  divide({ id, sums }: Node, column: number, cut: Cut): { test: Test; first: number } {
    const { bins } = this.#plan;
    const { branches } = this.#space;
    const first = this.#held.push(NONE, NONE) - 2;
    markBranches(cut, bins.sizes[column], branches);
    this.#run(JOBS.partition, this.#shards, sums.rows, id, first, column);
    return { test: testOfBins(bins, column, branches, cut.sawGaps), first };
  }

  /** Turns a parent's histogram into its children's, and finds the gains of those that are wanted. */
  survey<Child extends Node>(parent: number, children: readonly Child[], isWanted: (child: Child) => boolean): void {
    const larger = Number(children[1].sums.rows > children[0].sums.rows);
    for (const child of children) this.#histograms.want(child.id, isWanted(child) ? child.terms : undefined);
    this.#held[children[larger].id] = this.#held[parent];
    this.#held[parent] = NONE;
    this.#fill(children[1 - larger].id, children[1 - larger].sums.rows, children[larger].id);
  }

  /** The node's histogram is not needed again. */
  release(node: number): void {
    if (this.#held[node] !== NONE) this.#free.push(this.#held[node]);
    this.#held[node] = NONE;
  }

  /** Of a leaf's training rows. */
  weightAt(leaf: number, { rows }: Sums): number {
    if (!this.#plan.isWeighted) return rows;
    const { weights } = this.#space;
    let weight = 0;
    for (const list of this.#rowsAt(leaf)) for (let at = 0; at < list.length; at++) weight += weights[list[at]];
    return weight;
  }

  /** What the scores still miss the targets by, in these leaves' training rows. */
  residualsAt(leaves: readonly number[]): [residuals: Float64Array, weights: Float64Array] {
    const { targets, scores, weights } = this.#space;
    const lists = leaves.flatMap((leaf) => this.#rowsAt(leaf));
    const count = lists.reduce((total, { length }) => total + length, 0);
    const [residuals, ownWeights] = [new Float64Array(count), new Float64Array(count)];
    let to = 0;
    for (const rows of lists) {
      for (let at = 0; at < rows.length; at++, to++) {
        residuals[to] = targets[rows[at]] - scores[rows[at]];
        ownWeights[to] = weights[rows[at]];
      }
    }
    return [residuals, ownWeights];
  }

  setStep(leaf: number, step: number): void {
    this.#space.steps[2 * leaf] = step;
    this.#space.steps[2 * leaf + 1] = Math.exp(step);
  }

  /** Adds each leaf's step to its rows' scores, the held-out rows' too. */
  takeSteps(): void {
    this.#run(JOBS.step, this.#shards, this.#plan.rows, this.#held.length, this.#output * this.#plan.rows);
  }

  /** On any thread: one piece of the job whose arguments `#run` left in `request`. */
  doPiece(job: number, piece: number): void {
    const { kernel, request, scores, powers } = this.#space;
    if (job === JOBS.survey) this.#histograms.survey(piece, request[0], request[1], request[2], request[3]);
    else if (job === JOBS.partition) kernel.partition(piece, request[0], request[1], request[2]);
    else if (job === JOBS.round) roundPairs(this.#plan, this.#space, piece);
    else {
      const hasPowers = powers.length > 0 && piece < this.#shards - 1;
      kernel.takeSteps(piece, request[0], addressOf(scores, request[1]), hasPowers ? addressOf(powers, request[1]) : 0);
    }
  }

  /** If no histogram is free, the leaves that have waited longest give theirs up. */
  #fill(node: number, rows: number, sibling?: number): void {
    const { columns, offsets, bandStarts } = this.#plan;
    for (let other = 0; this.#free.length === 0; other++) if (other !== sibling) this.release(other);
    this.#held[node] = this.#free.pop() as number;
    const size = rows * columns.length + 4 * offsets[offsets.length - 1];
    const parent = sibling === undefined ? NONE : this.#held[sibling];
    this.#run(JOBS.survey, bandStarts.length - 1, size, node, rows, this.#held[node], parent);
  }

  #run(job: number, pieces: number, size: number, a = 0, b = 0, c = 0, d = 0): void {
    const { request } = this.#space;
    request[0] = a;
    request[1] = b;
    request[2] = c;
    request[3] = d;
    if (this.#share && size >= WORTH_SHARING) this.#share(job, pieces);
    else for (let piece = 0; piece < pieces; piece++) this.doPiece(job, piece);
  }

  /** A leaf's training rows, shard by shard. */
  #rowsAt(leaf: number): Int32Array[] {
    const { ranges } = this.#space;
    return Array.from({ length: this.#shards - 1 }, (_, shard) => {
      const at = 2 * (leaf * this.#shards + shard);
      return new Int32Array(ranges.buffer, ranges[at], (ranges[at + 1] - ranges[at]) >> 2);
    });
  }
}
