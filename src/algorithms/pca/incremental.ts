/**
 * PCA a batch at a time (Ross, Lim, Lin and Yang, Incremental learning for robust visual tracking, 2008).
 *
 * The rows seen so far scatter just as the axes do when each is stretched by its singular value. So the new axes are
 * those of a short stack: the stretched axes, the centred batch, and one row for the gap between the two means.
 * That is exact as long as no axis is dropped, so the model keeps many more of them than it shows.
 */
import { addMultiple, dot, rowRange, scaleBy, stackRows } from "../../compute/linalg/rows.js";
import { scatter } from "../../compute/linalg/scatter.js";
import { type SvdProblem, svd } from "../../compute/linalg/svd.js";
import { type Features, type Frame, frame } from "../../data/frame.js";
import { checkCells, predictionRows, type Rows, trainingWeights } from "../../data/input.js";
import type { Labels } from "../../data/labels.js";
import { type FitOptions, learner } from "../../data/learner.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { schemaWith, widen, widenVector } from "../../data/narrowing.js";
import { DEFAULT_SEED, parseOptions } from "../../data/options.js";
import { isSparse, toDense } from "../../data/sparse.js";
import { type Axes, principalAxes } from "./axes.js";
import { type Centring, centreColumns, MOST_SQUARES, unsquarable } from "./centring.js";
import { Projection, type ProjectionState } from "./model.js";
import {
  checkShape,
  consumerOf,
  type IncrementalPcaOptions,
  incrementalPcaOptions,
  isShare,
  rowsToFit,
  TRAITS,
} from "./options.js";
import { showComponents } from "./working.js";

const KIND = "incrementalPca";
/** With no more columns than this, nothing is ever dropped. */
const MIN_KEPT_AXES = 128;
/** A batch of 16 MB makes the work on its stack's axes a small part of the whole. */
const BATCH_CELLS = 2 ** 21;
const MIN_BATCH_ROWS = 256;

export interface IncrementalState extends ProjectionState {
  readonly nComponents?: number;
}

export function incrementalPca(options?: IncrementalPcaOptions) {
  const settings = parseOptions(KIND, incrementalPcaOptions(), options);
  const { nComponents, whiten, batchSize } = settings;
  const start = (rows: Rows, fitOptions?: FitOptions, size?: number) => {
    const { schema, cols } = rows;
    const [mean, axes, variances] = [new Float64Array(cols), matrix(0, cols), new Float64Array(0)];
    const blank = { schema, mean, axes, variances, totalVariance: 0, nSamples: 0, whiten, nComponents };
    return learn(blank, rows, fitOptions, size);
  };
  return learner({
    kind: KIND,
    task: "transform",
    options: settings,
    traits: TRAITS,
    fit(X: Features, _y?: Labels, fitOptions?: FitOptions): IncrementalPcaModel {
      const rows = rowsToFit(KIND, X, nComponents);
      checkShape(KIND, rows, nComponents);
      return start(rows, fitOptions, batchSize);
    },
    partialFit(X: Features, _y?: Labels, fitOptions?: FitOptions): IncrementalPcaModel {
      const rows = rowsToFit(KIND, X, nComponents);
      checkShape(KIND, { rows: Infinity, cols: rows.cols }, nComponents);
      return start(rows, fitOptions);
    },
  });
}

export class IncrementalPcaModel extends Projection<IncrementalState> {
  readonly kind = KIND;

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
    return learn({ ...state, schema, mean, axes }, rows, options);
  }
}

function learn(before: IncrementalState, X: Rows, options: FitOptions = {}, batchSize?: number): IncrementalPcaModel {
  trainingWeights(options, X.rows, consumerOf(KIND));
  // Checked here, since an error from within a batch would miscount the rows.
  if (!isSparse(X)) checkCells(X, consumerOf(KIND));
  const size = batchSize ?? Math.max(MIN_BATCH_ROWS, Math.floor(BATCH_CELLS / X.cols));
  let model = new IncrementalPcaModel(before);
  for (let first = 0; first < X.rows; first += size) {
    const end = Math.min(first + size, X.rows);
    model = new IncrementalPcaModel({ ...before, ...withBatch(model.state, denseBatch(X, first, end)) });
    if (options.onStep) showComponents(options.onStep, model, { "rows seen": model.nSamples });
    options.onProgress?.(end / X.rows);
  }
  return model;
}

function denseBatch(X: Rows, first: number, end: number): Frame {
  if (!isSparse(X)) return frame(rowRange(X, first, end));
  return frame(toDense({ ...X, rows: end - first, indptr: X.indptr.subarray(first, end + 1) }));
}

function withBatch(state: IncrementalState, batch: Frame): Axes {
  const { rows, cols } = batch;
  const own = centreColumns(KIND, batch, rows >= cols);
  const nSamples = state.nSamples + rows;
  const gap = own.mean.map((value, column) => value - state.mean[column]);
  const mean = state.mean.map((value, column) => value + gap[column] * (rows / nSamples));
  const gapRow = gap.map((value) => value * Math.sqrt((state.nSamples * rows) / nSamples));
  const total = state.totalVariance * Math.max(state.nSamples - 1, 0) + own.centred.total + dot(gapRow, gapRow);
  if (total > MOST_SQUARES) throw unsquarable(KIND, total);
  const stack = stacked(stretchedAxes(state, gapRow), batch, own);
  const decomposition = svd({ ...stack, total }, { count: axesToKeep(state, nSamples) }, "full", DEFAULT_SEED);
  return principalAxes(decomposition, mean, nSamples, total);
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

/** The summary above the centred batch. A tall batch's products are already known, so only the summary's are added. */
function stacked(summary: Matrix, batch: Matrix, { mean, centred: { gram } }: Centring): Omit<SvdProblem, "total"> {
  const { cols } = batch;
  const points = stackRows(summary, batch);
  for (let at = summary.data.length; at < points.data.length; at += cols) {
    for (let column = 0; column < cols; column++) points.data[at + column] -= mean[column];
  }
  if (gram) addMultiple(gram.data, 1, scatter(summary).products.data);
  return { points, centre: new Float64Array(cols), gram };
}
