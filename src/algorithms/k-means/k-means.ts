/**
 * k-means: k centres that make the inertia, Σ weight × |row - nearest centre|², small.
 *
 * Lloyd's algorithm (Least squares quantization in PCM, 1982) gives each row to its nearest centre, moves each centre
 * to the mean of its rows, and repeats. Neither step can raise the inertia, so it settles, though only in a local
 * minimum: hence careful starts, and the best of several. A round costs at most rows × k × columns.
 *
 * It finds round clusters of similar spread. It cuts long or nested shapes apart, follows outliers, and is ruled by
 * the column with the largest units unless the columns are scaled.
 */
import { bestOfStarts } from "../../compute/clustering/starts.js";
import { defineLearner } from "../../data/define-learner.js";
import type { Features } from "../../data/frame.js";
import type { FitOptions } from "../../data/learner.js";
import { inputSchema } from "../../data/narrowing.js";
import { Random } from "../../data/random.js";
import type { Trace } from "../../data/trace.js";
import { type Partition, withPartition } from "./fast/partition.js";
import { type Clustering, KMeansModel } from "./model.js";
import { kMeansOptions, type ScanOptions, type Settings, settle } from "./options.js";
import { checkCanStart, doorOf, type MetricRows, metricRows, traitsOf } from "./rows.js";
import { type KMeansScan, scanWith, silhouetteCount } from "./scan.js";
import { seeder } from "./seeding.js";
import { assignmentSteps, progressAt, resultStep, roundStep, startStep } from "./working.js";

function lloyd(data: MetricRows, partition: Partition, settings: Settings, trace: Trace): Clustering {
  const { maxIter, tol, startRows } = settings;
  trace.step(() => startStep(data, partition.copyCentres(), startRows));
  for (let round = 1; ; round++) {
    const moved = partition.assignRows();
    trace.step(() => assignmentSteps(data, partition, `Round ${round}`));
    const refilled = partition.refillEmptyClusters();
    const shift = moved + refilled > 0 ? partition.moveCentresToMeans() : 0;

    trace.progress(progressAt(round, maxIter));
    trace.step(() => roundStep(data, partition.copy(), { round, moved, refilled, shift }));
    const converged = refilled === 0 && shift <= tol * partition.meanVariance();
    if (!converged && round < maxIter) continue;
    const result = partition.result();
    if (shift > 0) trace.step(() => assignmentSteps(data, partition, "To finish"));
    return { ...result, nIter: round, converged };
  }
}

/** Divides rows into clusters, each gathered round a centre. */
export const kMeans = /* @__PURE__ */ defineLearner({
  kind: "kMeans",
  name: "k-means",
  task: "clustering",
  summary: "Gives each row to its nearest centre, moves each centre to the mean of its rows, and repeats.",
  options: kMeansOptions,
  settle: (options): Settings => settle("kMeans", options),
  traits: traitsOf,
  door: doorOf,
  standIn: ({ inBatches }) => (inBatches ? "mini-batch-k-means" : undefined),
  clusterCount: /* @__PURE__ */ silhouetteCount(scanKMeans),
  fit({ X, weights, trace }, settings) {
    const best = cluster(metricRows("kMeans", settings.metric, X, weights), settings, trace);
    return new KMeansModel({ schema: X.schema, metric: settings.metric, ...best });
  },
});

/** Fits each number of clusters, and picks the one with the highest silhouette. */
export function scanKMeans(X: Features, options?: ScanOptions, fitOptions?: FitOptions): KMeansScan {
  return scanWith(kMeans, X, options, fitOptions);
}

/** A later start must win by more than rounding, or it would only renumber the same clusters. */
const CLEARLY_LOWER = 1 - 1e-10;

export function cluster(data: MetricRows, settings: Settings, trace?: Trace): Clustering {
  checkCanStart(data, settings.nClusters);
  const starts = typeof settings.init === "string" && !settings.startRows ? settings.nInit : 1;
  // The mean variance is over the input's columns, the empty ones too.
  const tol = settings.tol * (data.X.cols / inputSchema(data.source.schema).width);
  const random = Random.seeded(settings.seed, "kMeans");
  const { best, start } = withPartition(data, settings.nClusters, starts, (partition) => {
    const drawCentres = seeder(data, partition, settings);
    const run = (part: Trace) => {
      partition.startFrom(drawCentres(random));
      return lloyd(data, partition, { ...settings, tol }, part);
    };
    return bestOfStarts(starts, run, (next, kept) => next.inertia < kept.inertia * CLEARLY_LOWER, trace);
  });
  trace?.step(() => resultStep(data, best, start, starts));
  return best;
}
