/**
 * Tries every cut of a sorted column. Entropy is handled as "bits": weight times entropy, which for class weights c
 * with total W is W log₂ W - Σ c log₂ c, so moving one row across the cut changes only a few terms.
 */
import { GAP } from "../../trees/fast/ranked-columns.js";
import type { Cases } from "./sorted-cases.js";

/** w log₂ w for each whole weight up to `rows`. */
export function bitsTable(rows: number): Float64Array {
  const table = new Float64Array(rows + 1);
  for (let weight = 1; weight <= rows; weight++) table[weight] = weight * Math.log2(weight);
  return table;
}

export function bitsOf(weight: number, table: Float64Array): number {
  const whole = weight | 0;
  if (whole === weight && whole >>> 0 < table.length) return table[whole];
  return weight > 0 ? weight * Math.log(weight) * Math.LOG2E : 0;
}

interface Cut {
  /** The position of the last row below it, or -1 if no cut gains anything, and the weight up to there. */
  at: number;
  below: number;
  bitsAfter: number;
  /** How many cuts were allowed. */
  choices: number;
}

/** Each side of a cut needs the weight `needed`, and a later cut must be better by `margin`. */
type Scan = (order: Int32Array, ranks: Int32Array, needed: number, margin: number) => Cut;

/** Call `weigh` for each node, and then `setGapsAside` and `bestCut` for each of its columns. */
export function cutScan(codes: Int32Array, classCount: number, table: Float64Array) {
  const weightOf = new Float64Array(codes.length);
  // By class: its weight in all, its weight below the cut, and its two terms of the bits.
  const [totals, classBelow, terms] = [0, 0, 0].map(() => new Float64Array(classCount));
  /** Class after class: what moving its first, second, ... row across the cut does to the class's terms. */
  const steps = new Float64Array(codes.length);
  const [firstSteps, nextSteps] = [new Int32Array(classCount), new Int32Array(classCount)];
  /** By the number of rows below the cut: the two terms for the sizes of the sides. */
  const sizeBits = new Float64Array(codes.length);
  /** Where the column's rows without a gap start, their weight, and their bits before any cut. */
  const known = { start: 0, weight: Number.NaN, bits: Number.NaN };
  let allWeighOne = false;

  function weigh({ rows, weights }: Cases, counts: readonly number[]): void {
    allWeighOne = true;
    for (let at = 0; at < rows.length; at++) {
      weightOf[rows[at]] = weights[at];
      if (weights[at] !== 1) allWeighOne = false;
    }
    if (!allWeighOne) return;
    // Then all columns meet the same terms, only in another order.
    for (let code = 0, at = 0; code < classCount; code++) {
      firstSteps[code] = at;
      for (let below = 0, above = counts[code] | 0; above > 0; below++, above--)
        steps[at++] = table[below + 1] - table[below] + (table[above - 1] - table[above]);
    }
    for (let below = 0; below < rows.length; below++) sizeBits[below] = table[below] + table[rows.length - below];
  }

  function setGapsAside(order: Int32Array, ranks: Int32Array, counts: readonly number[]): Readonly<typeof known> {
    for (let code = 0; code < classCount; code++) totals[code] = counts[code];
    let start = 0;
    let weight = 0;
    let classBits = 0;
    for (; start < order.length && ranks[order[start]] === GAP; start++)
      totals[codes[order[start]]] -= weightOf[order[start]];
    for (let code = 0; code < classCount; code++) {
      classBelow[code] = 0;
      terms[code] = bitsOf(totals[code], table);
      weight += totals[code];
      classBits += terms[code];
    }
    known.start = start;
    known.weight = weight;
    known.bits = bitsOf(weight, table) - classBits;
    return known;
  }

  const countRows: Scan = (order, ranks, neededWeight, margin) => {
    const needed = Math.max(1, Math.ceil(neededWeight)) | 0;
    for (let code = 0; code < classCount; code++) nextSteps[code] = firstSteps[code];
    let classBits = sizeBits[0] - known.bits;
    let best = 0;
    let bitsAfter = known.bits;
    let choices = 0;
    for (let below = 1, row = order[0], rank = ranks[row], last = order.length - needed; below <= last; below++) {
      classBits += steps[nextSteps[codes[row]]++];
      const previous = rank;
      row = order[below];
      rank = ranks[row];
      if (rank === previous || below < needed) continue;
      choices++;
      const bits = sizeBits[below] - classBits;
      if (bits >= bitsAfter - margin) continue;
      best = below;
      bitsAfter = bits;
    }
    return { at: best - 1, below: best, bitsAfter, choices };
  };

  /** Fractions of rows need logarithms, so a class's terms are renewed only at a cut, and only if it may have moved. */
  const weighRows: Scan = (order, ranks, needed, margin) => {
    const { start, weight } = known;
    const best = { at: -1, below: 0, bitsAfter: known.bits, choices: 0 };
    let classBits = bitsOf(weight, table) - known.bits;
    for (let at = start, renewed = at, below = 0; at < order.length - 1; at++) {
      const row = order[at];
      classBelow[codes[row]] += weightOf[row];
      below += weightOf[row];
      if (ranks[row] === ranks[order[at + 1]] || below < needed || weight - below < needed) continue;
      best.choices++;
      if (at - renewed < classCount) while (renewed <= at) classBits += renew(codes[order[renewed++]]);
      else for (let code = 0; code < classCount; code++) classBits += renew(code);
      renewed = at + 1;
      const bitsAfter = bitsOf(below, table) + bitsOf(weight - below, table) - classBits;
      if (bitsAfter >= best.bitsAfter - margin) continue;
      best.at = at;
      best.below = below;
      best.bitsAfter = bitsAfter;
    }
    return best;
  };

  /** Returns the change in the class's terms. */
  function renew(code: number): number {
    const before = terms[code];
    terms[code] = bitsOf(classBelow[code], table) + bitsOf(totals[code] - classBelow[code], table);
    return terms[code] - before;
  }

  const bestCut: Scan = (order, ranks, needed, margin) =>
    (allWeighOne && known.start === 0 ? countRows : weighRows)(order, ranks, needed, margin);
  return { weigh, setGapsAside, bestCut };
}
