/** Numbers: within a class, each column is a normal distribution with that class's mean and variance. */
import { addMoments, type Moments, poolMoments, variancesOf } from "../../compute/moments.js";
import { DataError } from "../../data/errors.js";
import { type Frame, toFrame } from "../../data/frame.js";
import { checkCells, type Rows } from "../../data/input.js";
import { takeColumns } from "../../data/reshape.js";
import { allFinite } from "../../data/vector.js";
import { normalRowSums } from "./fast/row-sums.js";
import { type Batch, carryOver, type LogLikelihood } from "./likelihood.js";

export interface GaussianTally extends Moments {
  readonly type: "gaussian";
  readonly columns: Int32Array;
}

type Spread = { readonly varSmoothing: number; readonly ddof: number };

/** Weights that add up to one row, give or take rounding, have no sample variance. */
const WEIGHT_TOLERANCE = 1e-9;

export function addGaussian(earlier: GaussianTally, batch: Batch): GaussianTally {
  const [weights, means, squares] = [earlier.weights, earlier.means, earlier.squares].map((table) =>
    carryOver(table, batch),
  );
  const numbers = numbersOf(batch.X, earlier.columns);
  const moments = addMoments({ weights, means, squares }, numbers, batch.weights, batch.codes);
  if (allFinite(moments.means.data) && allFinite(moments.squares.data)) return { ...earlier, ...moments };
  checkCells(numbers, { kind: "naive Bayes", traits: { gaps: true } });
  throw new DataError("Some column's values are too large to square. Divide them by a constant first.");
}

/**
 * Each variance is raised by a share of its own column's overall variance, so that it is never 0 and a column in
 * large units cannot drown a small one. A class with no value in a column takes the overall distribution.
 */
export function gaussianParameters(moments: Moments, { varSmoothing, ddof }: Spread) {
  const { cols } = moments.means;
  const overall = poolMoments(moments);
  const overallVariances = variancesOf(overall);
  const isKnown = (cell: number) => moments.weights.data[cell] > 0;
  const means = moments.means.data.map((mean, cell) => (isKnown(cell) ? mean : overall.means.data[cell % cols]));
  const variances = variancesOf(moments).map((variance, cell) => {
    const [rows, ofColumn] = [moments.weights.data[cell], overallVariances[cell % cols]];
    const correction = rows > ddof + WEIGHT_TOLERANCE ? rows / (rows - ddof) : 1;
    return isKnown(cell) ? variance * correction + varSmoothing * ofColumn : ofColumn;
  });
  return { means, variances };
}

/** ln N(x; μ, σ²) = -½ ln(2πσ²) - (x - μ)² / 2σ². A constant column says nothing, so it adds 0. */
export function gaussianLikelihood(tally: GaussianTally, spread: Spread): LogLikelihood {
  const { means, variances } = gaussianParameters(tally, spread);
  const peaks = variances.map((variance) => (variance > 0 ? -0.5 * Math.log(2 * Math.PI * variance) : 0));
  const sharpness = variances.map((variance) => (variance > 0 ? Math.SQRT1_2 / Math.sqrt(variance) : 0));
  const table = (cells: Float64Array) => ({ ...tally.means, data: cells });
  const addRowSums = normalRowSums(table(means), table(sharpness), table(peaks));
  return (rows, scores) => addRowSums(numbersOf(rows, tally.columns), scores);
}

function numbersOf(rows: Rows, columns: Int32Array): Frame {
  const all = toFrame(rows);
  return columns.length === all.cols ? all : takeColumns(all, columns);
}
