/** The rows that a learner keeps from itself, to see when it should stop. A row takes its copies with it. */
import type { Rows } from "../data/input.js";
import { findCopies } from "./copies.js";
import { type Fold, stratifiedGroupKFold, stratifiedKFold } from "./splits.js";
import { holdOutRows } from "./train-test-split.js";

/** Each class gives its share. For regression, the `codes` are all 0. */
export function setAside(X: Rows, codes: Int32Array, share: number, seed: number): Fold {
  return holdOutRows(X.rows, codes, { testSize: share, seed, stratify: true }, findCopies(X)?.groups);
}

/** Every row in turn, for a table too small to spare any. There are none if its rows are all alike. */
export function setAsideInTurn(X: Rows, codes: Int32Array, folds: number, seed: number): Fold[] {
  const copies = findCopies(X);
  const nSplits = Math.min(folds, X.rows - (copies?.count ?? 0));
  if (nSplits < 2) return [];
  return (copies ? stratifiedGroupKFold : stratifiedKFold)({ nSplits, seed }).split(X.rows, codes, copies?.groups);
}
