/** What a model remembers of its training rows, so that `check` can tell when new ones are unlike them. */
import * as v from "valibot";
import type { Frame } from "./frame.js";
import type { Label } from "./labels.js";
import { savedCount, savedLabel, savedNumber } from "./saved-parts.js";
import { type ColumnSchema, columnNames, columnsOf, isNumeric, type Schema } from "./schema.js";

export interface ColumnProfile {
  readonly name: string;
  /** The share of the rows with a gap. */
  readonly gaps: number;
  readonly range?: readonly [least: number, greatest: number];
  /** A sample's rows in each bin. A bin ends at each of `edges`, or holds one of `levels`; the last has the rest. */
  readonly counts?: readonly number[];
  readonly edges?: readonly number[];
  readonly levels?: readonly Label[];
}

export type Profile = readonly ColumnProfile[];

/** It has at least half as many if the rows allow, which fixes a bin's share to about 0.02. */
const MOST_SAMPLE_ROWS = 640;
const BINS = 10;
/** A profile of more columns would cost more than many models do. */
const MOST_COLUMNS = 1000;
/** A bare matrix is the fastest way in, so a larger one is only sampled: a pass would slow the quickest fits by a third. */
const MOST_BARE_CELLS = 2 ** 12;
/** Multiples of it spread evenly, and fall in step with no period that the rows may have. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** Gathers a profile batch by batch. The sorting waits until it is asked for, which for most fits is never. */
export class Survey {
  #schema?: Schema;
  #rows = 0;
  /** A row from each block of `#stride` rows. */
  #sample: Float64Array[] = [];
  #stride = 1;
  /** For each column: its gaps, its least value and its greatest. */
  #extremes?: Float64Array;

  /** Later batches have the same columns and category codes. */
  add(batch: Frame, isBare = false): this {
    const { rows, cols, data } = batch;
    if (cols > MOST_COLUMNS || rows === 0) return this;
    this.#schema = batch.schema;
    if (!isBare || data.length <= MOST_BARE_CELLS) {
      this.#extremes ??= new Float64Array(3 * cols).map((_, at) =>
        at % 3 ? (at % 3 === 1 ? Infinity : -Infinity) : 0,
      );
      widen(this.#extremes, data, cols);
    }
    while ((this.#rows + rows) / this.#stride > MOST_SAMPLE_ROWS) {
      this.#stride *= 2;
      this.#sample = this.#sample.filter((_, row) => row % 2 === 0);
    }
    for (let block = Math.floor(this.#rows / this.#stride); block * this.#stride < this.#rows + rows; block++) {
      const row = Math.floor((block + ((block * GOLDEN_RATIO) % 1)) * this.#stride) - this.#rows;
      if (row >= 0 && row < rows) this.#sample.push(data.slice(row * cols, (row + 1) * cols));
    }
    this.#rows += rows;
    return this;
  }

  /** Of the columns that a model takes. */
  profile(wanted: Schema): Profile | undefined {
    if (!this.#schema) return undefined;
    const names = new Set(columnNames(wanted));
    const profileOf = (column: ColumnSchema, at: number): ColumnProfile => {
      const values = Float64Array.from(this.#sample, (row) => row[at]);
      const known = values.filter(Number.isFinite).sort();
      const [gaps, least, greatest] = this.#extremes?.subarray(3 * at, 3 * at + 3) ?? [];
      const share = gaps === undefined ? 1 - known.length / values.length : gaps / this.#rows;
      const range = isNumeric(column) && Number.isFinite(greatest - least) && { range: [least, greatest] as const };
      return { name: column.name, gaps: share, ...range, ...binsOf(column, known) };
    };
    return columnsOf(this.#schema).flatMap((column, at) => (names.has(column.name) ? profileOf(column, at) : []));
  }
}

function widen(extremes: Float64Array, data: Float64Array, cols: number): void {
  for (let cell = 0; cell < data.length; ) {
    for (let at = 0; at < 3 * cols; at += 3) {
      const value = data[cell++];
      if (value >= extremes[at + 1] && value <= extremes[at + 2]) continue;
      if (Number.isNaN(value)) extremes[at]++;
      if (value < extremes[at + 1]) extremes[at + 1] = value;
      if (value > extremes[at + 2]) extremes[at + 2] = value;
    }
  }
}

/** Later dates are no surprise, and texts have no bins. */
function binsOf(
  { type, levels }: ColumnSchema,
  sorted: Float64Array,
): Pick<ColumnProfile, "counts" | "edges" | "levels"> {
  if (sorted.length === 0 || (type !== "number" && !levels)) return {};
  if (!levels) {
    const edges = [
      ...new Set(Array.from({ length: BINS - 1 }, (_, at) => sorted[Math.floor(((at + 1) * sorted.length) / BINS)])),
    ];
    const counts = new Array<number>(edges.length + 1).fill(0);
    for (const value of sorted) counts[binOf(value, edges)]++;
    return { edges, counts };
  }
  const sizes = new Map<number, number>();
  for (const code of sorted) sizes.set(code, (sizes.get(code) ?? 0) + 1);
  // A level that got its bin by luck would seem to have grown rarer.
  const isFew = sizes.size <= BINS;
  const common = [...sizes].filter(([code, size]) => code >= 0 && (isFew || size >= sorted.length / (2 * BINS)));
  const counts = common.map(([, size]) => size);
  return {
    levels: common.map(([code]) => levels[code]),
    counts: [...counts, counts.reduce((rest, size) => rest - size, sorted.length)],
  };
}

export function binOf(value: number, edges: readonly number[]): number {
  let bin = 0;
  while (bin < edges.length && value > edges[bin]) bin++;
  return bin;
}

export function savedProfile(): v.GenericSchema<unknown, Profile> {
  return v.array(
    v.pipe(
      v.strictObject({
        name: v.string(),
        gaps: savedNumber,
        range: v.optional(v.tuple([savedNumber, savedNumber])),
        counts: v.optional(v.array(savedCount)),
        edges: v.optional(v.array(savedNumber)),
        levels: v.optional(v.array(savedLabel)),
      }),
      v.check(
        ({ counts, edges, levels }) => (counts?.length ?? 0) - 1 === ((edges ?? levels)?.length ?? -1),
        "the bins do not add up",
      ),
    ),
  );
}
