/** The algorithm for a user who names none. */
import { toFrame } from "../../data/frame.js";
import { isSparse, type SparseMatrix } from "../../data/sparse.js";
import type { Table } from "../../data/table.js";
import { readsManyWords } from "../preprocessing/auto-steps.js";
import type { Target } from "../preprocessing/evidence.js";
import { canBeDense } from "./part.js";

export interface DefaultAlgorithm {
  readonly name: string;
  /** Why it is not a tree. */
  readonly reason?: string;
}

/** A tree is the easiest to read, but needs dense rows and asks about one word at a time. */
export function chooseAlgorithm(X: Table | SparseMatrix, text: readonly string[], target: Target): DefaultAlgorithm {
  const linear = target.task === "classification" ? "linear-svm" : "ridge";
  if (isSparse(X) && !canBeDense(X)) return { name: linear, reason: "the rows are too wide for a tree" };
  if (!isSparse(X) && text.length > 0 && readsManyWords(toFrame(X), target))
    return { name: linear, reason: "a linear model suits words better than a tree" };
  return { name: "cart" };
}
