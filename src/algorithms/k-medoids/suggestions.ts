/** What the command and the playground choose when they are not told. */
import type { ClusterCount, Settings, Situation } from "../../data/abilities.js";
import { type Features, takeRows } from "../../data/frame.js";
import { say, setting } from "../../data/message.js";
import { countBySilhouette } from "../../evaluation/silhouette-count.js";
import type { KMedoidsModel } from "./model.js";
import type { KMedoidsOptions } from "./options.js";

/** On more rows than this sample, each k that is tried gets a quicker fit than the final one. */
const QUICK_FIT = { sampleSize: 1000, nInit: 2 };

export function suggest({ hasCategories, isWide, given, note }: Situation): Settings {
  if (!hasCategories || isWide || given.metric !== undefined) return {};
  const chosen = "Measured with Gower's distance, since some columns are categories";
  note(say`${chosen}. For another, add ${setting("metric", "euclidean")}.`);
  return { metric: "gower" };
}

export function clusterCount(
  kMedoids: (options: KMedoidsOptions) => { fit(X: Features): KMedoidsModel },
): ClusterCount {
  return countBySilhouette({
    merit: "the highest silhouette",
    isSettled: ({ init }) => Array.isArray(init),
    labeller(X, given, sample) {
      const rows = takeRows(X, sample);
      const quick = sample.length > QUICK_FIT.sampleSize && QUICK_FIT;
      return (nClusters) => ({ labels: kMedoids({ ...given, ...quick, nClusters }).fit(rows).labels });
    },
  });
}
