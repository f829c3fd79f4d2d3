/**
 * A node as the search for splits sees it. Any set of its rows is summed up in `width` numbers, which add: a weight
 * for each class, or the three moments of the targets, measured from the node's mean. Only the classes present in the
 * node get a slot, so deep nodes stay cheap among many classes. The *cost* of a set is its impurity times its weight.
 */
import type { Targets } from "../growth.js";
import type { SplitWorkspace } from "./split-workspace.js";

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
  readonly value: Float64Array;
  readonly isRegression: boolean;
  readonly #y: Targets["y"];
  readonly #space: SplitWorkspace;
  /** The cases as integers. Their layout is in kernels/assembly/splits/cases.ts. */
  readonly #words: Int32Array;

  constructor({ y, classCount }: Targets, space: SplitWorkspace) {
    this.isRegression = classCount === 0;
    this.value = new Float64Array(classCount || 1);
    this.#y = y;
    this.#space = space;
    this.#words = new Int32Array(space.allCases.buffer, space.at.allCases, 2 * space.allCases.length);
  }

  /** Copies the weights and targets of `rows[start]` to `rows[end - 1]` to the same places in the workspace. */
  take(weights: Float64Array, rows: Int32Array, start: number, end: number): void {
    const [{ allCases: cases }, words, y] = [this.#space, this.#words, this.#y];
    for (let at = start; at < end; at++) {
      cases[2 * at] = weights[rows[at]];
      if (this.isRegression) cases[2 * at + 1] = y[rows[at]];
      else {
        words[4 * at + 2] = y[rows[at]];
        words[4 * at + 3] = y[rows[at]] << 3;
      }
    }
  }

  /** Makes these of the cases the node. */
  load(start: number, end: number): void {
    const { kernel, nodeSums, at } = this.#space;
    this.start = start;
    this.rows = end - start;
    this.width = kernel.enter(start, this.rows);
    const { isRegression, value } = this;
    let weight = nodeSums[0];
    for (let code = 1; code < value.length; code++) weight += nodeSums[code];
    if (isRegression) value[0] = kernel.nodeMean();
    else for (let code = 0; code < value.length; code++) value[code] = nodeSums[code] / weight;
    this.weight = weight;
    this.tolerance = ROUNDING * (isRegression ? nodeSums[2] : weight);
    this.clearLeft();
    const varies = this.isRegression ? nodeSums[2] > 0 : this.width > 1;
    this.cost = varies ? Math.max(kernel.costOf(at.leftSums), 0) : 0;
  }

  /** Puts every row on the right, which leaves the cost of the node itself. */
  clearLeft(): void {
    for (let slot = 0; slot < this.width; slot++) this.#space.leftSums[slot] = 0;
  }

  // A row is named by its position in the node.

  weightOf(position: number): number {
    return this.#space.allCases[2 * (this.start + position)];
  }

  /** The slot of a row's class, which the kernel keeps in bytes. */
  slotOf(position: number): number {
    return this.#words[4 * (this.start + position) + 3] >> 3;
  }

  /** Its target less the node's mean. */
  deviationOf(position: number): number {
    return this.#space.allCases[2 * (this.start + position) + 1] - this.value[0];
  }
}
