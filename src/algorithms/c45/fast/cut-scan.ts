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

export class CutScan {
  /** The weight of the rows without a gap, and their bits before any cut. */
  known = Number.NaN;
  bitsBefore = Number.NaN;
  /** How many cuts were allowed. The best comes after position `bestAt`, which is -1 if none gained anything. */
  cuts = 0;
  bestAt = -1;
  bestBelow = Number.NaN;
  fewestBits = Number.NaN;

  readonly #codes: Int32Array;
  readonly #table: Float64Array;
  readonly #weightOf: Float64Array;
  /** By class: its weight in all, its weight below the cut, and its two terms of the bits. */
  readonly #totals: Float64Array;
  readonly #below: Float64Array;
  readonly #terms: Float64Array;
  /** Class after class: what moving its first, second, ... row across the cut does to the class's terms. */
  readonly #steps: Float64Array;
  readonly #firstSteps: Int32Array;
  readonly #nextSteps: Int32Array;
  /** By the number of rows below the cut: the two terms for the sizes of the sides. */
  readonly #sizeBits: Float64Array;
  #start = 0;
  #allWeighOne = false;

  constructor(codes: Int32Array, classCount: number, table: Float64Array) {
    this.#codes = codes;
    this.#table = table;
    this.#steps = new Float64Array(codes.length);
    this.#sizeBits = new Float64Array(codes.length);
    this.#weightOf = new Float64Array(codes.length);
    this.#totals = new Float64Array(classCount);
    this.#below = new Float64Array(classCount);
    this.#terms = new Float64Array(classCount);
    this.#firstSteps = new Int32Array(classCount);
    this.#nextSteps = new Int32Array(classCount);
  }

  /** Moves to another node. */
  weigh({ rows, weights }: Cases, counts: readonly number[]): void {
    const weightOf = this.#weightOf;
    let allWeighOne = true;
    for (let at = 0; at < rows.length; at++) {
      weightOf[rows[at]] = weights[at];
      if (weights[at] !== 1) allWeighOne = false;
    }
    this.#allWeighOne = allWeighOne;
    if (allWeighOne) this.#tabulate(rows.length, counts);
  }

  /** When every row weighs 1, all columns meet the same terms, only in another order. */
  #tabulate(rows: number, counts: readonly number[]): void {
    const table = this.#table;
    const steps = this.#steps;
    const sizeBits = this.#sizeBits;
    for (let code = 0, at = 0; code < counts.length; code++) {
      this.#firstSteps[code] = at;
      for (let below = 0, above = counts[code] | 0; above > 0; below++, above--)
        steps[at++] = table[below + 1] - table[below] + (table[above - 1] - table[above]);
    }
    for (let below = 0; below < rows; below++) sizeBits[below] = table[below] + table[rows - below];
  }

  /** Sets the gaps aside, and puts the other rows above the cut. */
  begin(order: Int32Array, ranks: Int32Array, counts: readonly number[]): void {
    const totals = this.#totals;
    for (let code = 0; code < counts.length; code++) totals[code] = counts[code];
    let start = 0;
    for (; start < order.length && ranks[order[start]] === GAP; start++)
      totals[this.#codes[order[start]]] -= this.#weightOf[order[start]];
    let known = 0;
    let classBits = 0;
    for (let code = 0; code < counts.length; code++) {
      this.#below[code] = 0;
      this.#terms[code] = bitsOf(totals[code], this.#table);
      known += totals[code];
      classBits += this.#terms[code];
    }
    this.#start = start;
    this.known = known;
    this.bitsBefore = bitsOf(known, this.#table) - classBits;
    this.bestAt = -1;
  }

  /** Each side needs the weight `needed`, and a later cut must be better by `margin`. */
  run(order: Int32Array, ranks: Int32Array, needed: number, margin: number): void {
    if (this.#allWeighOne && this.#start === 0)
      this.#countRows(order, ranks, Math.max(1, Math.ceil(needed)) | 0, margin);
    else this.#weighRows(order, ranks, needed, margin);
  }

  #countRows(order: Int32Array, ranks: Int32Array, needed: number, margin: number): void {
    const codes = this.#codes;
    const steps = this.#steps;
    const sizeBits = this.#sizeBits;
    const nextSteps = this.#nextSteps;
    for (let code = 0; code < nextSteps.length; code++) nextSteps[code] = this.#firstSteps[code];
    let classBits = sizeBits[0] - this.bitsBefore;
    let bar = this.bitsBefore - margin;
    let cuts = 0;
    let row = order[0];
    let rank = ranks[row];
    for (let below = 1, last = order.length - needed; below <= last; below++) {
      classBits += steps[nextSteps[codes[row]]++];
      const previous = rank;
      row = order[below];
      rank = ranks[row];
      if (rank === previous || below < needed) continue;
      cuts++;
      const bits = sizeBits[below] - classBits;
      if (bits >= bar) continue;
      bar = bits - margin;
      this.#keep(below - 1, below, bits);
    }
    this.cuts = cuts;
  }

  /** Fractions of rows need logarithms, so a class's terms are renewed only at a cut, and only if it may have moved. */
  #weighRows(order: Int32Array, ranks: Int32Array, needed: number, margin: number): void {
    const codes = this.#codes;
    const table = this.#table;
    const weightOf = this.#weightOf;
    const classBelow = this.#below;
    const { known } = this;
    let classBits = bitsOf(known, table) - this.bitsBefore;
    let bar = this.bitsBefore - margin;
    let below = 0;
    let cuts = 0;
    for (let at = this.#start, renewed = at; at < order.length - 1; at++) {
      const row = order[at];
      classBelow[codes[row]] += weightOf[row];
      below += weightOf[row];
      if (ranks[row] === ranks[order[at + 1]] || below < needed || known - below < needed) continue;
      cuts++;
      if (at - renewed < classBelow.length) while (renewed <= at) classBits += this.#renew(codes[order[renewed++]]);
      else for (let code = 0; code < classBelow.length; code++) classBits += this.#renew(code);
      renewed = at + 1;
      const bits = bitsOf(below, table) + bitsOf(known - below, table) - classBits;
      if (bits >= bar) continue;
      bar = bits - margin;
      this.#keep(at, below, bits);
    }
    this.cuts = cuts;
  }

  /** Returns the change in the class's terms. */
  #renew(code: number): number {
    const before = this.#terms[code];
    const below = this.#below[code];
    this.#terms[code] = bitsOf(below, this.#table) + bitsOf(this.#totals[code] - below, this.#table);
    return this.#terms[code] - before;
  }

  #keep(at: number, below: number, bits: number): void {
    this.bestAt = at;
    this.bestBelow = below;
    this.fewestBits = bits;
  }
}
