/**
 * Tries every cut of a sorted column. Entropy is handled as "bits": weight times entropy, which for class weights c
 * with total W is W log₂ W - Σ c log₂ c, so moving one row across the cut changes only a few terms.
 */
import { GAP } from "../../trees/fast/ranker.js";
import type { Cases } from "./sorted-cases.js";

/** w log₂ w, which `table` has for each whole weight up to the number of rows. */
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

/** Call `weigh` for each node, and then `setGapsAside` and `bestCut` for each of its columns. */
export function cutScan(codes: Int32Array, classCount: number) {
  const table = new Float64Array(codes.length + 1);
  for (let weight = 1; weight < table.length; weight++) table[weight] = weight * Math.log2(weight);
  return {
    codes,
    table,
    weightOf: new Float64Array(codes.length),
    allWeighOne: false,
    // By class: its weight in all, its weight below the cut, and its two terms of the bits.
    totals: new Float64Array(classCount),
    classBelow: new Float64Array(classCount),
    terms: new Float64Array(classCount),
    /** Class after class: what moving its first, second, ... row across the cut does to the class's terms. */
    steps: new Float64Array(codes.length),
    firstSteps: new Int32Array(classCount),
    nextSteps: new Int32Array(classCount),
    /** By the number of rows below the cut: the two terms for the sizes of the sides. */
    sizeBits: new Float64Array(codes.length),
  };
}

export type CutScan = ReturnType<typeof cutScan>;

/** A column's rows, in order. Those from `start` have no gap, and this weight, and these bits before any cut. */
type Column = ReturnType<typeof setGapsAside>;

export function weigh(scan: CutScan, { rows, weights }: Cases, counts: readonly number[]): void {
  const { table, weightOf, steps, firstSteps, sizeBits } = scan;
  scan.allWeighOne = true;
  for (let at = 0; at < rows.length; at++) {
    weightOf[rows[at]] = weights[at];
    if (weights[at] !== 1) scan.allWeighOne = false;
  }
  if (!scan.allWeighOne) return;
  // Then all columns meet the same terms, only in another order.
  for (let code = 0, at = 0; code < counts.length; code++) {
    firstSteps[code] = at;
    for (let below = 0, above = counts[code] | 0; above > 0; below++, above--)
      steps[at++] = table[below + 1] - table[below] + (table[above - 1] - table[above]);
  }
  for (let below = 0; below < rows.length; below++) sizeBits[below] = table[below] + table[rows.length - below];
}

export function setGapsAside(scan: CutScan, order: Int32Array, ranks: Int32Array, counts: readonly number[]) {
  const { codes, table, weightOf, totals, classBelow, terms } = scan;
  for (let code = 0; code < counts.length; code++) totals[code] = counts[code];
  let start = 0;
  let weight = 0;
  let classBits = 0;
  for (; start < order.length && ranks[order[start]] === GAP; start++)
    totals[codes[order[start]]] -= weightOf[order[start]];
  for (let code = 0; code < counts.length; code++) {
    classBelow[code] = 0;
    terms[code] = bitsOf(totals[code], table);
    weight += totals[code];
    classBits += terms[code];
  }
  return { order, ranks, start, weight, bits: bitsOf(weight, table) - classBits };
}

/** Each side needs the weight `needed`, and a later cut must be better by `margin`. */
export function bestCut(scan: CutScan, column: Column, needed: number, margin: number): Cut {
  if (!scan.allWeighOne || column.start > 0) return weighRows(scan, column, needed, margin);
  return countRows(scan, column, Math.max(1, Math.ceil(needed)) | 0, margin);
}

function countRows(scan: CutScan, { order, ranks, bits: bitsBefore }: Column, needed: number, margin: number): Cut {
  const { codes, steps, firstSteps, nextSteps, sizeBits } = scan;
  for (let code = 0; code < nextSteps.length; code++) nextSteps[code] = firstSteps[code];
  let classBits = sizeBits[0] - bitsBefore;
  let best = 0;
  let bitsAfter = bitsBefore;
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
}

/** Fractions of rows need logarithms, so a class's terms are renewed only at a cut, and only if it may have moved. */
function weighRows(
  scan: CutScan,
  { order, ranks, start, weight, bits: bitsBefore }: Column,
  needed: number,
  margin: number,
): Cut {
  const { codes, table, weightOf, classBelow } = scan;
  const best = { at: -1, below: 0, bitsAfter: bitsBefore, choices: 0 };
  let classBits = bitsOf(weight, table) - bitsBefore;
  for (let at = start, renewed = at, below = 0; at < order.length - 1; at++) {
    const row = order[at];
    classBelow[codes[row]] += weightOf[row];
    below += weightOf[row];
    if (ranks[row] === ranks[order[at + 1]] || below < needed || weight - below < needed) continue;
    best.choices++;
    if (at - renewed < classBelow.length) while (renewed <= at) classBits += renew(scan, codes[order[renewed++]]);
    else for (let code = 0; code < classBelow.length; code++) classBits += renew(scan, code);
    renewed = at + 1;
    const bitsAfter = bitsOf(below, table) + bitsOf(weight - below, table) - classBits;
    if (bitsAfter >= best.bitsAfter - margin) continue;
    best.at = at;
    best.below = below;
    best.bitsAfter = bitsAfter;
  }
  return best;
}

/** Returns the change in the class's terms. */
function renew({ table, totals, classBelow, terms }: CutScan, code: number): number {
  const before = terms[code];
  terms[code] = bitsOf(classBelow[code], table) + bitsOf(totals[code] - classBelow[code], table);
  return terms[code] - before;
}
