/** What each scaler measures, and how that gives a centre and a scale. */
import * as v from "valibot";
import { refuseFaintColumns } from "../../compute/faint-columns.js";
import { addMoments, noMoments } from "../../compute/moments.js";
import { columnQuantiles } from "../../compute/quantiles.js";
import { widenExtremes } from "../../compute/scaling.js";
import { OrebodyError } from "../../data/errors.js";
import type { Rows } from "../../data/input.js";
import { type Matrix, matrix } from "../../data/matrix.js";
import { savedNumber } from "../../data/saved-parts.js";
import { isSparse } from "../../data/sparse.js";

export function savedRule() {
  const range = v.tuple([savedNumber, savedNumber]);
  return v.variant("kind", [
    v.object({ kind: v.literal("standardScaler"), withMean: v.boolean(), withStd: v.boolean() }),
    v.object({ kind: v.literal("minMaxScaler"), featureRange: range }),
    v.object({ kind: v.literal("maxAbsScaler") }),
    v.object({ kind: v.literal("robustScaler"), quantileRange: range }),
  ]);
}

export type Rule = v.InferOutput<ReturnType<typeof savedRule>>;

/**
 * Three numbers a column. Standard: weight, mean and squared deviations. Min-max and max-abs: count, least and
 * greatest. Robust: the lower quantile, the median and the upper quantile.
 */
export type Summary = readonly [Float64Array, Float64Array, Float64Array];

export function addSummary(rule: Rule, X: Rows, weights?: Float64Array, earlier?: Summary): Summary {
  if (isSparse(X) || rule.kind === "minMaxScaler" || rule.kind === "maxAbsScaler") return addExtremes(X, earlier);
  if (rule.kind === "robustScaler") {
    if (earlier) throw new OrebodyError("robustScaler needs all rows at once. For batches use standardScaler.");
    return quantilesOf(X, rule.quantileRange);
  }
  const asRow = (values: Float64Array) => matrix(1, X.cols, values);
  const before = earlier && { weights: asRow(earlier[0]), means: asRow(earlier[1]), squares: asRow(earlier[2]) };
  const moments = addMoments(before ?? noMoments(1, X.cols), X, weights);
  if (rule.withStd) refuseFaintColumns(X, moments.squares.data, moments.means.data);
  return [moments.weights.data, moments.means.data, moments.squares.data];
}

export function scalingOf(rule: Rule, summary: Summary): { center: Float64Array; scale: Float64Array } {
  const zeros = new Float64Array(summary[0].length);
  if (rule.kind === "standardScaler") {
    const [weights, means, squares] = summary;
    const deviations = squares.map((square, at) => Math.sqrt(square / weights[at]));
    return { center: rule.withMean ? means : zeros, scale: rule.withStd ? deviations : zeros };
  }
  if (rule.kind === "robustScaler") {
    const [lower, median, upper] = summary;
    return { center: median, scale: upper.map((value, at) => value - lower[at]) };
  }
  const [, least, greatest] = summary;
  if (rule.kind === "maxAbsScaler") {
    return { center: zeros, scale: greatest.map((value, at) => Math.max(value, -least[at])) };
  }
  const [low, high] = rule.featureRange;
  const scale = greatest.map((value, at) => (value - least[at] || 1) / (high - low));
  return { center: least.map((value, at) => value - low * scale[at]), scale };
}

function addExtremes(X: Rows, earlier?: Summary): Summary {
  const counts = earlier?.[0].slice() ?? new Float64Array(X.cols);
  const least = counts.map((count, at) => (earlier && count > 0 ? earlier[1][at] : Infinity));
  const greatest = counts.map((count, at) => (earlier && count > 0 ? earlier[2][at] : -Infinity));
  if (isSparse(X)) {
    for (let at = 0; at < X.values.length; at++) {
      const column = X.indices[at];
      counts[column]++;
      if (X.values[at] < least[column]) least[column] = X.values[at];
      if (X.values[at] > greatest[column]) greatest[column] = X.values[at];
    }
  } else {
    widenExtremes([counts, least, greatest], X);
  }
  const orZero = (value: number, at: number) => (counts[at] > 0 ? value : 0);
  return [counts, least.map(orZero), greatest.map(orZero)];
}

function quantilesOf(X: Matrix, [low, high]: readonly [number, number]): Summary {
  const found = columnQuantiles(X, [low / 100, 0.5, high / 100]);
  const [lower, median, upper] = [0, 1, 2].map((at) => Float64Array.from(found, (column) => column[at] || 0));
  return [lower, median, upper];
}
