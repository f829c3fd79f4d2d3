import { addRow, dotRow, type Points } from "../../../compute/geometry/points.js";
import { dot } from "../../../compute/linalg/rows.js";
import { DataError } from "../../../data/errors.js";
import type { ResidentRows } from "./fast/resident-rows.js";

/** One class against the rest. A weight vector has a last entry for the intercept's constant column. */
export interface LinearProblem {
  readonly points: Points;
  /** The value in that column, or 0 for no intercept. */
  readonly constant: number;
  /** ±1. */
  readonly signs: Float64Array;
  /** C times each row's weight. */
  readonly costs: Float64Array;
  readonly squared: boolean;
  /** Made on first use, and shared by the problems that one thread solves. */
  resident(): ResidentRows;
}

export interface LinearSolution {
  readonly weights: Float64Array;
  readonly nIter: number;
  readonly converged: boolean;
}

export interface LinearStop {
  readonly tol: number;
  readonly maxIter: number;
}

export type RoundWatcher = (method: "Newton step" | "Dual sweep", round: number, weights: Float64Array) => void;

export function scoreRow({ points, constant }: LinearProblem, row: number, weights: Float64Array): number {
  return dotRow(points, row, weights) + constant * weights[points.cols];
}

export function addScaledRow({ points, constant }: LinearProblem, row: number, factor: number, to: Float64Array): void {
  addRow(points, row, factor, to);
  to[points.cols] += factor * constant;
}

/** 1 - y w·x for each row: how far it is inside the margin, or if negative, clear of it. */
export function shortfallsAt(problem: LinearProblem, weights: Float64Array): Float64Array {
  return problem.signs.map((sign, row) => 1 - sign * scoreRow(problem, row, weights));
}

export function objective({ costs, squared }: LinearProblem, weights: Float64Array, shortfalls: Float64Array): number {
  let loss = 0;
  for (let row = 0; row < costs.length; row++) {
    const slack = positivePart(shortfalls[row]);
    loss += costs[row] * (squared ? slack * slack : slack);
  }
  return dot(weights, weights) / 2 + loss;
}

/** max(value, 0), without a branch that the processor would guess wrong half the time. */
export function positivePart(value: number): number {
  return (value + Math.abs(value)) / 2;
}

export function overflowError(): DataError {
  return new DataError("The SVM's arithmetic overflowed. Scale the features, or lower C.");
}
