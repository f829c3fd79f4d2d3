/** PCA's working: the means, the covariance matrix, its eigenvalues and its eigenvectors. */

import { rowRange } from "../../compute/linalg/rows.js";
import type { SvdProblem } from "../../compute/linalg/svd.js";
import type { Rows } from "../../data/input.js";
import { matrix } from "../../data/matrix.js";
import { columnAt, type Schema } from "../../data/schema.js";
import type { Step } from "../../data/working.js";
import type { Projection } from "./model.js";

type Report = (step: Step) => void;

const MAX_ROWS = 20;
const MAX_COLUMNS = 8;

export function showCentring(
  report: Report,
  { rows, cols, schema }: Rows,
  mean: Float64Array,
  { total, gram }: SvdProblem,
): void {
  const names = firstNames(schema);
  report({
    kind: "centre",
    title: `Subtract each column's mean${shortened(cols)}`,
    facts: { rows, columns: cols, "total variance": total / (rows - 1) },
    table: { columns: ["column", "mean"], rows: names.map((name, column) => [name, mean[column]]) },
    snapshot: { centers: matrix(1, cols, mean.slice()) },
  });
  if (!gram || cols > MAX_COLUMNS) return;
  const covariances = gram.data.map((product) => product / (rows - 1));
  report({
    kind: "covariance",
    title: "Covariance matrix",
    table: {
      columns: ["column", ...names],
      rows: names.map((name, at) => [name, ...covariances.subarray(at * cols, (at + 1) * cols)]),
    },
    snapshot: { centers: matrix(1, cols, mean.slice()), covariances: [matrix(cols, cols, covariances)] },
  });
}

export function showComponents(report: Report, model: Projection, facts: Step["facts"]): void {
  const { componentNames, explainedVariance, explainedVarianceRatio } = model;
  const { axes, mean, schema } = model.state;
  const { rows: count, cols, data } = rowRange(axes, 0, model.nComponents);
  let cumulative = 0;
  const variances = componentNames.slice(0, MAX_ROWS).map((name, at) => {
    cumulative += explainedVarianceRatio[at];
    return [name, explainedVariance[at], explainedVarianceRatio[at], cumulative];
  });
  report({
    kind: "eigenvalues",
    title: `Eigenvalues: the variance along each component${shortened(count)}`,
    facts: { ...facts, components: count },
    table: { columns: ["component", "variance", "share", "cumulative"], rows: variances },
  });
  const shown = componentNames.slice(0, MAX_COLUMNS);
  report({
    kind: "components",
    title: `Eigenvectors: each column's loading${shortened(cols)}`,
    table: {
      columns: ["column", ...shown],
      rows: firstNames(schema).map((name, column) => [name, ...shown.map((_, at) => data[at * cols + column])]),
    },
    snapshot: {
      centers: matrix(1, cols, mean.slice()),
      axes: matrix(count, cols, data.slice()),
      values: explainedVariance.slice(),
      model: () => model,
    },
  });
}

function firstNames(schema: Schema): string[] {
  return Array.from({ length: Math.min(schema.width, MAX_ROWS) }, (_, column) => columnAt(schema, column).name);
}

function shortened(count: number): string {
  return count > MAX_ROWS ? ` (first ${MAX_ROWS} of ${count})` : "";
}
