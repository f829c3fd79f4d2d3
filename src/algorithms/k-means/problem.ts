/** The door of both k-means learners: checks the input, and turns the cosine metric into a Euclidean problem. */
import { checkSquares } from "../../compute/centres/point-set.js";
import { unitRows } from "../../compute/centres/unit-rows.js";
import type { Points } from "../../compute/points.js";
import { DataError, OptionError } from "../../data/errors.js";
import { toFrame } from "../../data/frame.js";
import { type Consumer, checkCells, type Rows, trainingWeights } from "../../data/input.js";
import type { FitOptions } from "../../data/learner.js";
import type { Matrix } from "../../data/matrix.js";
import { KEEP_LENGTH } from "../../data/narrowing.js";
import { isSparse } from "../../data/sparse.js";
import { gather, sum } from "../../data/vector.js";
import type { KMeansSettings, Metric } from "./options.js";

export const TRAITS = { sparse: true, weights: true, needsScaling: true } as const;

/** Given centres may use any column, and cost by the width already. */
export function consumerOf(kind: string, init?: KMeansSettings["init"]): Consumer {
  return {
    kind,
    traits: TRAITS,
    checksCellsItself: true,
    narrowing: typeof init === "object" ? undefined : KEEP_LENGTH,
  };
}

/** Rows as a metric sees them. */
export interface Problem {
  readonly kind: string;
  readonly metric: Metric;
  /** What the user gave, for messages. */
  readonly source: Rows;
  readonly X: Points;
  readonly weights?: Float64Array;
  /** Under the cosine metric, the rows of zeros. They move no centre, belong to cluster 0, and are 1 from all. */
  readonly blanks: readonly number[];
  readonly blankWeight: number;
}

export function problemOf(kind: string, metric: Metric, source: Rows, options?: FitOptions): Problem {
  const given = trainingWeights(options, source.rows, consumerOf(kind));
  const { X, blanks } = metric === "cosine" ? unitRows<Points>(source) : { X: source, blanks: [] };
  if (blanks.length === 0) return { kind, metric, source, X, weights: given, blanks, blankWeight: 0 };
  const weights = given ?? new Float64Array(source.rows).fill(1);
  const blankWeight = sum(gather(weights, blanks));
  for (const row of blanks) weights[row] = 0;
  return { kind, metric, source, X, weights, blanks, blankWeight };
}

/** The same problem over other rows, which are already in the metric's form and not blank. */
export function withRows(problem: Problem, X: Points, weights?: Float64Array): Problem {
  return { ...problem, X, weights, blanks: [], blankWeight: 0 };
}

/** Takes a sum of the rows' squares, which is finite unless a cell is not, or is too large. */
export function checkFinite({ kind, source }: Problem, squares: number): void {
  if (!Number.isFinite(squares) && !isSparse(source)) checkCells(source, consumerOf(kind));
  checkSquares(squares, kind);
}

export function checkCanStart({ kind, X, weights }: Problem, nClusters: number): void {
  if (X.rows < nClusters) {
    throw new DataError(`${kind} cannot make ${nClusters} clusters of ${X.rows} rows. Lower nClusters.`);
  }
  if (weights?.every((weight) => weight === 0)) {
    throw new DataError("Every row is all zeros or has no weight, so the cosine metric finds no direction.");
  }
}

export function givenCentres({ kind, metric, X }: Problem, init: Exclude<KMeansSettings["init"], string>): Matrix {
  if (init[0].length !== X.cols) {
    throw new OptionError(`${kind}: init has ${init[0].length} columns, but X has ${X.cols}.`, "init");
  }
  if (metric !== "cosine") return toFrame(init);
  const { X: centres, blanks } = unitRows<Matrix>(toFrame(init));
  if (blanks.length === 0) return centres;
  throw new OptionError(`${kind}: init's centre ${blanks[0]} is all zeros, which has no direction.`, "init");
}

/** A sum of squared distances between the rows and their centres, in the metric's terms. */
export function inertiaOf({ metric, blankWeight }: Problem, squares: number): number {
  return metric === "cosine" ? squares / 2 + blankWeight : squares;
}

/** Overwrites the labels of blank rows, which rounding would otherwise decide. */
export function settleBlanks({ blanks }: Problem, labels: Int32Array): Int32Array {
  for (const row of blanks) labels[row] = 0;
  return labels;
}
