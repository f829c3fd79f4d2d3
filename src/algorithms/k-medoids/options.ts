import * as v from "valibot";
import { metricOption } from "../../compute/geometry/metrics.js";
import { OptionError } from "../../data/errors.js";
import { choice, described, either, type Given, integer, option, type Parsed, seedOption } from "../../data/options.js";

const DEFAULT_CLUSTERS = 8;

function startingRows() {
  const rows = v.pipe(
    v.array(integer({ min: 0 })),
    v.check((list) => list.length > 0 && new Set(list).size === list.length),
  );
  return described(rows, "a list of different row indices, from 0");
}

export const kMedoidsOptions = () => ({
  nClusters: option("How many clusters: 8, or as many as init lists.", integer({ min: 1 })),
  metric: metricOption(),
  init: option(
    "The first start: PAM's greedy build, random rows, or a list of row indices, from 0.",
    either(choice(["build", "random"]), startingRows()),
    "build",
  ),
  nInit: option(
    "How many starts, of which the best is kept. All but the first are random. A list is the only start.",
    integer({ min: 1 }),
    5,
  ),
  maxIter: option("The most passes over the rows in search of a swap.", integer({ min: 0 }), 100),
  sampleSize: option(
    "With more rows than this, the medoids are found in samples of this size, and then refined on all.",
    integer({ min: 1 }),
    4000,
  ),
  seed: seedOption(),
});

export type KMedoidsOptions = Given<ReturnType<typeof kMedoidsOptions>>;
type Options = Parsed<ReturnType<typeof kMedoidsOptions>>;
export type Settings = Options & { readonly nClusters: number };

export function settle(options: Options): Settings {
  const { init, nClusters = Array.isArray(init) ? init.length : DEFAULT_CLUSTERS } = options;
  if (!Array.isArray(init) || init.length === nClusters) return { ...options, nClusters };
  throw new OptionError(`kMedoids: init lists ${init.length} rows, but nClusters is ${nClusters}.`, "init");
}
