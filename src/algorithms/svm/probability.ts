/**
 * An SVM's scores are distances, not probabilities. Platt (1999) maps them through a sigmoid, fitted to scores that
 * rows got while held out, since training scores pile up on the margin.
 */

import { cholesky, choleskySolve } from "../../compute/linalg/cholesky.js";
import { normalised, type Sigmoid } from "../../compute/sigmoid.js";
import { OptionError } from "../../data/errors.js";
import type { Rows } from "../../data/input.js";
import { matrix } from "../../data/matrix.js";
import { say, setting } from "../../data/message.js";
import { Random } from "../../data/random.js";
import { findCopies } from "../../evaluation/copies.js";

export const FOLDS = 5;

export interface Calibration {
  /** Each row's fold. */
  readonly folds: Int32Array;
  readonly weights?: Float64Array;
}

/** Deals each class's rows evenly. Copies share a fold, since a row whose copy was trained on is not held out. */
export function calibrationFolds(X: Rows, groups: readonly Int32Array[], seed: number): Int32Array {
  const random = Random.seeded(seed, "svm calibration");
  const originals = findCopies(X)?.groups;
  const folds = new Int32Array(X.rows).fill(-1);
  let dealt = 0;
  for (const group of groups) {
    for (const row of random.shuffle(group.slice())) {
      const original = originals?.[row] ?? row;
      if (folds[original] < 0) folds[original] = dealt++ % FOLDS;
      folds[row] = folds[original];
    }
  }
  return folds;
}

export function requireSigmoids(kind: string, sigmoids: readonly Sigmoid[] | undefined): readonly Sigmoid[] {
  if (sigmoids) return sigmoids;
  const remedy = say`Fit it with ${setting("probability", true, kind)}.`;
  throw new OptionError(say`This model gives no probabilities. ${remedy}`, "probability");
}

/**
 * One distribution p from each pair's r[j][i] = P(j | i or j): it minimises Σ (r[j][i] p[i] - r[i][j] p[j])² = pᵀQp
 * with Σ p = 1 (Wu, Lin and Weng, JMLR 2004). That p is proportional to the solution of (Q + 11ᵀ) p = 1.
 */
export function couplePairs(pairwise: Float64Array, classes: number): Float64Array {
  const system = new Float64Array(classes * classes).fill(1);
  for (let i = 0, pair = 0; i < classes; i++) {
    for (let j = i + 1; j < classes; j++) {
      const second = pairwise[pair++];
      const first = 1 - second;
      system[i * classes + i] += second * second;
      system[j * classes + j] += first * first;
      system[j * classes + i] -= first * second;
    }
  }
  const ones = new Float64Array(classes).fill(1);
  const factor = cholesky(matrix(classes, classes, system));
  if (!factor) throw new Error("Pairwise probabilities between 0 and 1 always give a positive definite system.");
  return normalised(choleskySolve(factor, ones).map((share) => Math.max(share, 0)));
}
