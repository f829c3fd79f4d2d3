/** Choosing k. Inertia always falls as k grows, so the silhouette picks; the inertias are there for an elbow chart. */
import * as v from "valibot";
import { type Ks, ksOption } from "../../compute/cluster-options.js";
import { takePoints } from "../../compute/points.js";
import { bestOfKs } from "../../compute/scan-ks.js";
import { DataError } from "../../data/errors.js";
import type { Features } from "../../data/frame.js";
import { trainingRows } from "../../data/input.js";
import type { FitOptions } from "../../data/learner.js";
import { choice, integer, parseOptions } from "../../data/options.js";
import { gather } from "../../data/vector.js";
import { silhouetteSample, silhouetteScore } from "../../evaluation/silhouette.js";
import { kMeans } from "./k-means.js";
import type { KMeansModel } from "./model.js";
import { type KMeansOptions, kMeansEntries } from "./options.js";
import { consumerOf } from "./problem.js";

export interface ScanOptions extends Omit<KMeansOptions, "nClusters" | "init"> {
  /** The numbers of clusters to try, as a list or an inclusive range. By default 2 to 10, and on while that pays. */
  readonly ks?: Ks;
  readonly init?: "k-means++" | "random";
  /** The most rows on which the silhouette is taken. Every k is scored on the same ones. */
  readonly sampleSize?: number;
}

export interface ScanResult {
  readonly k: number;
  readonly inertia: number;
  /** Null where it is not defined: for one cluster, or as many clusters as rows. */
  readonly silhouette: number | null;
}

export interface KMeansScan {
  readonly results: readonly ScanResult[];
  /** The k with the highest silhouette, the smallest in a tie. */
  readonly bestK: number;
  /** The fit with `bestK` clusters. */
  readonly model: KMeansModel;
}

/** The mean of this many silhouettes has a standard error of about 0.005. */
const DEFAULT_SAMPLE_SIZE = 3000;
/** Silhouettes that differ by less than this are tied. */
const ROUNDING = 1e-9;
/** On data with no clusters, the silhouettes of neighbouring ks differ by less than this. */
const CLEAR_GAIN = 0.02;

export function scanKMeans(X: Features, options?: ScanOptions, fitOptions: FitOptions = {}): KMeansScan {
  const { ks, sampleSize, ...settings } = parseOptions("scanKMeans", scanSchema(), options);
  const { onStep, onProgress, ...passedOn } = fitOptions;
  const rows = trainingRows(X, consumerOf("scanKMeans"));
  const sample = silhouetteSample(rows.rows, sampleSize, settings.seed);
  const sampled = takePoints(rows, sample);
  const results: ScanResult[] = [];
  const fitK = (k: number) => {
    const model = kMeans({ ...settings, nClusters: k }).fit(rows, undefined, passedOn);
    const labels = gather(model.labels, sample);
    const clusters = new Set(labels).size;
    const defined = clusters > 1 && clusters < labels.length;
    const silhouette = defined ? silhouetteScore(sampled, labels, { metric: settings.metric }) : null;
    results.push({ k, inertia: model.inertia, silhouette });
    onStep?.({ kind: "scan", title: `k = ${k}`, facts: { k, inertia: model.inertia, silhouette } });
    return { model, score: silhouette ?? -Infinity };
  };
  const gain = (next: { score: number }, best: { score: number }) => next.score - best.score - ROUNDING;
  const best = bestOfKs<ReturnType<typeof fitK>>({
    ks,
    from: 2,
    rows: rows.rows,
    fitK,
    gain,
    clearGain: CLEAR_GAIN,
    onProgress,
  });
  if (!best) throw new DataError(`scanKMeans has only ${rows.rows} rows, too few for any k in the range. Lower ks.`);
  return { results, bestK: best.model.state.centers.rows, model: best.model };
}

function scanSchema() {
  const { nInit, maxIter, tol, metric, seed } = kMeansEntries();
  return v.strictObject({
    ks: v.optional(ksOption()),
    sampleSize: v.optional(integer({ min: 3 }), DEFAULT_SAMPLE_SIZE),
    init: v.optional(choice(["k-means++", "random"]), "k-means++"),
    nInit,
    maxIter,
    tol,
    metric,
    seed,
  });
}
