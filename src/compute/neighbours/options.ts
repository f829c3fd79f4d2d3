/** The options that every neighbour method shares. */
import { OptionError } from "../../data/errors.js";
import { choice, integer, option, type Parsed } from "../../data/options.js";
import { definitionOf, metricOption } from "../geometry/metrics.js";

export const SEARCH_DEFAULTS = { algorithm: "auto", leafSize: 40 } as const;

export const searchOptions = () => ({
  metric: metricOption(),
  algorithm: option(
    "How neighbours are found. It changes the speed, never a result.",
    choice(["auto", "brute", "kd_tree", "ball_tree"]),
    SEARCH_DEFAULTS.algorithm,
  ),
  leafSize: option("The most rows in a leaf of a tree.", integer({ min: 1 }), SEARCH_DEFAULTS.leafSize),
});

export type SearchSettings = Parsed<ReturnType<typeof searchOptions>>;

/** Refuses a tree that could miss neighbours under the metric. */
export function checkAlgorithm<Settings extends SearchSettings>(kind: string, settings: Settings): Settings {
  const fault = algorithmFault(settings);
  if (fault) throw new OptionError(`${kind}: ${fault}.`, "algorithm");
  return settings;
}

export function algorithmFault({ metric, algorithm }: SearchSettings): string | undefined {
  const { whyNoTree, shortcut } = definitionOf(metric);
  if (whyNoTree && algorithm.endsWith("tree")) return `${whyNoTree}. Use "brute"`;
  if (shortcut || algorithm !== "kd_tree") return undefined;
  return 'a k-d tree cannot bound your own metric. Use "brute", or "ball_tree" if it obeys the triangle inequality';
}
