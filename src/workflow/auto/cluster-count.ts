/** Choosing the number of clusters. */
import { scanGaussianMixture } from "../../algorithms/em/em.js";
import { scanKMeans } from "../../algorithms/k-means/k-means.js";
import { DataError } from "../../data/errors.js";
import { type Features, rowCount } from "../../data/frame.js";
import type { FitOptions } from "../../data/learner.js";
import { say, setting } from "../../data/message.js";
import type { Settings } from "./algorithms.js";

export interface Scan {
  readonly bestK: number;
  readonly measure: "silhouette" | "bic";
  readonly results: readonly { readonly k: number; readonly value: number | null; readonly collapsed?: boolean }[];
}

/** A silhouette needs two clusters, and more rows than clusters. */
const FEWEST_ROWS = 3;

export function scanMixtures(X: Features, settings: Settings, watching: FitOptions): Scan {
  const { bestK, results } = scanGaussianMixture(X, settings, watching);
  return { bestK, measure: "bic", results: results.map((result) => ({ ...result, value: result.bic })) };
}

export function scanCentres(X: Features, { seed, metric }: Settings, watching: FitOptions): Scan {
  const scan =
    rowCount(X) < FEWEST_ROWS
      ? undefined
      : scanKMeans(X, { seed, metric } as Parameters<typeof scanKMeans>[1], watching);
  if (!scan?.results.some(({ silhouette }) => silhouette !== null)) {
    throw new DataError(
      say`The rows are too few or too alike to choose a number of clusters. Add ${setting("nClusters")}.`,
    );
  }
  const results = scan.results.map((result) => ({ ...result, value: result.silhouette }));
  return { bestK: scan.bestK, measure: "silhouette", results };
}
