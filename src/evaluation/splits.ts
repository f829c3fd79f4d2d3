/**
 * Folds for cross-validation. A model is judged on rows that it never saw, and each way of splitting keeps a different
 * thing from leaking: `groupKFold` a patient's other visits, `timeSeriesSplit` the future.
 *
 * Rows are shuffled by default, since files are often sorted by class. Within a fold they keep their order.
 */
import * as v from "valibot";
import { DataError, OptionError } from "../data/errors.js";
import { type Features, rowCount } from "../data/frame.js";
import { trainingLabels } from "../data/input.js";
import type { EncodedLabels, Labels } from "../data/labels.js";
import { flag, integer, parseOptions, seedOption } from "../data/options.js";
import { Random } from "../data/random.js";
import { indices } from "../data/vector.js";
import { type Dealing, dealGroups, encodeGroups, nothingToRepeat } from "./groups.js";

/** Row positions, rising. */
export interface Fold {
  readonly train: Int32Array;
  readonly test: Int32Array;
}

export interface Splitter {
  /** The name of the function that made it. */
  readonly kind: string;
  readonly options: { readonly nSplits: number; readonly nRepeats?: number };
  /** X is the features, or just their number of rows. */
  split(X: Features | number, y?: Labels, groups?: Labels): Fold[];
}

export const DEFAULT_FOLDS = 5;

/** Each repeat's folds are held in memory, and ten repeats are the custom. */
const MAX_REPEATS = 100;

export const repeatsOption = () => v.optional(integer({ min: 1, max: MAX_REPEATS }));

const foldCountOption = () => v.optional(integer({ min: 2 }), DEFAULT_FOLDS);

const foldOptions = () =>
  v.strictObject({
    /** The number of folds. */
    nSplits: foldCountOption(),
    /** False cuts the rows in their order. */
    shuffle: v.optional(flag(), true),
    seed: seedOption(),
    /** How many times to shuffle the rows and cut them again. */
    nRepeats: repeatsOption(),
  });

const timeSeriesOptions = () =>
  v.strictObject({
    /** The number of folds. */
    nSplits: foldCountOption(),
    /** The rows in each test block. */
    testSize: v.optional(integer({ min: 1 })),
    /** The rows left out between the training rows and the test block. */
    gap: v.optional(integer({ min: 0 }), 0),
    /** The most training rows: the latest are kept. */
    maxTrainSize: v.optional(integer({ min: 1 })),
  });

export type FoldOptions = v.InferInput<ReturnType<typeof foldOptions>>;
export type TimeSeriesOptions = v.InferInput<ReturnType<typeof timeSeriesOptions>>;

/** Folds of equal size; the first `rows % nSplits` get a row more. */
export function kFold(options?: FoldOptions): Splitter {
  return partition("kFold", options, (rows, dealing) => dealRows(oneClass(rows), dealing));
}

/** Folds that each hold the classes in the proportions of the whole. A rare class goes to as many as it can. */
export function stratifiedKFold(options?: FoldOptions): Splitter {
  return partition("stratifiedKFold", options, (rows, dealing, y) => dealRows(classesOf(y, rows), dealing));
}

/** Folds that keep each group whole, and are as equal in size as that allows. */
export function groupKFold(options?: FoldOptions): Splitter {
  return partition("groupKFold", options, (rows, dealing, _, groups) =>
    dealGroups(encodeGroups(groups, rows), oneClass(rows), dealing),
  );
}

/** Folds that keep each group whole, and spread each class as evenly as that allows. */
export function stratifiedGroupKFold(options?: FoldOptions): Splitter {
  return partition("stratifiedGroupKFold", options, (rows, dealing, y, groups) =>
    dealGroups(encodeGroups(groups, rows), classesOf(y, rows), dealing),
  );
}

/**
 * For rows in time order: each fold tests on a block, and trains on what came at least `gap` rows before it. With
 * `groups`, such as the rows' dates, each cut moves to the nearest change of group, so there may be fewer folds.
 */
export function timeSeriesSplit(given?: TimeSeriesOptions): Splitter {
  const options = Object.freeze(parseOptions("timeSeriesSplit", timeSeriesOptions(), given));
  const { nSplits, gap, maxTrainSize = Infinity } = options;
  const split = (X: Features | number, _?: Labels, groups?: Labels) => {
    const rows = countRows(X);
    const testSize = options.testSize ?? Math.max(1, Math.floor(rows / (nSplits + 1)));
    const firstTest = rows - nSplits * testSize;
    if (firstTest <= gap) {
      const need = `${nSplits} folds of ${testSize} rows and a gap of ${gap} leave none of the ${rows} rows to train on`;
      throw new DataError(`${need}. Ask for fewer or smaller folds.`);
    }
    const all = indices(rows);
    const even = Array.from({ length: nSplits }, (_, fold) => firstTest + fold * testSize);
    const starts = groups ? cutsBetweenGroups(even, encodeGroups(groups, rows), gap) : even;
    return starts.map((start, fold) => {
      const train = all.slice(Math.max(0, start - gap - maxTrainSize), start - gap);
      return { train, test: all.slice(start, starts[fold + 1]) };
    });
  };
  return splitter({ kind: "timeSeriesSplit", options, split });
}

function cutsBetweenGroups(wanted: readonly number[], { classes, codes }: EncodedLabels, gap: number): number[] {
  const changes = indices(codes.length).filter((row) => row > 0 && codes[row] !== codes[row - 1]);
  if (changes.length >= classes.length) {
    throw new OptionError("Time folds would ignore groups whose rows are not next to each other.", "groups");
  }
  const cuts = changes.filter((row) => row > gap);
  if (cuts.length === 0)
    throw new DataError("The rows have too few different times to train on one and test on a later.");
  let at = 0;
  const nearest = wanted.map((row) => {
    while (at + 1 < cuts.length && cuts[at + 1] - row < row - cuts[at]) at++;
    return cuts[at];
  });
  return [...new Set(nearest)];
}

const builtIn = new WeakSet<object>();

/** Only a built-in splitter can be rebuilt elsewhere from its kind and options. */
export function isBuiltInSplitter(value: unknown): value is Splitter {
  return builtIn.has(Object(value));
}

function splitter(definition: Splitter): Splitter {
  builtIn.add(definition);
  return Object.freeze(definition);
}

/** Gives each row the number of the fold that tests it. */
type Deal = (rows: number, dealing: Dealing, y?: Labels, groups?: Labels) => Int32Array;

function partition(kind: string, given: FoldOptions | undefined, deal: Deal): Splitter {
  const options = Object.freeze(parseOptions(kind, foldOptions(), given));
  const { nSplits, shuffle, seed, nRepeats = 1 } = options;
  if (nRepeats > 1 && !shuffle) throw new OptionError("Folds that are not shuffled cannot be repeated.", "nRepeats");
  const split = (X: Features | number, y?: Labels, groups?: Labels) => {
    const rows = countRows(X);
    if (rows < nSplits) throw new DataError(`${nSplits} folds need at least ${nSplits} rows, but there are ${rows}.`);
    if (nRepeats > 1 && rows === nSplits) throw nothingToRepeat("row");
    const random = shuffle ? Random.seeded(seed, "folds") : undefined;
    return Array.from({ length: nRepeats }, (_, repeat) => {
      const foldOfRow = deal(rows, { nSplits, random, isRepeat: repeat > 0 }, y, groups);
      return Array.from({ length: nSplits }, (_, fold) => foldWhere(foldOfRow, fold));
    }).flat();
  };
  return splitter({ kind, options, split });
}

/** Lines the classes up in order of first appearance and deals them round the folds like cards. */
function dealRows({ classes, codes }: EncodedLabels, { nSplits, random }: Dealing): Int32Array {
  const foldOfRow = new Int32Array(codes.length);
  const members = rowsByClass(codes, classes.length).sort((a, b) => a[0] - b[0]);
  let dealt = 0;
  for (const rows of members) {
    const seats = new Int32Array(rows.length);
    for (let at = 0; at < seats.length; at++) seats[at] = dealt++ % nSplits;
    if (random) random.shuffle(seats);
    else seats.sort();
    for (let at = 0; at < rows.length; at++) foldOfRow[rows[at]] = seats[at];
  }
  return foldOfRow;
}

export function rowsByClass(codes: Int32Array, classCount: number): Int32Array[] {
  const sizes = new Int32Array(classCount);
  for (let row = 0; row < codes.length; row++) sizes[codes[row]]++;
  const members = Array.from(sizes, (size) => new Int32Array(size));
  for (let row = codes.length - 1; row >= 0; row--) members[codes[row]][--sizes[codes[row]]] = row;
  return members;
}

/** The fold that tests the rows marked `fold` and trains on the others. */
export function foldWhere(marks: Int32Array, fold: number): Fold {
  let size = 0;
  for (let row = 0; row < marks.length; row++) size += Number(marks[row] === fold);
  const [train, test] = [new Int32Array(marks.length - size), new Int32Array(size)];
  for (let row = 0, tested = 0; row < marks.length; row++) {
    if (marks[row] === fold) test[tested++] = row;
    else train[row - tested] = row;
  }
  return { train, test };
}

export function oneClass(rows: number): EncodedLabels {
  return { classes: [0], codes: new Int32Array(rows) };
}

function classesOf(y: Labels | undefined, rows: number): EncodedLabels {
  if (y === undefined) throw new OptionError("Stratified folds need the labels: call split(X, y).");
  return trainingLabels(y, rows);
}

function countRows(X: Features | number): number {
  if (typeof X !== "number") return rowCount(X);
  if (Number.isSafeInteger(X) && X >= 0) return X;
  throw new DataError(`A number of rows must be whole and not negative, not ${X}.`);
}
