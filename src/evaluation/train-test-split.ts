/** One split of the rows into those to learn from and those kept back to judge the result. */
import * as v from "valibot";
import { DataError, OptionError } from "../data/errors.js";
import { type Features, rowCount, takeRows } from "../data/frame.js";
import { checkLength } from "../data/input.js";
import { type EncodedLabels, encodeLabels, guessTask, type Labels } from "../data/labels.js";
import { described, either, flag, integer, parseOptions, real, seedOption } from "../data/options.js";
import { Random } from "../data/random.js";
import { type Copies, copiesWithin } from "./copies.js";
import { encodeGroups } from "./groups.js";
import { classCounts } from "./positive-class.js";
import { type Fold, foldWhere, oneClass, rowsByClass } from "./splits.js";

const TESTED = 1;

export const testSizeOption = () => either(real({ above: 0, below: 1 }), integer({ min: 1 }));

/** An option that holds a value for each row. */
export function perRowOption<T extends ArrayLike<unknown>>() {
  const isList = (value: unknown) => Array.isArray(value) || ArrayBuffer.isView(value);
  return v.optional(described(v.custom<T>(isList), "an array with a value for each row"));
}

const splitOptions = () =>
  v.strictObject({
    /** The share of the rows to test on, or their number. */
    testSize: v.optional(testSizeOption(), 0.25),
    /** False tests on the last rows. */
    shuffle: v.optional(flag(), true),
    /** Keeps the classes' shares alike on both sides. */
    stratify: v.optional(flag()),
    /** A group for each row. A group is never split. */
    groups: perRowOption<Labels>(),
    seed: seedOption(),
  });

export type TrainTestOptions = v.InferInput<ReturnType<typeof splitOptions>>;

export interface TrainTestSplit<F, Y> extends Fold {
  readonly XTrain: F;
  readonly XTest: F;
  readonly yTrain: Y;
  readonly yTest: Y;
  /** The number of rows that repeat an earlier one and were kept with it. Absent if none were. */
  readonly copies?: number;
}

/** Splits X and y, each in the form that it came in. Without shuffling, the last rows are the test rows. */
export function trainTestSplit<F extends Features, Y extends Labels>(
  X: F,
  y: Y,
  options?: TrainTestOptions,
): TrainTestSplit<F, Y> {
  const { shuffle, groups } = parseOptions("trainTestSplit", splitOptions(), options);
  const copies = shuffle ? copiesIfComparable(X, groups) : undefined;
  const { train, test } = holdOutRows(rowCount(X), y, options, copies?.groups);
  const [XTrain, XTest] = [takeRows(X, train), takeRows(X, test)];
  return {
    XTrain,
    XTest,
    yTrain: takeValues(y, train),
    yTest: takeValues(y, test),
    train,
    test,
    ...(copies && { copies: copies.count }),
  };
}

/** Any records can be split, even those that are not yet fit to be features. */
function copiesIfComparable(X: Features, groups: Labels | undefined): Copies | undefined {
  try {
    return copiesWithin(X, groups);
  } catch (error) {
    if (error instanceof DataError) return undefined;
    throw error;
  }
}

/** The positions that `trainTestSplit` takes. `copies` are the groups that `copiesWithin` gives. */
export function holdOutRows(rows: number, y: Labels, options?: TrainTestOptions, copies?: Int32Array): Fold {
  const { testSize, shuffle, stratify, groups, seed } = parseOptions("trainTestSplit", splitOptions(), options);
  checkLength("y", y?.length ?? 0, rows);
  if (stratify && groups) throw new OptionError("Whole groups cannot be stratified. Leave stratify out.", "stratify");
  // 0.07 * 100 is a little over 7 in floating point, and must not round up to 8.
  const wanted = testSize < 1 ? Math.ceil(testSize * rows * (1 - 2 * Number.EPSILON)) : testSize;
  if (wanted >= rows) throw new DataError(`A testSize of ${testSize} leaves none of the ${rows} rows to train on.`);
  const random = shuffle ? Random.seeded(seed, "holdout") : undefined;
  if (groups) return foldWhere(markGroups(encodeGroups(copies ?? groups, rows), wanted, random), TESTED);
  const strata = (stratify ?? (shuffle && guessTask(y) === "classification")) ? encodeLabels(y) : oneClass(rows);
  const marks = markRows(strata, wanted, random);
  return foldWhere(copies ? markCopies(copies, strata, marks, random) : marks, TESTED);
}

/** The values at these positions, in the same kind of array. */
export function takeValues<Y extends Labels>(values: Y, rows: ArrayLike<number>): Y {
  const taken = Reflect.construct(values.constructor, [rows.length]);
  for (let at = 0; at < rows.length; at++) taken[at] = values[rows[at]];
  return taken;
}

/** Each class gives its share of the test rows. Spare places go to the largest remainders, but last to a lone row. */
function markRows({ classes, codes }: EncodedLabels, wanted: number, random: Random | undefined): Int32Array {
  const shares = rowsByClass(codes, classes.length).map((rows) => {
    const exact = (rows.length * wanted) / codes.length;
    const count = Math.floor(exact);
    return { rows, count, claim: exact - count - Number(count + 1 === rows.length) };
  });
  const spare = shares.reduce((left, { count }) => left - count, wanted);
  random?.shuffle(shares);
  shares.sort((a, b) => b.claim - a.claim);
  const marks = new Int32Array(codes.length);
  for (const [rank, { rows, count }] of shares.entries()) {
    const taken = count + Number(rank < spare);
    for (const row of (random?.shuffle(rows, taken) ?? rows.reverse()).subarray(0, taken)) marks[row] = TESTED;
  }
  return marks;
}

/** Takes rows with all their copies, wherever that brings each class nearer to its number of rows in `ideal`. */
function markCopies(copies: Int32Array, strata: EncodedLabels, ideal: Int32Array, random?: Random): Int32Array {
  const { classes, codes } = strata;
  const room = classCounts({ classes, codes: codes.filter((_, row) => ideal[row] === TESTED) });
  const members = rowsByClass(copies, copies.length).filter((rows) => rows.length > 0);
  random?.shuffle(members);
  const marks = new Int32Array(codes.length);
  for (const rows of members.slice(0, -1)) {
    let gain = 0;
    for (const row of rows) gain += room[codes[row]]-- > 0 ? 1 : -1;
    for (const row of rows) {
      if (gain > 0) marks[row] = TESTED;
      else room[codes[row]]++;
    }
  }
  if (!marks.includes(TESTED)) for (const row of members[0]) marks[row] = TESTED;
  return marks;
}

/** Takes whole groups, at random or from the end, while each brings the number of test rows nearer to `wanted`. */
function markGroups({ classes, codes }: EncodedLabels, wanted: number, random: Random | undefined): Int32Array {
  if (classes.length < 2) throw new DataError("All rows are in one group, so none can be held out.");
  const members = rowsByClass(codes, classes.length).sort((a, b) => b[0] - a[0]);
  random?.shuffle(members);
  const marks = new Int32Array(codes.length);
  let taken = 0;
  for (const rows of members.slice(0, -1)) {
    if (taken > 0 && taken + rows.length / 2 > wanted) break;
    for (const row of rows) marks[row] = TESTED;
    taken += rows.length;
  }
  return marks;
}
