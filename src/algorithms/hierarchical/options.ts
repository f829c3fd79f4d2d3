import { metricName, metricOption } from "../../compute/geometry/metrics.js";
import { OptionError } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { choice, type Given, integer, option, type Parsed, real } from "../../data/options.js";
import { LINKAGES, type Linkage } from "./linkages.js";
import type { Cut } from "./merge-tree.js";

const DEFAULT_CLUSTERS = 2;

export const cutOptions = () => ({
  nClusters: option(
    "How many clusters to cut the tree into: 2, unless distanceThreshold is given.",
    integer({ min: 1 }),
  ),
  distanceThreshold: option("Cuts the tree at this height: only merges below it are kept.", real({ min: 0 })),
});

export const agglomerativeOptions = () => ({
  ...cutOptions(),
  linkage: option(
    "The distance between two clusters: ward with the Euclidean metric, and average with any other.",
    choice(Object.keys(LINKAGES) as Linkage[]),
  ),
  metric: metricOption(),
});

export const dendrogramOptions = () => ({
  maxLeaves: option("The most leaves. In a larger tree, a leaf stands for a whole branch.", integer({ min: 1 }), 30),
});

export type DendrogramOptions = Given<ReturnType<typeof dendrogramOptions>>;
export type CutOptions = Given<ReturnType<typeof cutOptions>>;
export type AgglomerativeClusteringOptions = Given<ReturnType<typeof agglomerativeOptions>>;
export type Settings = Parsed<ReturnType<typeof agglomerativeOptions>>;

/** Exactly one of the two. */
export function settleCut({ nClusters, distanceThreshold }: Cut): Cut {
  if (distanceThreshold === undefined) return { nClusters: nClusters ?? DEFAULT_CLUSTERS };
  if (nClusters === undefined) return { distanceThreshold };
  throw new OptionError(
    say`A tree is cut in one place: give ${setting("nClusters")} or ${setting("distanceThreshold")}, but not both.`,
    "distanceThreshold",
  );
}

/** The defaults are filled in by the fit, so that a search can change one option without the others following. */
export function checkOptions(options: Settings): Settings {
  settleCut(options);
  if (options.linkage !== "ward" || options.metric === "euclidean") return options;
  const problem = `Ward's linkage is built on squared errors, so it needs the Euclidean metric, not ${metricName(options.metric)}`;
  throw new OptionError(say`${problem}. Use ${setting("linkage", "average")}.`, "linkage");
}

export function linkageOf({ linkage, metric }: Pick<Settings, "linkage" | "metric">): Linkage {
  return linkage ?? (metric === "euclidean" ? "ward" : "average");
}
