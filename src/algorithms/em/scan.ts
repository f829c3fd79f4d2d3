/** Choosing the number of components. More always fit better, so each fit is charged for its parameters. */
import * as v from "valibot";
import { type Ks, ksOption } from "../../compute/cluster-options.js";
import { bestOfKs } from "../../compute/scan-ks.js";
import { DataError } from "../../data/errors.js";
import type { Features } from "../../data/frame.js";
import { trainingFrame } from "../../data/input.js";
import type { FitOptions } from "../../data/learner.js";
import { choice, parseOptions } from "../../data/options.js";
import { isCollapsed } from "./collapse.js";
import { gaussianMixture } from "./em.js";
import { criteria, type GaussianMixtureModel } from "./model.js";
import { CONSUMER, commonEntries, type GaussianMixtureOptions } from "./options.js";
import { problemOf } from "./problem.js";

export interface GaussianMixtureScanOptions
  extends Pick<GaussianMixtureOptions, keyof ReturnType<typeof commonEntries>> {
  /** The numbers of components to try, as a list or an inclusive range. By default 1 to 10, and on while that pays. */
  readonly ks?: Ks;
  /** What picks the best: "bic" by default, which asks more of each added component than "aic" does. */
  readonly criterion?: "bic" | "aic";
}

export interface GaussianMixtureScanResult {
  readonly k: number;
  readonly bic: number;
  readonly aic: number;
  /** The mean over the rows. */
  readonly logLikelihood: number;
  readonly converged: boolean;
  /** A component has gone flat, on a few rows or on equal values, so the likelihood says more of the floor than the data. */
  readonly collapsed: boolean;
}

export interface GaussianMixtureScan {
  readonly results: readonly GaussianMixtureScanResult[];
  /** The k with the lowest criterion, the smallest in a tie. A collapsed fit wins only if all are. */
  readonly bestK: number;
  /** The fit with `bestK` components. */
  readonly model: GaussianMixtureModel;
}

/** In the criterion, for each row. More bells fit any shape a little better; parting two real clusters gains more. */
const CLEAR_GAIN = 0.1;

export function scanGaussianMixture(
  X: Features,
  options?: GaussianMixtureScanOptions,
  fitOptions: FitOptions = {},
): GaussianMixtureScan {
  const schema = v.strictObject({
    ks: v.optional(ksOption()),
    criterion: v.optional(choice(["bic", "aic"]), "bic"),
    ...commonEntries(),
  });
  const { ks, criterion, ...settings } = parseOptions("scanGaussianMixture", schema, options);
  const { onStep, onProgress, ...passedOn } = fitOptions;
  const points = trainingFrame(X, CONSUMER);
  const { floors } = problemOf(points, { ...settings, nComponents: 1 });
  const results: GaussianMixtureScanResult[] = [];
  const fitK = (k: number) => {
    const model = gaussianMixture({ ...settings, nComponents: k }).fit(points, undefined, passedOn);
    const result = resultOf(model, floors);
    results.push(result);
    onStep?.({ kind: "scan", title: `k = ${k}`, facts: { ...result } });
    return { model, ...result };
  };
  const gain = (next: GaussianMixtureScanResult, best: GaussianMixtureScanResult) => {
    if (next.collapsed !== best.collapsed) return best.collapsed ? Infinity : -Infinity;
    return (best[criterion] - next[criterion]) / points.rows;
  };
  const best = bestOfKs<ReturnType<typeof fitK>>({
    ks,
    from: 1,
    rows: points.rows,
    fitK,
    gain,
    clearGain: CLEAR_GAIN,
    onProgress,
  });
  if (!best)
    throw new DataError(`scanGaussianMixture has only ${points.rows} rows, too few for any k in the range. Lower ks.`);
  return { results, bestK: best.k, model: best.model };
}

function resultOf(model: GaussianMixtureModel, floors: Float64Array): GaussianMixtureScanResult {
  const { weights, labels, converged } = model;
  const logLikelihood = model.logLikelihoods[model.nIter - 1];
  const { bic, aic } = criteria(logLikelihood * labels.length, model.nParameters, labels.length);
  return { k: weights.length, bic, aic, logLikelihood, converged, collapsed: isCollapsed(model, floors) };
}
