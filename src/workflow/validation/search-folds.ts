/** Sets test rows aside before a search, in the manner of its folds, and cuts the rest into those folds. */
import { OptionError } from "../../data/errors.js";
import type { Labels } from "../../data/labels.js";
import type { LearnerTask } from "../../data/learner.js";
import { gather, indices } from "../../data/vector.js";
import { type Fold, isBuiltInSplitter } from "../../evaluation/splits.js";
import { holdOutRows, takeValues } from "../../evaluation/train-test-split.js";
import { chooseSplitter, type FoldSettings, foldsOf, keepingTogether } from "./folds.js";

export interface SearchFolds {
  /** Absent when `testSize` is 0. */
  readonly holdout?: Fold;
  /** In positions of the whole data. None holds a row of `holdout.test`. */
  readonly folds: Fold[];
}

export function searchFolds(
  task: LearnerTask,
  rows: number,
  y: Labels | undefined,
  settings: FoldSettings & { readonly testSize: number },
  copies?: Int32Array,
): SearchFolds {
  const holdout = settings.testSize > 0 ? chooseHoldout(task, rows, y, settings, copies) : undefined;
  const searched = holdout?.train ?? indices(rows);
  const groups = settings.groups && takeValues(settings.groups, searched);
  const inner = keepingTogether({ ...settings, groups }, copies && gather(copies, searched));
  const splitter = chooseSplitter(task, searched.length, inner);
  const folds = foldsOf(splitter, searched.length, y && takeValues(y, searched), inner.groups);
  const inWhole = ({ train, test }: Fold) => ({ train: gather(searched, train), test: gather(searched, test) });
  return { holdout, folds: folds.map(inWhole) };
}

function chooseHoldout(
  task: LearnerTask,
  rows: number,
  y: Labels | undefined,
  settings: FoldSettings & { readonly testSize: number },
  copies?: Int32Array,
): Fold {
  const { testSize, seed, groups } = settings;
  const splitter = chooseSplitter(task, rows, settings);
  const { kind, options } = splitter;
  if (!isBuiltInSplitter(splitter)) {
    throw new OptionError("Test rows cannot be held out of your own folds. Pass testSize: 0.", "testSize");
  }
  const { shuffle = false, gap = 0 } = options as { shuffle?: boolean; gap?: number };
  const stratify = !groups && (kind === "stratifiedKFold" || (shuffle && task === "classification"));
  const { train, test } = holdOutRows(
    rows,
    y ?? new Int32Array(rows),
    { testSize, shuffle, stratify, groups, seed },
    copies,
  );
  return { train: train.slice(0, Math.max(0, train.length - gap)), test };
}
