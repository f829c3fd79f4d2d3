/** From the options `cv`, `shuffle`, `seed` and `groups` to folds. */
import * as v from "valibot";
import { DataError, OptionError } from "../../data/errors.js";
import type { Features } from "../../data/frame.js";
import type { Labels } from "../../data/labels.js";
import type { LearnerTask } from "../../data/learner.js";
import { described, flag, seedOption } from "../../data/options.js";
import { isA } from "../../data/realms.js";
import { allWithin } from "../../data/saved-parts.js";
import { type Copies, copiesWithin } from "../../evaluation/copies.js";
import { encodeGroups } from "../../evaluation/groups.js";
import {
  DEFAULT_FOLDS,
  type Fold,
  groupKFold,
  isBuiltInSplitter,
  kFold,
  repeatsOption,
  type Splitter,
  stratifiedGroupKFold,
  stratifiedKFold,
  timeSeriesSplit,
} from "../../evaluation/splits.js";
import { perRowOption } from "../../evaluation/train-test-split.js";
import type { Dataset } from "./dataset.js";

const SPLITTERS = { kFold, stratifiedKFold, groupKFold, stratifiedGroupKFold, timeSeriesSplit };

/** A built-in splitter without its method, as it crosses a thread or goes into a note. */
type SplitterDescription = Omit<Splitter, "split">;
type GivenFold = { readonly train: ArrayLike<number>; readonly test: ArrayLike<number> };

export interface FoldSettings {
  /** A number of folds (5 by default), a splitter such as `timeSeriesSplit()`, or the folds themselves. */
  readonly cv?: number | Splitter | SplitterDescription | readonly GivenFold[];
  /** True by default. */
  readonly shuffle?: boolean;
  /** Fixes the shuffle, so that a run repeats. */
  readonly seed?: number;
  /** For a number of folds: how many times to shuffle the rows and cut them again. Once by default. */
  readonly nRepeats?: number;
  /** A group for each row. A group is never split between training and testing. */
  readonly groups?: Labels;
}

export function foldEntries() {
  const isCv = (cv: unknown) =>
    (Number.isSafeInteger(cv) && Number(cv) >= 2) ||
    (Array.isArray(cv) && cv.length > 0) ||
    (typeof Object(cv).split === "function" && typeof cv === "object") ||
    Object.hasOwn(SPLITTERS, Object(cv).kind);
  const expected = "a whole number of at least 2, a splitter such as kFold(), or an array of { train, test }";
  return {
    cv: v.optional(described(v.custom<NonNullable<FoldSettings["cv"]>>(isCv), expected)),
    shuffle: v.optional(flag()),
    seed: seedOption(),
    nRepeats: repeatsOption(),
    groups: perRowOption<Labels>(),
  };
}

/** The copied rows that the folds are to keep together. A splitter, or `shuffle: false`, does only what it says. */
export function copiesToKeep(X: Features, { cv, shuffle, groups }: FoldSettings): Copies | undefined {
  return typeof cv === "object" || shuffle === false ? undefined : copiesWithin(X, groups);
}

/** `groups` are those of the copies, if any are kept together. There can then be no more folds than different rows. */
export function keepingTogether(settings: FoldSettings, groups: Int32Array | undefined): FoldSettings {
  if (!groups) return settings;
  const { cv } = settings;
  const fewer = typeof cv === "number" && cv <= groups.length ? Math.min(cv, Math.max(2, new Set(groups).size)) : cv;
  return { ...settings, cv: fewer, groups };
}

export function chooseSplitter(task: LearnerTask, rows: number, settings: FoldSettings): Splitter {
  const { cv, shuffle, seed, nRepeats, groups } = settings;
  if (typeof cv !== "object") {
    const options = { nSplits: cv ?? defaultFoldCount(task, rows, groups), shuffle, seed, nRepeats };
    if (task === "classification") return groups ? stratifiedGroupKFold(options) : stratifiedKFold(options);
    return groups ? groupKFold(options) : kFold(options);
  }
  for (const option of ["shuffle", "nRepeats"] as const) {
    if (settings[option] !== undefined)
      throw new OptionError(`${option} goes with a number of folds. Leave it out.`, option);
  }
  const splitter = "length" in cv ? listed(cv) : withMethod(cv);
  if (groups && ["kFold", "stratifiedKFold", "list"].includes(splitter.kind)) {
    const remedy = "Pass a number of folds or groupKFold() as cv, or leave groups out.";
    throw new OptionError(`These folds would ignore groups. ${remedy}`, "groups");
  }
  return splitter;
}

/** A user's own folds are checked, since they could test on training rows. */
export function foldsOf(splitter: Splitter, rows: number, y: Labels | undefined, groups?: Labels): Fold[] {
  const folds = splitter.split(rows, y, groups);
  return isBuiltInSplitter(splitter) ? folds : folds.map((fold, at) => checkFold(fold, at, rows));
}

/** The data with what its folds respect, so that a learner's inner folds can respect it too. */
export function withLayout(data: Dataset, folds: readonly Fold[], { cv, groups }: FoldSettings): Dataset {
  const looksAhead = ({ train, test }: Fold) => {
    const first = test.reduce((least, row) => Math.min(least, row));
    return train.some((row) => row > first);
  };
  const { gap = 0 } = Object(Object(cv).options);
  return {
    ...data,
    ...(groups && { groups: encodeGroups(groups, data.X.rows).codes }),
    ...(typeof cv === "object" && !folds.some(looksAhead) && { timeOrdered: { gap } }),
  };
}

function checkFold(fold: GivenFold, at: number, rows: number): Fold {
  const fail = (problem: string) => new OptionError(`The fold at index ${at} ${problem}.`, "cv");
  const positions = (side: ArrayLike<number> | undefined) => {
    if (!side?.length) throw fail("needs at least one row in each of train and test");
    const whole = isA(side, Int32Array) || Array.from(side).every(Number.isInteger);
    if (!whole || !allWithin(side, 0, rows)) throw fail(`must hold row positions from 0 to ${rows - 1}`);
    return isA(side, Int32Array) ? side : Int32Array.from(side);
  };
  const [train, test] = [positions(fold?.train), positions(fold?.test)];
  const trained = new Uint8Array(rows);
  for (let place = 0; place < train.length; place++) trained[train[place]] = 1;
  const both = test.find((row) => trained[row] === 1);
  if (both !== undefined) throw fail(`both trains and tests on row index ${both}`);
  return { train, test };
}

/** `cv` as plain data, where it is a built-in splitter. */
export function describeFolds(cv: FoldSettings["cv"]): FoldSettings["cv"] {
  return isBuiltInSplitter(cv) ? { kind: cv.kind, options: cv.options } : cv;
}

/** Fewer folds for a tiny table. A regression's keep two rows each, which is the least that r2 can score. */
function defaultFoldCount(task: LearnerTask, rows: number, groups: Labels | undefined): number {
  if (rows < 2) throw new DataError("Cross-validation needs at least 2 rows.");
  const units = groups ? encodeGroups(groups, rows).classes.length : rows;
  return Math.max(2, Math.min(DEFAULT_FOLDS, units, task === "regression" ? Math.floor(rows / 2) : rows));
}

function withMethod(cv: Splitter | SplitterDescription): Splitter {
  return "split" in cv ? cv : SPLITTERS[cv.kind as keyof typeof SPLITTERS](cv.options);
}

function listed(folds: readonly GivenFold[]): Splitter {
  return { kind: "list", options: { nSplits: folds.length }, split: () => folds as Fold[] };
}
