import { expect } from "vitest";
import { generator } from "../support/data.js";

export const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);

/** Normal cells, of which about `filled` are not 0, and a target that the first columns give, with noise. */
export function examples({ rows, cols, filled = 1, noise = 1, seed = 1 }) {
  const { normal, uniform } = generator(seed);
  const X = Array.from({ length: rows }, () => Array.from({ length: cols }, () => (uniform() < filled ? normal() : 0)));
  const truth = X[0].map((_, at) => (at < 3 / filled ? [1, -2, 0.5][at % 3] : 0));
  const y = X.map((row) => 3 + dot(row, truth) + noise * normal());
  const labels = (classes) =>
    y.map((value) => (classes === 2 ? Number(value > 3) : Number(value > 2) + Number(value > 4)));
  return { X, y, labels, weights: X.map(() => Math.floor(3 * uniform()) * 0.7) };
}

export function expectNear(actual, expected, tolerance) {
  expect(actual.length).toBe(expected.length);
  const gaps = Array.from(actual, (value, at) => Math.abs(value - expected[at]) / Math.max(1, Math.abs(expected[at])));
  expect(gaps.reduce((a, b) => Math.max(a, b))).toBeLessThan(tolerance);
}

/** At an optimum the rows' `slopes` sum to 0, and the penalty balances their pull on every coefficient. */
export function expectOptimal(X, slopes, coef, { lasso, ridge }, tolerance) {
  const imbalances = Array.from(coef, (weight, column) => {
    const slope = X.reduce((sum, row, at) => sum + slopes[at] * row[column], ridge * weight);
    return weight === 0 ? Math.max(Math.abs(slope) - lasso, 0) : slope + lasso * Math.sign(weight);
  });
  expectNear([...imbalances, slopes.reduce((a, b) => a + b)], new Array(coef.length + 1).fill(0), tolerance);
}
