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
import { GAP } from "./ranked-columns.js";
import type { SplitWorkspace } from "./split-workspace.js";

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
  readonly #cases: Float64Array;
  readonly #words: Int32Array;
  readonly #isRegression: boolean;
  readonly #isBoosted: boolean;
  /** These three are by level, which is a category's code less GAP, and hold zeros between calls. */
  readonly #isListed: Uint8Array;
  readonly #levelRows: Int32Array;
  readonly #levelMargins: Float64Array;
  /** By position in the node, times the row's weight: positive for a target that is nearer to a than to b. */
  readonly #margins: Float64Array;
  /** The listed side's means and the other's, each with one slot for a number or one for each of the node's classes. */
  readonly #means: readonly Float64Array[];

  constructor({ cases, levelCounts, nodeSums }: SplitWorkspace, isRegression: boolean, isBoosted: boolean) {
    this.#isBoosted = isBoosted;
    this.#cases = cases;
    this.#words = new Int32Array(cases.buffer, cases.byteOffset, 2 * cases.length);
    this.#isRegression = isRegression;
    this.#isListed = new Uint8Array(levelCounts.length);
    this.#levelRows = new Int32Array(levelCounts.length);
    this.#levelMargins = new Float64Array(levelCounts.length);
    this.#margins = new Float64Array(cases.length / 2);
    this.#means = [new Float64Array(nodeSums.length), new Float64Array(nodeSums.length)];
  }

  /** From 0 to 1. The node's cases begin at `start`, and `codes` has the category of each. */
  share(listed: readonly number[], codes: Int32Array, start: number, width: number): number {
    const isListed = this.#isListed;
    const levelRows = this.#levelRows;
    const levelMargins = this.#levelMargins;
    const margins = this.#margins;
    for (const code of listed) isListed[code - GAP] = 1;
    const { gain, middle, meanMargin } = this.#compareSides(codes, start, width);
    for (const code of listed) isListed[code - GAP] = 0;
    const [a, b] = this.#means;
    const present: number[] = [];
    for (let at = 0; at < codes.length; at++) {
      const level = codes[at] - GAP;
      const slot = this.#slotOf(start + at);
      margins[at] = this.#weightOf(start + at) * ((a[slot] - b[slot]) * this.#valueOf(start + at, start) - middle);
      levelMargins[level] += margins[at];
      if (levelRows[level]++ === 0) present.push(level);
    }
    let heldOutGain = 0;
    for (let at = 0; at < codes.length; at++) {
      const level = codes[at] - GAP;
      const wouldBeListed = Number(levelRows[level] > 1) * Number(levelMargins[level] > margins[at]);
      heldOutGain += wouldBeListed * (margins[at] - this.#weightOf(start + at) * meanMargin);
    }
    for (const level of present) levelRows[level] = levelMargins[level] = 0;
    const chance = Math.min(CHANCE_DEVIATIONS / Math.sqrt(present.length), CLEAR_SHARE);
    const share = Math.min(heldOutGain / gain, 1);
    // Boosting trusts a tree as far as it fits the training rows, so the part that does not hold also does harm.
    if (this.#isBoosted) return share > 0.5 ? 2 * share - 1 : 0;
    return share > chance ? share : 0;
  }

  /** Fills in the means a and b. `middle` is (a − b)·(a + b) / 2. */
  #compareSides(codes: Int32Array, start: number, width: number) {
    const [a, b] = this.#means;
    for (let slot = 0; slot < width; slot++) a[slot] = b[slot] = 0;
    let weightOfA = 0;
    let weightOfB = 0;
    for (let at = 0; at < codes.length; at++) {
      const weight = this.#weightOf(start + at);
      const isListed = this.#isListed[codes[at] - GAP];
      const slot = this.#slotOf(start + at);
      const amount = weight * this.#valueOf(start + at, start);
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

  /** The layout of a case is in kernels/assembly/shared/cases.ts. It has its slot in bytes. */
  #weightOf(at: number): number {
    return this.#cases[2 * at];
  }

  #slotOf(at: number): number {
    return this.#isRegression ? 0 : this.#words[4 * at + 3] >> 3;
  }

  /** Targets are measured from the node's first, to lose no digits. */
  #valueOf(at: number, first: number): number {
    return this.#isRegression ? this.#cases[2 * at + 1] - this.#cases[2 * first + 1] : 1;
  }
}
