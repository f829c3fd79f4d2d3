/** Choosing the number of clusters, and showing how it was chosen. */
import { scanGaussianMixture } from "../algorithms/em/em.js";
import { scanKMeans } from "../algorithms/k-means/k-means.js";
import { DataError } from "../data/errors.js";
import { type Features, rowCount } from "../data/frame.js";
import type { FitOptions } from "../data/learner.js";
import type { Block } from "../report/document.js";
import { defined, type Settings } from "./settings.js";

export interface Scan {
  readonly bestK: number;
  readonly measure: "silhouette" | "bic";
  readonly results: readonly { readonly k: number; readonly value: number | null; readonly collapsed?: boolean }[];
}

/** A silhouette needs two clusters, and more rows than clusters. */
const FEWEST_ROWS = 3;
const COLLAPSED = "collapsed onto too few values, so its BIC means little";

export function scanMixtures(X: Features, settings: Settings, watching: FitOptions): Scan {
  const { bestK, results } = scanGaussianMixture(X, settings, watching);
  return { bestK, measure: "bic", results: results.map((result) => ({ ...result, value: result.bic })) };
}

export function scanCentres(X: Features, { seed, metric }: Settings, watching: FitOptions): Scan {
  const scan = rowCount(X) < FEWEST_ROWS ? undefined : scanKMeans(X, defined({ seed, metric }), watching);
  if (!scan?.results.some(({ silhouette }) => silhouette !== null)) {
    throw new DataError(
      "The rows are too few or too alike to choose a number of clusters. Add --set nClusters=NUMBER.",
    );
  }
  const results = scan.results.map((result) => ({ ...result, value: result.silhouette }));
  return { bestK: scan.bestK, measure: "silhouette", results };
}

export function scanTable({ measure, results, bestK }: Scan): Block {
  return {
    type: "table",
    title: "Numbers of clusters tried",
    columns: ["k", measure, ""],
    rows: results.map(({ k, value, collapsed }) => [
      k,
      value,
      [k === bestK && "chosen", collapsed && COLLAPSED].filter(Boolean).join(", "),
    ]),
  };
}

export function scanChart({ measure, results, bestK }: Scan): Block {
  const scored = results.filter(({ k, value, collapsed }) => value !== null && (!collapsed || k === bestK));
  const series = [{ name: measure, x: scored.map(({ k }) => k), y: scored.map(({ value }) => Number(value)) }];
  const chart = {
    kind: "lines",
    xLabel: "clusters",
    yLabel: measure,
    series,
    mark: { label: "chosen", x: bestK },
  } as const;
  return { type: "chart", title: "Choosing the number of clusters", chart };
}
