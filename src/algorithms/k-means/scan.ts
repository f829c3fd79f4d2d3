/** Choosing k. Inertia always falls as k grows, so the silhouette picks; the inertias are there for an elbow chart. */
import * as v from "valibot";
import { type Scan, scanKs, watchersOf } from "../../compute/clustering/scan.js";
import { takePoints } from "../../compute/geometry/points.js";
import type { ClusterCount } from "../../data/abilities.js";
import { type Features, rowCount } from "../../data/frame.js";
import { trainingRows } from "../../data/input.js";
import type { FitOptions, LearnerOf } from "../../data/learner.js";
import { parseOptions } from "../../data/options.js";
import { gather } from "../../data/vector.js";
import { silhouetteSample, silhouetteScore } from "../../evaluation/silhouette.js";
import { CLEAR_GAIN, cannotChoose, FEWEST_ROWS, silhouetteGain } from "../../evaluation/silhouette-count.js";
import type { KMeansModel } from "./model.js";
import { type KMeansOptions, type ScanOptions, scanOptions } from "./options.js";
import { consumerOf } from "./rows.js";

export interface ScanResult {
  readonly k: number;
  readonly inertia: number;
  /** Null where it is not defined: for one cluster, or as many clusters as rows. */
  readonly silhouette: number | null;
}

export type KMeansScan = Scan<ScanResult, KMeansModel>;

export function scanWith(
  kMeans: (options: KMeansOptions) => Pick<LearnerOf<"clustering", KMeansModel>, "fit">,
  X: Features,
  options?: ScanOptions,
  fitOptions?: FitOptions,
): KMeansScan {
  const { ks, sampleSize, ...settings } = parseOptions("scanKMeans", v.strictObject(scanOptions()), options);
  const rows = trainingRows(X, consumerOf("scanKMeans"));
  const sample = silhouetteSample(rows.rows, sampleSize, settings.seed);
  const sampled = takePoints(rows, sample);
  const fitK = (k: number, passedOn: FitOptions) => {
    const model = kMeans({ ...settings, nClusters: k }).fit(rows, undefined, passedOn);
    const labels = gather(model.labels, sample);
    const clusters = new Set(labels).size;
    const defined = clusters > 1 && clusters < labels.length;
    const silhouette = defined ? silhouetteScore(sampled, labels, { metric: settings.metric }) : null;
    return { model, result: { k, inertia: model.inertia, silhouette } };
  };
  const gain = (next: ScanResult, best: ScanResult) => silhouetteGain(next.silhouette, best.silhouette);
  return scanKs("scanKMeans", { ks, from: 2, rows: rows.rows, fitK, gain, clearGain: CLEAR_GAIN }, fitOptions);
}

export function silhouetteCount(
  scanKMeans: (X: Features, options: ScanOptions, fit: FitOptions) => KMeansScan,
): ClusterCount {
  return {
    option: "nClusters",
    measure: "silhouette",
    merit: "the highest silhouette",
    scan(prepared, { nClusters, init, startRows, metric, seed }, trace) {
      if (nClusters !== undefined || typeof init === "object" || startRows !== undefined) return undefined;
      const X = prepared();
      const scan =
        rowCount(X) < FEWEST_ROWS ? undefined : scanKMeans(X, { metric, seed } as ScanOptions, watchersOf(trace));
      if (scan?.results.some(({ silhouette }) => silhouette !== null)) {
        return {
          ...scan,
          results: scan.results.map((result) => ({ ...result, value: result.silhouette })),
          model: undefined,
        };
      }
      throw cannotChoose();
    },
  };
}
