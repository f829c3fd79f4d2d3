/** The working that algorithms show, as data. One shape serves them all, so one printer does too. */

import type { Features } from "./frame.js";
import type { Label } from "./labels.js";
import type { Matrix } from "./matrix.js";
import type { SparseMatrix } from "./sparse.js";

export type Figure = Label | null;

export interface StepTable {
  readonly columns: readonly string[];
  readonly rows: readonly (readonly Figure[])[];
  /** Its size, if only some of it is here. `noun` says what its rows are, and `picked` which, if not the first. */
  readonly whole?: {
    readonly rows: number;
    readonly columns: number;
    readonly noun?: string;
    readonly picked?: string;
  };
  /** Its figures are multiplied or divided, so each is shown to three significant digits, however small. */
  readonly hasFactors?: boolean;
}

/** One step of the working: a title, some figures and perhaps a table. */
export interface Step {
  /** What happened, for programs: "round", "split", "prune", "level" and so on. */
  readonly kind: string;
  /** What happened, for people. */
  readonly title: string;
  /** Nesting, such as a node's depth in its tree. */
  readonly depth?: number;
  /** Named figures. The names are the algorithm's own, never a user's. */
  readonly facts?: Readonly<Record<string, Figure>>;
  readonly table?: StepTable;
  readonly snapshot?: Snapshot;
}

/** A model's answers, of which each has those that its task gives. */
export interface Predictor {
  /** A classifier's labels, sorted. */
  readonly classes?: readonly Label[];
  /** Each row's class, number or cluster. */
  predict?(X: Features): ArrayLike<Label>;
  /** A row of probabilities for each row, in the order of `classes`. */
  predictProba?(X: Features): Matrix;
  /** A score for each class or, for two classes, one score that is positive for the second. */
  decisionFunction?(X: Features): Float64Array | Matrix;
  /** The rows as new features. */
  transform?(X: Features): Matrix | SparseMatrix;
}

/** A copy of the state after a step, for drawing it. */
export interface Snapshot {
  readonly centers?: Matrix;
  /** A full matrix for each component. */
  readonly covariances?: readonly Matrix[];
  /** A cluster for each row, or -1. */
  readonly labels?: Int32Array;
  /** A number for each row or node: boosting weights, SVM multipliers, ranks. */
  readonly values?: Float64Array;
  /** Directions, one a row. */
  readonly axes?: Matrix;
  /** Builds the model as it stood after this step. */
  readonly model?: () => Predictor;
}

/** Why one row got its prediction. */
export interface Explanation {
  readonly prediction: Figure;
  readonly steps: readonly Step[];
}
