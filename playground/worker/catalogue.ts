/** The algorithms on offer: each of the library's learners that has a name, the miners and PageRank. */
import { APRIORI, ASSOCIATION_RULES, FP_GROWTH } from "../../src/algorithms/itemsets/index.js";
import { GRAPH, PAGE_RANK } from "../../src/algorithms/pagerank/index.js";
import type { AnyDefinition } from "../../src/data/define-learner.js";
import type { Entries } from "../../src/data/options.js";
import { allLearners } from "../../src/workflow/catalogue.js";
import type { Algorithm, Input, Variant } from "../algorithms.js";
import type { Values } from "../controls.js";
import { controlsOf } from "./controls.js";

/** Where an option starts, in any algorithm that takes the value. */
const PRESETS: Values = {
  // One poor start, and a small ensemble, make a run that can be followed step by step.
  nInit: 1,
  init: "random",
  nEstimators: 30,
  // These give the sample's baskets a lattice that fits the page.
  minSupport: 0.15,
  minConfidence: 0.6,
  minLift: 1,
};
/** As many as the first shape has. */
const CLUSTERS = 3;

const FAMILIES = {
  classification: "Predict",
  regression: "Predict",
  clustering: "Cluster",
  detection: "Find outliers",
  transform: "Find structure",
} as const;

const DEFINITIONS: readonly AnyDefinition[] = allLearners().map(({ definition }) => definition);

export const ALGORITHMS: readonly Algorithm[] = [
  ...[...new Set(DEFINITIONS.flatMap(({ name }) => name ?? []))].map(learnersCalled),
  other("apriori", "apriori", "baskets", APRIORI, ASSOCIATION_RULES),
  other("fp-growth", "fpGrowth", "baskets", FP_GROWTH, ASSOCIATION_RULES),
  other("pagerank", "pageRank", "graph", PAGE_RANK, GRAPH),
];

function learnersCalled(name: string): Algorithm {
  const definitions = DEFINITIONS.filter((definition) => definition.name === name);
  const variants = definitions.map(({ kind, task, summary, options, clusterCount }) => ({
    ...variant(kind, summary, options?.(), clusterCount && { [clusterCount.option]: CLUSTERS }),
    task,
  }));
  return { name, family: FAMILIES[definitions[0].task], input: "table", variants };
}

interface Described {
  readonly summary: string;
  options(): Entries;
}

/** The `partner` runs before or after the main function, and its options are offered too. */
function other(name: string, kind: string, input: Input, main: Described, partner: Described): Algorithm {
  const { controls, ...rest } = variant(kind, main.summary, { ...main.options(), ...partner.options() });
  // `findRules` chooses a confidence unless it is given one.
  const offered = controls.map((control) =>
    control.name === "minConfidence" ? { ...control, stops: [...control.stops, null], default: null } : control,
  );
  return { name, family: "Find structure", input, variants: [{ ...rest, controls: offered }] };
}

function variant(kind: string, summary: string, entries?: Entries, ownPresets?: Values): Variant {
  const controls = controlsOf(entries);
  const taken = controls.filter(({ name, stops }) => stops.includes(PRESETS[name]));
  const presets = { ...Object.fromEntries(taken.map(({ name }) => [name, PRESETS[name]])), ...ownPresets };
  return { kind, summary, controls, presets };
}
