/**
 * Copied rows. A model that is tested on a copy of a training row only has to remember it, so copies must stay on one
 * side of a split. But a table of a few categories repeats by nature, as new data will, and is rightly split anywhere.
 *
 * Repeats are taken for copies when neither of two things explains them:
 *
 * 1. Chance. If two rows agree in column j with probability cⱼ, they agree in all with probability c₁ · c₂ · …
 * 2. Columns that go together. These crowd the rows into a few places, so that a row which repeats also has near
 *    misses: rows that differ from it only in a column or two. A copy has no more of those than any other row.
 *
 * A row that was loaded twice has two timestamps, so rows are first compared without their dates.
 */

import { type Features, frame, standFor, toFrame } from "../data/frame.js";
import type { Labels } from "../data/labels.js";
import { columnOf, matrix } from "../data/matrix.js";
import { columnAt, columnsOf } from "../data/schema.js";
import { isSparse } from "../data/sparse.js";
import type { Table } from "../data/table.js";
import { evenlySpaced, gather, indices, mean, positionsWhere } from "../data/vector.js";
import { encodeGroups, joinGroups } from "./groups.js";
import { type Cells, cellsOf, firstEqualRows, forEachCell, hashRows, withGapsIn } from "./row-hashes.js";

export interface Copies {
  /** For each row, a number that it shares with its copies: the position of the first of them. */
  readonly groups: Int32Array;
  /** The rows that repeat an earlier one. */
  readonly count: number;
}

/** Copies are at least this many times commoner than chance makes likely, and at least this many. */
export const FAR_COMMONER = 5;
/** Near misses explain a row's repeats if they predict this share of them; columns that go together hide the rest. */
const EXPLAINED_SHARE = 1 / 8;
/** Near misses are sought in runs of columns, since one category may be spread over several. */
const MOST_RUNS = 32;
/** Where rows agree more rarely than this, a run holds measurements, and to differ in it is no near miss. */
const MIN_RUN_AGREEMENT = 1 / 64;
/** Enough rows to measure an agreement or a share to a few percent. */
const SAMPLE_ROWS = 1000;
/** So few different rows, with no measurement among them, are one category written in several columns. */
const MAX_CATEGORY_ROWS = 64;
/** A text counts as a column for each word, and a word as this many characters in any script. */
const WORD_LENGTH = 6;
/** A date column is a timestamp if it has this many values for each different row. */
const TIMESTAMP_SHARE = 0.9;
/** Rows that each come back at more times than this are things that are followed over time, such as shops. */
const MAX_RELOADS = 10;

const settled = new WeakMap<object, Copies | undefined>();

/** For rows that will be validated many times and never changed: they are converted, and searched for copies, once. */
export function settle(X: Table): Table {
  const converted = toFrame(X);
  standFor(converted, X);
  settled.set(converted, findCopies(converted));
  return X;
}

/**
 * Finds the rows that are copies of each other, which folds should keep together. Undefined if no rows repeat, or if
 * they repeat naturally.
 */
export function findCopies(X: Features): Copies | undefined {
  if (settled.has(X)) return settled.get(X);
  const cells = cellsOf(X);
  const dates = dateColumns(cells);
  const timestamps = timestampsAmong(dates, cells);
  // A whole load may share one time, which only the number of times that a row comes back tells from a series.
  const ofLoads = dates.length > timestamps.length ? equalRows(withGapsIn(cells, dates)) : undefined;
  if (ofLoads && !isSeries(ofLoads)) return ofLoads;
  const ofRows = timestamps.length > 0 ? equalRows(withGapsIn(cells, timestamps)) : undefined;
  return ofRows && !(isSeries(ofRows) && cells.rows - ofRows.count <= MAX_CATEGORY_ROWS) ? ofRows : equalRows(cells);
}

export function dateColumns(X: Cells): number[] {
  return isSparse(X) ? [] : (X.schema.columns?.flatMap(({ type }, column) => (type === "date" ? column : [])) ?? []);
}

/** Those whose values are nearly all different. */
export function timestampsAmong(dates: readonly number[], X: Cells): number[] {
  if (isSparse(X) || dates.length === 0) return [];
  const least = TIMESTAMP_SHARE * countDistinct(X);
  return dates.filter((column) => countDistinct(frame(matrix(X.rows, 1, columnOf(X, column)))) >= least);
}

function isSeries({ groups, count }: Copies): boolean {
  return groups.length > MAX_RELOADS * (groups.length - count);
}

function countDistinct(X: Cells): number {
  return firstEqualRows(X, hashRows(X)).reduce((count, first, row) => count + Number(first === row), 0);
}

function equalRows(cells: Cells): Copies | undefined {
  const hashes = hashRows(cells);
  const groups = firstEqualRows(cells, hashes);
  const distinct = positionsWhere(cells.rows, (row) => groups[row] === row);
  if (cells.rows - distinct.length < FAR_COMMONER) return undefined;
  if (distinct.length <= MAX_CATEGORY_ROWS && !holdsMeasurements(cells, distinct)) return undefined;

  // Measured on the different rows, since copies would make their own values look common.
  const agreements = columnAgreements(cells, distinct);
  const byChance = chanceRepeats(cells.rows, agreementIn(agreements, 0, cells.cols));
  if (cells.rows - distinct.length < FAR_COMMONER * (byChance + 1)) return undefined;

  separateBlankRows(cells, groups);
  const repeats = positionsWhere(cells.rows, (row) => groups[row] !== row);
  if (repeats.length < FAR_COMMONER * (byChance + 1)) return undefined;
  const explained = shareWithNearMisses(cells, hashes, spreadSample(repeats), agreements);
  return explained < 0.5 ? { groups, count: repeats.length } : undefined;
}

/** The copies, joined with the user's own groups if there are any and they can bear it. */
export function copiesWithin(X: Features, groups: Labels | undefined): Copies | undefined {
  const copies = findCopies(X);
  if (!copies || !groups) return copies;
  const joined = joinGroups(encodeGroups(groups, copies.groups.length), copies.groups);
  return joined && { groups: joined, count: copies.count };
}

/** Of `rows` draws from 1 / `agreement` equally likely rows, how many repeat an earlier one. */
function chanceRepeats(rows: number, agreement: number): number {
  return agreement > 0 ? Math.max(0, rows + Math.expm1(-rows * agreement) / agreement) : 0;
}

/** By column, the chance that two rows agree. A column that is left out is all zeros. */
function columnAgreements(X: Cells, distinct: Int32Array): Map<number, number> {
  const sample = spreadSample(distinct);
  const tallies = new Map<number, Map<number, number>>();
  for (const row of sample) {
    forEachCell(X, row, (column, value) => {
      const tally = tallies.get(column) ?? new Map<number, number>();
      tallies.set(column, tally.set(value, (tally.get(value) ?? 0) + 1));
    });
  }
  const pairs = (count: number) => (count * (count - 1)) / 2;
  const agreements = new Map<number, number>();
  for (const [column, tally] of tallies) {
    let [agreeing, zeros] = [0, sample.length];
    for (const count of tally.values()) [agreeing, zeros] = [agreeing + pairs(count), zeros - count];
    const agreement = Math.max((agreeing + pairs(zeros)) / pairs(sample.length) || 0, 1 / distinct.length);
    agreements.set(column, agreement ** wordsIn(X, column, sample));
  }
  return agreements;
}

function agreementIn(agreements: ReadonlyMap<number, number>, from: number, to: number): number {
  let product = 1;
  for (const [column, agreement] of agreements) if (column >= from && column < to) product *= agreement;
  return product;
}

function wordsIn(X: Cells, column: number, rows: Int32Array): number {
  if (isSparse(X) || columnAt(X.schema, column).type !== "text") return 1;
  const lengths = Array.from(rows, (row) => X.texts?.[X.data[row * X.cols + column]]?.length ?? 0);
  return Math.max(1, mean(lengths) / WORD_LENGTH);
}

function shareWithNearMisses(
  X: Cells,
  hashes: Int32Array,
  repeats: Int32Array,
  agreements: ReadonlyMap<number, number>,
): number {
  const equal = matchesOf(gather(hashes, repeats), hashes).counts;
  const explained = new Uint8Array(repeats.length);
  /** Tries one of so many runs, and then its halves, among only the rows that match some repeat outside it. */
  const tryRun = (run: number, runs: number, rows: Int32Array) => {
    const [from, to] = [Math.floor((run * X.cols) / runs), Math.floor(((run + 1) * X.cols) / runs)];
    const outside = (among: Int32Array) => {
      const parts = hashRows(X, from, to, among);
      for (let at = 0; at < parts.length; at++) parts[at] = hashes[among[at]] - parts[at];
      return parts;
    };
    const { counts, places } = matchesOf(outside(repeats), outside(rows));
    const agreement = agreementIn(agreements, from, to);
    for (let at = 0; at < counts.length && agreement >= MIN_RUN_AGREEMENT; at++) {
      if ((counts[at] - equal[at]) * agreement >= (equal[at] - 1) * EXPLAINED_SHARE) explained[at] = 1;
    }
    const hasNearMisses = counts.some((count, at) => count > equal[at]);
    if (!hasNearMisses || runs === MOST_RUNS || to - from <= 1) return;
    for (const half of [0, 1]) tryRun(2 * run + half, 2 * runs, gather(rows, places));
  };
  for (const half of [0, 1]) tryRun(half, 2, indices(X.rows));
  return mean(explained);
}

/** How often each of the `sought` is among the hashes, and the places of them all. */
function matchesOf(sought: Int32Array, hashes: Int32Array): { counts: Int32Array; places: Int32Array } {
  const slots = new Map<number, number>();
  // Nearly every row is ruled out by the low bits of its hash, far sooner than a Map could do it.
  const isSought = new Uint8Array(2 ** 16);
  for (let at = 0; at < sought.length; at++) {
    slots.set(sought[at], at);
    isSought[sought[at] & 0xffff] = 1;
  }
  const counts = new Int32Array(sought.length);
  const places = positionsWhere(hashes.length, (at) => {
    const slot = isSought[hashes[at] & 0xffff] ? slots.get(hashes[at]) : undefined;
    return slot !== undefined && ++counts[slot] > 0;
  });
  return { counts: sought.map((hash) => counts[slots.get(hash) ?? 0]), places };
}

/** A row of nothing but zeros and gaps says that nothing was recorded, which happens again without any copying. */
function separateBlankRows(X: Cells, groups: Int32Array): void {
  const coded = isSparse(X) ? [] : columnsOf(X.schema).flatMap(({ type }, at) => (type === "number" ? [] : at));
  const blank = new Uint8Array(X.rows);
  for (let row = 0; row < X.rows; row++) blank[groups[row]] ||= Number(groups[row] !== row);
  for (const row of positionsWhere(X.rows, (first) => blank[first] === 1)) {
    if (!isSparse(X) && coded.some((column) => X.data[row * X.cols + column] === 0)) blank[row] = 0;
    forEachCell(X, row, (_, value) => {
      if (!Number.isNaN(value)) blank[row] = 0;
    });
  }
  for (let row = 0; row < X.rows; row++) if (blank[groups[row]]) groups[row] = row;
}

/** Fractions, numbers too large to be codes, or prose. */
function holdsMeasurements(X: Cells, rows: Int32Array): boolean {
  let found = !isSparse(X) && columnsOf(X.schema).some((_, column) => wordsIn(X, column, rows) > 2);
  for (const row of rows) {
    forEachCell(X, row, (column, value) => {
      const isNumber = isSparse(X) || columnAt(X.schema, column).type === "number";
      found ||= isNumber && (Math.abs(value % 1) > 0 || Math.abs(value) > MAX_CATEGORY_ROWS);
    });
  }
  return found;
}

function spreadSample(rows: Int32Array): Int32Array {
  return gather(rows, evenlySpaced(rows.length, SAMPLE_ROWS));
}
