/** PCA's working: the means, the covariance matrix, its eigenvalues and its eigenvectors. */
import type { Rows } from "../../data/input.js";
import { columnOf, type Matrix, matrix, rowOf, takeMatrixRows } from "../../data/matrix.js";
import { columnNames } from "../../data/schema.js";
import { stepTable } from "../../data/trace.js";
import { indices, sum } from "../../data/vector.js";
import type { Step } from "../../data/working.js";
import type { Projection } from "./model.js";

export function centringSteps({ rows, cols, schema }: Rows, mean: Float64Array, total: number, gram?: Matrix): Step[] {
  const names = columnNames(schema);
  const centers = matrix(1, cols, mean.slice());
  const centring = {
    kind: "centre",
    title: "Subtract each column's mean",
    facts: { rows, columns: cols, "total variance": total / (rows - 1) },
    table: stepTable(["column", "mean"], names, (name, column) => [name, mean[column]]),
    snapshot: { centers },
  };
  if (!gram) return [centring];
  const covariance = { ...gram, data: gram.data.map((product) => product / (rows - 1)) };
  const table = stepTable(["column", ...names], names, (name, at) => [name, ...rowOf(covariance, at)]);
  const snapshot = { centers, covariances: [covariance] };
  return [centring, { kind: "covariance", title: "Covariance matrix", table, snapshot }];
}

export function componentSteps(model: Projection, facts: Step["facts"]): Step[] {
  const { componentNames, explainedVariance, explainedVarianceRatio: shares, state } = model;
  const axes = takeMatrixRows(state.axes, indices(model.nComponents));
  const variances = stepTable(["component", "variance", "share", "cumulative"], componentNames, (name, at) => {
    return [name, explainedVariance[at], shares[at], sum(shares.subarray(0, at + 1))];
  });
  const loadings = stepTable(["column", ...componentNames], columnNames(state.schema), (name, column) => {
    return [name, ...columnOf(axes, column)];
  });
  const centers = matrix(1, axes.cols, state.mean.slice());
  const snapshot = { centers, axes, values: explainedVariance.slice(), model: () => model };
  const title = "Eigenvalues: the variance along each component";
  return [
    { kind: "eigenvalues", title, facts: { ...facts, components: axes.rows }, table: variances },
    { kind: "components", title: "Eigenvectors: each column's loading", table: loadings, snapshot },
  ];
}
