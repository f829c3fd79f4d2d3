/**
 * Mini-batch k-means (Sculley, Web-scale k-means clustering, 2010). Each centre is the running mean of every row that
 * has ever been given to it, so a batch costs batch × k × columns and can then be forgotten. Rows are never given out
 * again, which leaves the inertia a little above Lloyd's.
 *
 * A running mean cannot leave the place where it started, which would ruin a stream that arrives sorted. So a batch
 * that fits much worse than those before it is also clustered afresh with the old centres, and the better result kept.
 */
import * as v from "valibot";
import { takePoints } from "../../compute/points.js";
import type { Features } from "../../data/frame.js";
import { trainingRows } from "../../data/input.js";
import type { Labels } from "../../data/labels.js";
import { type FitOptions, learner } from "../../data/learner.js";
import { schemaWith, widen } from "../../data/narrowing.js";
import { integer, parseOptions } from "../../data/options.js";
import { Random } from "../../data/random.js";
import { sum } from "../../data/vector.js";
import { bestOfStarts } from "./k-means.js";
import { CentresModel, type CentresState } from "./model.js";
import { type KMeansOptions, type KMeansSettings, kMeansEntries, withClusterCount } from "./options.js";
import { checkCanStart, consumerOf, type Problem, problemOf, TRAITS, withRows } from "./problem.js";
import { rowSampler } from "./row-sampler.js";
import { absorb, regroup, type Summary, summarise } from "./summary.js";
import { batchStep } from "./tables.js";

export interface MiniBatchKMeansOptions extends Omit<KMeansOptions, "tol"> {
  /** The rows that `fit` draws for each step. */
  readonly batchSize?: number;
  /** The rows that `fit` draws to start from: three batches, or ten rows a cluster if that is more. */
  readonly initSize?: number;
  /** The most rows that `fit` draws, in multiples of the number of rows. */
  readonly maxIter?: number;
  /** `fit` stops once this many batches in a row have not lowered the smoothed inertia. */
  readonly maxNoImprovement?: number;
}

type Settings = ReturnType<typeof settingsOf>;

const KIND = "miniBatchKMeans";
/** Lloyd's algorithm makes the start, and regroups. Later batches refine it, so it need not finish. */
const ROUGHLY = { maxIter: 20, tol: 1e-4 };
/** A batch is regrouped if its inertia for its weight is this many times that of the rows before it. */
const SURPRISE = 1.25;

function settingsOf(options?: MiniBatchKMeansOptions) {
  const { nClusters, init, nInit, metric, seed } = kMeansEntries();
  const count = integer({ min: 1 });
  const schema = v.strictObject({
    nClusters,
    init,
    nInit,
    batchSize: v.optional(count, 1024),
    initSize: v.optional(count),
    maxIter: v.optional(count, 100),
    maxNoImprovement: v.optional(count, 10),
    metric,
    seed,
  });
  return withClusterCount(KIND, parseOptions(KIND, schema, options));
}

export function miniBatchKMeans(options?: MiniBatchKMeansOptions) {
  const settings = settingsOf(options);
  const { metric, seed } = settings;
  const fitWith =
    (method: typeof fitInBatches) =>
    (X: Features, _y?: Labels, fitOptions?: FitOptions): MiniBatchKMeansModel => {
      const rows = trainingRows(X, consumerOf(KIND, settings.init));
      const fitted = method(problemOf(KIND, metric, rows, fitOptions), settings, fitOptions);
      return new MiniBatchKMeansModel({ schema: rows.schema, metric, seed, ...fitted });
    };
  return learner({
    kind: KIND,
    task: "clustering",
    options: settings,
    traits: TRAITS,
    fit: fitWith(fitInBatches),
    /** Starts a model from the first batch of a stream, which needs at least `nClusters` rows. */
    partialFit: fitWith(fitWhole),
  });
}

type Fit = Summary & { nIter: number; converged: boolean };

function fitWhole(problem: Problem, settings: Settings, options?: FitOptions): Fit {
  const { centers, converged } = bestOfStarts(problem, { ...settings, ...ROUGHLY }, options);
  return { ...summarise(problem, centers), nIter: 1, converged };
}

function fitInBatches(problem: Problem, settings: Settings, options: FitOptions = {}): Fit {
  const { nClusters, batchSize, maxIter, maxNoImprovement, seed } = settings;
  const { rows } = problem.X;
  const initSize = Math.max(settings.initSize ?? Math.max(3 * batchSize, 10 * nClusters), nClusters);
  if (rows <= initSize) return fitWhole(problem, settings, options);
  checkCanStart(problem, nClusters);
  const drawRows = rowSampler(rows, problem.weights, Random.seeded(seed, KIND));
  const draw = (count: number) => withRows(problem, takePoints(problem.X, drawRows(count)));
  const maxBatches = Math.ceil((maxIter * rows) / batchSize);
  const trend = new Trend(Math.min(1, (2 * batchSize) / (rows + 1)));

  let summary: Summary = fitWhole(draw(initSize), settings);
  let batch = 0;
  while (batch < maxBatches && trend.stalledFor < maxNoImprovement) {
    const next = absorb(summary, draw(batchSize));
    const cost = (next.inertia - summary.inertia) / batchSize;
    trend.add(cost);
    summary = next;
    batch++;
    options.onStep?.(batchStep(problem, summary.centers, { batch, "inertia per row": cost }));
    options.onProgress?.(batch / maxBatches);
  }
  options.onProgress?.(1);
  return { ...summarise(problem, summary.centers), nIter: batch, converged: trend.stalledFor >= maxNoImprovement };
}

/** An exponentially weighted mean, and how long ago it was at its lowest. */
class Trend {
  stalledFor = 0;
  readonly #rate: number;
  #mean?: number;
  #lowest = Infinity;

  constructor(rate: number) {
    this.#rate = rate;
  }

  add(value: number): void {
    this.#mean = (this.#mean ?? value) * (1 - this.#rate) + value * this.#rate;
    this.stalledFor = this.#mean < this.#lowest ? 0 : this.stalledFor + 1;
    this.#lowest = Math.min(this.#lowest, this.#mean);
  }
}

export interface MiniBatchState extends CentresState, Summary {
  readonly seed: number;
}

/** After `partialFit`, `labels` and `sizes` are the last batch's, while `inertia` and `masses` cover every row seen. */
export class MiniBatchKMeansModel extends CentresModel<MiniBatchState> {
  readonly kind = KIND;

  /** The weight that each centre stands for. Under the cosine metric, the length of its rows' sum. */
  get masses(): Float64Array {
    return this.state.masses;
  }

  /** A new model that has also seen this batch. Clusters may be renumbered by a batch that is unlike the others. */
  partialFit(X: Features, _y?: Labels, options?: FitOptions): MiniBatchKMeansModel {
    const schema = schemaWith(this.state.schema, X);
    const batch = this.problemOf(X, options, schema);
    const state = { ...this.state, schema, centers: widen(this.state.centers, this.state.schema, schema) };
    if (batch.X.rows === 0) return this;
    let next = absorb(state, batch);
    if (isSurprising(state, next)) {
      const { metric, seed, centers } = state;
      const settings: KMeansSettings = {
        ...ROUGHLY,
        nClusters: centers.rows,
        init: "k-means++",
        nInit: 3,
        metric,
        seed,
      };
      const regrouped = regroup(state, batch, settings);
      if (regrouped.inertia < next.inertia) next = regrouped;
    }
    const nIter = state.nIter + 1;
    options?.onStep?.(batchStep(batch, next.centers, { batch: nIter, inertia: next.inertia }));
    options?.onProgress?.(1);
    return new MiniBatchKMeansModel({ ...state, ...next, nIter, converged: false });
  }
}

function isSurprising(before: Summary, after: Summary): boolean {
  const [oldMass, newMass] = [sum(before.masses), sum(after.masses)];
  const added = after.inertia - before.inertia;
  return newMass > oldMass && added * oldMass > SURPRISE * before.inertia * (newMass - oldMass);
}
