/**
 * A node as the search for splits sees it. Any set of its rows is summed up in `width` numbers, which add: a weight
 * for each class, or the three moments of the targets, measured from the node's mean. Only the classes present in the
 * node get a slot, so deep nodes stay cheap among many classes. The *cost* of a set is its impurity times its weight.
 */
import { sum } from "../../../data/vector.js";
import type { Targets } from "../growth.js";
import { MOMENTS, type SplitWorkspace } from "./split-workspace.js";

/** Costs closer than this share of the node's scale differ only by rounding, and count as tied. */
const ROUNDING = 1e-12;

export class NodeSums {
  start = 0;
  rows = 0;
  width = 0;
  weight = Number.NaN;
  cost = Number.NaN;
  tolerance = Number.NaN;
  /** The share of each class, or the mean target alone. */
  value: number[] = [];
  /** 0 for regression. */
  readonly classCount: number;
  readonly classOfSlot: Int32Array;
  readonly #y: Targets["y"];
  readonly #space: SplitWorkspace;
  /** The cases as integers. Their layout is in kernels/assembly/shared/cases.ts. */
  readonly #words: Int32Array;

  constructor({ y, classCount }: Targets, space: SplitWorkspace) {
    this.classCount = classCount;
    this.classOfSlot = new Int32Array(classCount);
    this.#y = y;
    this.#space = space;
    this.#words = new Int32Array(space.cases.buffer, space.at.cases, 2 * space.cases.length);
  }

  /** Copies the weights and targets of `rows[start]` to `rows[end - 1]` to the same places in the workspace. */
  take(weights: Float64Array, rows: Int32Array, start: number, end: number): void {
    const [{ cases }, words, y] = [this.#space, this.#words, this.#y];
    for (let at = start; at < end; at++) {
      cases[2 * at] = weights[rows[at]];
      if (this.classCount > 0) words[4 * at + 2] = y[rows[at]];
      else cases[2 * at + 1] = y[rows[at]];
    }
  }

  /** Makes these of the cases the node. */
  load(start: number, end: number): void {
    const { kernel, nodeSums, at } = this.#space;
    this.start = start;
    this.rows = end - start;
    const mean = kernel.sumUp(start, this.rows, at.nodeSums, nodeSums.length);
    const varies = this.classCount > 0 ? this.#loadClasses() : this.#loadMoments(mean);
    this.cost = varies ? Math.max(kernel.enter(this.width, this.tolerance, at.slotOfClass, at.nodeSums), 0) : 0;
  }

  #loadClasses(): boolean {
    const { slotOfClass, nodeSums, totals } = this.#space;
    const weight = sum(nodeSums);
    const shares = new Array<number>(nodeSums.length);
    let width = 0;
    for (let code = 0; code < nodeSums.length; code++) {
      shares[code] = nodeSums[code] / weight;
      slotOfClass[code] = width;
      this.classOfSlot[width] = code;
      if (nodeSums[code] > 0) totals[2 * width++ + 1] = nodeSums[code];
    }
    this.width = width;
    this.weight = weight;
    this.tolerance = ROUNDING * weight;
    this.value = shares;
    return width > 1;
  }

  #loadMoments(mean: number): boolean {
    const { nodeSums, totals } = this.#space;
    for (let slot = 0; slot < MOMENTS; slot++) totals[2 * slot + 1] = nodeSums[slot];
    this.width = MOMENTS;
    this.weight = nodeSums[0];
    this.tolerance = ROUNDING * nodeSums[2];
    this.value = [mean];
    return nodeSums[2] > 0;
  }

  /** One of the sums of all its rows. */
  total(slot: number): number {
    return this.#space.totals[2 * slot + 1];
  }

  // A row is named by its position in the node.

  weightOf(position: number): number {
    return this.#space.cases[2 * (this.start + position)];
  }

  /** The slot of a row's class, which the kernel keeps in bytes. */
  slotOf(position: number): number {
    return this.#words[4 * (this.start + position) + 3] >> 3;
  }

  /** Its target less the node's mean. */
  deviationOf(position: number): number {
    return this.#space.cases[2 * (this.start + position) + 1] - this.value[0];
  }
}
