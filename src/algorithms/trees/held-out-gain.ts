/**
 * How much of a subset's gain would hold for new rows.
 *
 * A category joins the side that its own rows' targets are nearer to, so with few rows to a category each row chooses
 * its own side, and the best of 2ᵏ subsets gains a lot even on noise. So leave each row out in turn: it goes where the
 * rest of its category would, or with the unseen categories if it was the only one. With a and b the sides' means and
 * μ the node's, the fall in squared error is
 *
 *     Σ w (a − b)·(y − μ) over the rows on side a,
 *
 * and the same sum over the rows that would go there when left out is about 0 for noise. The share that is left is the
 * share of the gain that holds. A class is a 0/1 vector, whose squared error is the Gini impurity.
 */

import type { NodeSums } from "./fast/node-sums.js";
import { GAP } from "./fast/ranked-columns.js";

/** A column with up to this many categories has too few subsets to fit much noise. */
const FEW_CATEGORIES = 10;
/** A smaller table is a worked example, whose tree must be the one that is found by hand. */
const MIN_ROWS = 50;

/** On noise, the share for k categories strays from 0 by about 1 / √k. It counts beyond this many times that. */
const CHANCE_DEVIATIONS = 2;
/** This much always counts, or a node with few categories left could never be split. */
const CLEAR_SHARE = 0.5;

export function hasManyCategories(categories: number, rows: number): boolean {
  return categories > FEW_CATEGORIES && rows >= MIN_ROWS;
}

export class HeldOutGain {
  readonly #node: NodeSums;
  readonly #isBoosted: boolean;
  /** These three are by level, which is a category's code less GAP, and hold zeros between calls. */
  readonly #isListed: Uint8Array;
  readonly #levelRows: Int32Array;
  readonly #levelMargins: Float64Array;
  /** By position in the node, times the row's weight: positive for a target that is nearer to a than to b. */
  readonly #margins: Float64Array;
  /** The listed side's means and the other's, each with one slot for a number or one for each of the node's classes. */
  readonly #means: readonly Float64Array[];

  constructor(node: NodeSums, levels: number, { rows, isBoosted = false }: { rows: Int32Array; isBoosted?: boolean }) {
    this.#node = node;
    this.#isBoosted = isBoosted;
    this.#isListed = new Uint8Array(levels);
    this.#levelRows = new Int32Array(levels);
    this.#levelMargins = new Float64Array(levels);
    this.#margins = new Float64Array(rows.length);
    this.#means = [new Float64Array(node.classCount || 1), new Float64Array(node.classCount || 1)];
  }

  /** From 0 to 1. `codes` has the category of each of the node's rows. */
  share(listed: readonly number[], codes: Int32Array): number {
    const node = this.#node;
    const isListed = this.#isListed;
    const levelRows = this.#levelRows;
    const levelMargins = this.#levelMargins;
    const margins = this.#margins;
    for (const code of listed) isListed[code - GAP] = 1;
    const { gain, middle, meanMargin } = this.#compareSides(codes);
    for (const code of listed) isListed[code - GAP] = 0;
    const [a, b] = this.#means;
    const present: number[] = [];
    for (let at = 0; at < node.rows; at++) {
      const level = codes[at] - GAP;
      const slot = this.#slotOf(at);
      margins[at] = node.weightOf(at) * ((a[slot] - b[slot]) * this.#valueOf(at) - middle);
      levelMargins[level] += margins[at];
      if (levelRows[level]++ === 0) present.push(level);
    }
    let heldOutGain = 0;
    for (let at = 0; at < node.rows; at++) {
      const level = codes[at] - GAP;
      const wouldBeListed = Number(levelRows[level] > 1) * Number(levelMargins[level] > margins[at]);
      heldOutGain += wouldBeListed * (margins[at] - node.weightOf(at) * meanMargin);
    }
    for (const level of present) levelRows[level] = levelMargins[level] = 0;
    const chance = Math.min(CHANCE_DEVIATIONS / Math.sqrt(present.length), CLEAR_SHARE);
    const share = Math.min(heldOutGain / gain, 1);
    // Boosting trusts a tree as far as it fits the training rows, so the part that does not hold also does harm.
    if (this.#isBoosted) return share > 0.5 ? 2 * share - 1 : 0;
    return share > chance ? share : 0;
  }

  /** Fills in the means a and b. `middle` is (a − b)·(a + b) / 2. */
  #compareSides(codes: Int32Array) {
    const node = this.#node;
    const width = node.classCount === 0 ? 1 : node.width;
    const [a, b] = this.#means;
    for (let slot = 0; slot < width; slot++) a[slot] = b[slot] = 0;
    let weightOfA = 0;
    let weightOfB = 0;
    for (let at = 0; at < node.rows; at++) {
      const weight = node.weightOf(at);
      const isListed = this.#isListed[codes[at] - GAP];
      const slot = this.#slotOf(at);
      const amount = weight * this.#valueOf(at);
      a[slot] += isListed * amount;
      b[slot] += (1 - isListed) * amount;
      weightOfA += isListed * weight;
      weightOfB += (1 - isListed) * weight;
    }
    let squaredDistance = 0;
    let middle = 0;
    for (let slot = 0; slot < width; slot++) {
      a[slot] /= weightOfA;
      b[slot] /= weightOfB;
      squaredDistance += (a[slot] - b[slot]) ** 2;
      middle += ((a[slot] - b[slot]) * (a[slot] + b[slot])) / 2;
    }
    const shareOfB = weightOfB / (weightOfA + weightOfB);
    return { gain: squaredDistance * weightOfA * shareOfB, middle, meanMargin: squaredDistance * (0.5 - shareOfB) };
  }

  #slotOf(at: number): number {
    return this.#node.classCount === 0 ? 0 : this.#node.slotOf(at);
  }

  /** Targets are measured from the node's first, to lose no digits. */
  #valueOf(at: number): number {
    return this.#node.classCount === 0 ? this.#node.targetOf(at) - this.#node.targetOf(0) : 1;
  }
}
