/**
 * The memory that a fit works in, which all its threads share.
 *
 * Rows are cut into shards, which threads score and partition apart; the held-out rows are one more, last. Columns are
 * cut into bands of up to sixteen, whose bins lie row by row, and threads fill and search their histograms apart.
 */
import { type Functions, histogramsKernel } from "../../../compute/kernels/generated/histograms.js";
import { bytesFor, inShared, pagesFor, resident, type Workspace } from "../../../compute/kernels/workspace.js";
import type { Team } from "../../../compute/threads/team.js";
import { LimitError } from "../../../data/errors.js";
import { indices, sum } from "../../../data/vector.js";
import type { BinnedColumns, Bins } from "../../trees/fast/binned-columns.js";
import { BIN_SLOTS } from "../../trees/fast/bins.js";
import { type LossChoice, lossOf } from "../losses.js";
import type { TreeRules } from "../options.js";
import { MARK_WORDS } from "./homes.js";

// These match the kernel.
export const BAND_COLUMNS = 16;
/** A tally for each of a band's bytes, and two into which a shared byte's is parted. */
export const TALLY_BYTES = (BAND_COLUMNS + 2) * (4096 + 320);
export const PAIR_BYTES = 16;
export const ENTRY_WORDS = 8;

/** With more rows than this, their count leaves a hessian no bits: see pairs.ts. */
const MAX_ROWS = 2 ** 25 - 1;
/** Shards depend on the data alone. Each costs a call at every node, so only large tables have many. */
const SHARDS = [
  { fromRows: 100_000, shards: 8 },
  { fromRows: 1000, shards: 2 },
  { fromRows: 0, shards: 1 },
];
/** The waiting leaves' histograms may fill this, or as much as the input. Any beyond that are made twice. */
const HISTOGRAM_BYTES = 2 ** 25;
/** Half of what one memory can hold. */
const MOST_FOLDS_BYTES = 2 ** 30;

/** Everything about a fit that threads must know, as plain data. */
export interface Plan {
  readonly rules: TreeRules;
  readonly loss: LossChoice;
  readonly outputs: number;
  readonly isWeighted: boolean;
  readonly bins: Bins;
  readonly rows: number;
  readonly trainingRows: number;
  /** Where each shard starts, then the held-out rows, and then their end. */
  readonly shardStarts: Int32Array;
  /** The columns that can be split, and where each band starts among them. */
  readonly columns: Int32Array;
  readonly bandStarts: Int32Array;
  /** By column, its first pair in a node's histogram; and then their number. */
  readonly offsets: Int32Array;
  readonly histograms: number;
  /** Those that share each round. */
  readonly threads: number;
  /** A memory that all threads see, and the bytes in it that belong to earlier plans. */
  readonly memory?: WebAssembly.Memory;
  readonly before?: number;
}

export type Problem = Pick<Plan, "rules" | "loss" | "outputs" | "isWeighted" | "trainingRows">;

export function planFor(problem: Problem, binned: BinnedColumns, threads: number): Plan {
  const { rules, outputs, trainingRows } = problem;
  const { rows, cols, sizes, isCategory, marks } = binned;
  if (rows > MAX_ROWS) throw new LimitError(`Gradient boosting takes up to ${MAX_ROWS} rows, not ${rows}.`);
  const shards = SHARDS.find(({ fromRows }) => trainingRows >= fromRows)?.shards ?? 1;
  const splittable = indices(cols).filter((column) => canSplit(binned, column, problem));
  const columns = splittable.length > 0 ? splittable : Int32Array.of(0); // The root's sums come from a histogram.
  const offsets = new Int32Array(cols + 1);
  for (const column of columns) offsets[column + 1] = sizes[column] + 1;
  for (let column = 0; column < cols; column++) offsets[column + 1] += offsets[column];
  // Several outputs' trees grow a thread each. One output's bands should divide evenly among the threads.
  const sharers = outputs > 1 ? 1 : threads;
  const bands = Math.min(Math.ceil(columns.length / BAND_COLUMNS / sharers) * sharers, columns.length);
  const affordable = Math.max(HISTOGRAM_BYTES, 8 * rows * cols) / (offsets[cols] * PAIR_BYTES * (threads / sharers));
  return {
    ...problem,
    bins: { sizes, isCategory, marks },
    rows,
    shardStarts: Int32Array.of(...evenStarts(trainingRows, shards), rows),
    columns,
    bandStarts: evenStarts(columns.length, bands),
    offsets,
    histograms: Math.max(2, Math.min(rules.maxLeaves, Math.floor(affordable))),
    threads,
  };
}

/** Puts the plans one after another in the team's memory, if it has one. Several that would overflow it stay apart. */
export function placed(plans: readonly Plan[], team: Team): readonly Plan[] {
  const sizes = plans.map((plan) => bytesFor(layoutOf(plan)));
  if (plans.length > 1 && sum(sizes) > MOST_FOLDS_BYTES) return plans;
  const memory = team.kernelMemory(pagesFor(sum(sizes)));
  return plans.map((plan, at) => ({ ...plan, memory, before: memory && sum(sizes.slice(0, at)) }));
}

function evenStarts(count: number, parts: number): Int32Array {
  return Int32Array.from({ length: parts + 1 }, (_, part) => Math.round((part * count) / parts));
}

/** Not if one bin leaves the others too few rows for a leaf, as most words do. */
function canSplit({ rows, bins }: BinnedColumns, column: number, { rules, trainingRows }: Problem): boolean {
  const counts = new Int32Array(BIN_SLOTS);
  for (let row = 0, most = 0; row < trainingRows; row++) {
    most = Math.max(most, ++counts[bins[column * rows + row]]);
    if (row + 1 - most >= rules.leastRows) return true;
  }
  return false;
}

/** A node's record: its histogram's number or -1, which list its rows are in, and then each shard's start and end. */
export const HISTOGRAM = 0;
export const LIST = 1;
export const RANGES = 2;
/** A node's figures: its bounds, its step if it is a leaf or else NaN, and 1 if its gains are wanted. */
export const LOW = 0;
export const HIGH = 1;
export const STEP = 2;
export const WANTED = 3;
export const FIGURES = 4;

/** In a request, after its three arguments. */
export const PIECES = 3;
export const STAMP = 4;

export function recordLength({ shardStarts }: Plan): number {
  return RANGES + 2 * (shardStarts.length - 1);
}

function layoutOf(plan: Plan) {
  const { rules, outputs, rows, bins, offsets, threads } = plan;
  const cols = bins.sizes.length;
  const { needsPowers, needsTotals } = lossOf(plan.loss);
  /** Those that grow at once. */
  const trees = outputs > 1 ? threads : 1;
  return {
    before: [Uint8Array, plan.before ?? 0],
    claimed: [Int32Array, 1],
    bins: [Uint8Array, rows * cols],
    bands: [Uint8Array, plan.columns.length * plan.trainingRows],
    // The bytes in a row of each band, and what the kernel must know of each column: see bands.ts.
    widths: [Int32Array, plan.bandStarts.length],
    table: [Int32Array, ENTRY_WORDS * plan.columns.length],
    targets: [Float64Array, rows],
    weights: [Float64Array, rows],
    scores: [Float64Array, rows * outputs],
    powers: [Float64Array, needsPowers ? rows * outputs : 0],
    totals: [Float64Array, needsTotals ? rows : 0],
    pairs: [Float64Array, 2 * rows * trees],
    magnitudes: [Float64Array, 2 * outputs * plan.shardStarts.length],
    // One for each thread, and one for the caller's work alone.
    tallies: [Uint8Array, (threads + 1) * TALLY_BYTES],
    // All the rows in order, and then two lists for each tree, which take turns to hold a node's and its children's.
    lists: [Int32Array, rows * (1 + 2 * trees)],
    branches: [Uint8Array, trees * BIN_SLOTS],
    records: [Int32Array, trees * 2 * rules.maxLeaves * recordLength(plan)],
    figures: [Float64Array, trees * 2 * rules.maxLeaves * FIGURES],
    gains: [Float64Array, trees * 2 * cols],
    histograms: [Float64Array, trees * plan.histograms * 2 * offsets[cols]],
    /** What the caller asks of the other threads: see node-rows.ts. */
    request: [Int32Array, 5],
    marks: [Int32Array, MARK_WORDS * Math.max(plan.shardStarts.length, plan.bandStarts.length)],
  } as const;
}

export type Space = Workspace<Functions, ReturnType<typeof layoutOf>>;

export function spaceFor(plan: Plan): Space {
  const layout = layoutOf(plan);
  return plan.memory ? inShared(histogramsKernel, layout, plan.memory) : resident(histogramsKernel, layout);
}
