/** Chooses a clusterer's `nClusters` by the silhouette, under the clusterer's own metric. */
import { scanKs, watchersOf } from "../compute/clustering/scan.js";
import type { Metric } from "../compute/geometry/metrics.js";
import type { ClusterCount, ScanResult, Settings } from "../data/abilities.js";
import { DataError } from "../data/errors.js";
import { type Features, rowCount, takeRows } from "../data/frame.js";
import type { Fitted } from "../data/learner.js";
import { say, setting } from "../data/message.js";
import { DEFAULT_SEED } from "../data/options.js";
import { silhouetteSample, silhouetteScore } from "./silhouette.js";

/** The silhouette's time grows with the square of the rows. */
const SAMPLE_ROWS = 2000;
/** Silhouettes that differ by less than this are tied. */
const ROUNDING = 1e-9;
/** On data with no clusters, the silhouettes of neighbouring ks differ by less than this. */
export const CLEAR_GAIN = 0.02;
/** A silhouette needs two clusters, and more rows than clusters. */
export const FEWEST_ROWS = 3;

/** How much better one silhouette is than the best so far. Null is one that is not defined. */
export function silhouetteGain(next: number | null, best: number | null): number {
  return (next ?? -Infinity) - (best ?? -Infinity) - ROUNDING;
}

export function cannotChoose(): DataError {
  return new DataError(
    say`The rows are too few or too alike to choose a number of clusters. Add ${setting("nClusters")}.`,
  );
}

interface Clusterer {
  /** Ends "Chose 3 clusters, which has ...". */
  readonly merit: string;
  /** Whether the options fix the number of clusters, other than by `nClusters`. */
  isSettled(given: Settings): boolean;
  /** Returns what labels these rows of X with k clusters, with the model if that is one of all X. */
  labeller(X: Features, given: Settings, sample: Int32Array): (k: number) => { labels: Int32Array; model?: Fitted };
}

export function countBySilhouette({ merit, isSettled, labeller }: Clusterer): ClusterCount {
  return {
    option: "nClusters",
    measure: "silhouette",
    merit,
    scan(prepared, given, trace) {
      if (given.nClusters !== undefined || isSettled(given)) return undefined;
      const X = prepared();
      if (rowCount(X) < FEWEST_ROWS) throw cannotChoose();
      const { metric, seed = DEFAULT_SEED } = given as { metric?: Metric; seed?: number };
      const sample = silhouetteSample(rowCount(X), SAMPLE_ROWS, seed);
      const [sampled, labelsWith] = [takeRows(X, sample), labeller(X, given, sample)];
      const fitK = (k: number) => {
        const { labels, model } = labelsWith(k);
        const clusters = new Set(labels).size;
        const isDefined = clusters > 1 && clusters < labels.length;
        return { model, result: { k, value: isDefined ? silhouetteScore(sampled, labels, { metric }) : null } };
      };
      const gain = (next: ScanResult, best: ScanResult) => silhouetteGain(next.value, best.value);
      const plan = { ks: undefined, from: 2, rows: sample.length, fitK, gain, clearGain: CLEAR_GAIN };
      const scan = scanKs("The silhouette", plan, watchersOf(trace));
      if (scan.results.every(({ value }) => !value)) throw cannotChoose();
      return scan;
    },
  };
}
