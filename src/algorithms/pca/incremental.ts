/**
 * PCA a batch at a time (Ross, Lim, Lin and Yang, Incremental learning for robust visual tracking, 2008).
 *
 * The rows seen so far scatter just as the axes do when each is stretched by its singular value. So the new axes are
 * those of a short stack: the stretched axes, the centred batch, and one row for the gap between the two means.
 * That is exact as long as no axis is dropped, so the model keeps many more of them than it shows.
 */
import { subtractFromRows } from "../../compute/linalg/origin.js";
import { addMultiple, dot, rowRange, scaleBy, stackRows } from "../../compute/linalg/rows.js";
import { scatter } from "../../compute/linalg/scatter.js";
import { pointRange } from "../../compute/linalg/shifted.js";
import { svd } from "../../compute/linalg/svd.js";
import { defineLearner, type Training } from "../../data/define-learner.js";
import { type Features, type Frame, frame } from "../../data/frame.js";
import { checkCells, predictionRows, trainingWeights } from "../../data/input.js";
import type { Labels } from "../../data/labels.js";
import type { FitOptions } from "../../data/learner.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { schemaWith, widen, widenVector } from "../../data/narrowing.js";
import { DEFAULT_SEED, type Parsed } from "../../data/options.js";
import { isSparse, toDense } from "../../data/sparse.js";
import { Trace } from "../../data/trace.js";
import { MOST_SQUARES, surveyColumns, unsquarable } from "./fast/centring.js";
import { type Axes, Projection, type ProjectionState } from "./model.js";
import {
  checkShape,
  consumerOf,
  doorOf,
  incrementalPcaOptions,
  isShare,
  suggestComponents,
  TRAITS,
} from "./options.js";
import { principalAxes } from "./pca.js";
import { componentSteps } from "./working.js";

const KIND = "incrementalPca";
/** With no more columns than this, nothing is ever dropped. */
const MIN_KEPT_AXES = 128;
/** A batch of 16 MB makes the work on its stack's axes a small part of the whole. */
const BATCH_CELLS = 2 ** 21;
const MIN_BATCH_ROWS = 256;

export interface IncrementalState extends ProjectionState {
  readonly nComponents?: number;
}

type Settings = Parsed<ReturnType<typeof incrementalPcaOptions>>;

function withBatch(state: IncrementalState, batch: Frame): Axes {
  const { rows, cols } = batch;
  const own = surveyColumns(KIND, batch, rows >= cols ? "exact" : "none");
  const { gram, total: ownTotal } = own.less(own.mean);
  const nSamples = state.nSamples + rows;
  const gap = own.mean.map((value, column) => value - state.mean[column]);
  const mean = state.mean.map((value, column) => value + gap[column] * (rows / nSamples));
  const gapRow = gap.map((value) => value * Math.sqrt((state.nSamples * rows) / nSamples));
  const total = state.totalVariance * Math.max(state.nSamples - 1, 0) + ownTotal + dot(gapRow, gapRow);
  if (total > MOST_SQUARES) throw unsquarable(KIND, total);

  const summary = stretchedAxes(state, gapRow);
  const points = stackRows(summary, batch);
  subtractFromRows(batch, own.mean, rowRange(points, summary.rows).data);
  // A tall batch's products are already known, so only the summary's are added.
  if (gram) addMultiple(gram.data, 1, scatter(summary).products.data);
  const stack = { points, centre: new Float64Array(cols), gram, total };
  return principalAxes(svd(stack, { count: axesToKeep(state, nSamples) }, "full", DEFAULT_SEED), mean, nSamples, total);
}

/** PCA for rows that come in batches, or do not fit in memory. */
export const incrementalPca = defineLearner({
  kind: KIND,
  name: "incremental-pca",
  task: "transform",
  summary: "Finds the directions in which the rows vary most, updating them with each batch.",
  options: incrementalPcaOptions,
  traits: TRAITS,
  door: ({ nComponents }) => doorOf(KIND, nComponents),
  suggest: suggestComponents,
  fit(training, options) {
    checkShape(KIND, training.X, options.nComponents);
    return learn(blank(training, options), training, options.batchSize);
  },
  partialFit(training: Training<"transform">, options: Settings) {
    checkShape(KIND, { rows: Infinity, cols: training.X.cols }, options.nComponents);
    return learn(blank(training, options), training);
  },
});

/** Principal components that can take in another batch. */
export class IncrementalPcaModel extends Projection<IncrementalState> {
  readonly kind = KIND;

  /** The number of components that are kept. */
  get nComponents(): number {
    const { nComponents, variances, totalVariance } = this.state;
    if (!isShare(nComponents)) return nComponents ?? variances.length;
    let [count, explained] = [1, variances[0]];
    while (variances[count] > 0 && explained <= nComponents * totalVariance) explained += variances[count++];
    return count;
  }

  /** A model that has also seen these rows. */
  partialFit(X: Features, _y?: Labels, options?: FitOptions): IncrementalPcaModel {
    const { state } = this;
    const schema = schemaWith(state.schema, X);
    const rows = predictionRows(X, schema, consumerOf(KIND));
    const [mean, axes] = [widenVector(state.mean, state.schema, schema), widen(state.axes, state.schema, schema)];
    trainingWeights(options, rows.rows, consumerOf(KIND));
    return learn({ ...state, schema, mean, axes }, { X: rows, trace: new Trace(options) });
  }
}

function blank({ X }: Training, { whiten, nComponents }: Settings): IncrementalState {
  const [mean, axes, variances] = [new Float64Array(X.cols), matrix(0, X.cols), new Float64Array(0)];
  return { schema: X.schema, mean, axes, variances, totalVariance: 0, nSamples: 0, whiten, nComponents };
}

function learn(before: IncrementalState, { X, trace }: Training, batchSize?: number): IncrementalPcaModel {
  // Checked here, since an error from within a batch would miscount the rows.
  if (!isSparse(X)) checkCells(X, consumerOf(KIND));
  const size = batchSize ?? Math.max(MIN_BATCH_ROWS, Math.floor(BATCH_CELLS / X.cols));
  let model = new IncrementalPcaModel(before);
  for (let first = 0; first < X.rows; first += size) {
    const batch = pointRange(X, first, size);
    const axes = withBatch(model.state, frame(isSparse(batch) ? toDense(batch) : batch));
    model = new IncrementalPcaModel({ ...before, ...axes });
    trace.step(() => componentSteps(model, { "rows seen": model.nSamples }));
    trace.progress((first + batch.rows) / X.rows);
  }
  return model;
}

function axesToKeep({ nComponents, mean }: IncrementalState, nSamples: number): number {
  const rank = Math.min(nSamples, mean.length);
  if (nComponents === undefined || isShare(nComponents)) return rank;
  return Math.max(nComponents, Math.min(rank, Math.max(MIN_KEPT_AXES, 2 * nComponents)));
}

/** Each axis times its singular value, and then one more row. */
function stretchedAxes({ axes, variances, nSamples }: Axes, last: Float64Array): Matrix {
  const stretched = stackRows(axes, matrix(1, axes.cols, last));
  for (const [at, variance] of variances.entries()) scaleBy(rowOf(stretched, at), Math.sqrt(variance * (nSamples - 1)));
  return stretched;
}
