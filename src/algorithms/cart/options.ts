import * as v from "valibot";
import { classWeightOption } from "../../data/class-weights.js";
import { OptionError } from "../../data/errors.js";
import {
  choice,
  described,
  either,
  type Given,
  integer,
  option,
  type Parsed,
  real,
  seedOption,
} from "../../data/options.js";
import type { Random } from "../../data/random.js";
import type { GrowthRules, Impurity } from "../trees/growth.js";
import { CLASS_CRITERIA, REGRESSION_CRITERIA } from "./criteria.js";

/** A count of at least `min`, or a share of some total. */
export function countOrShare(min: number) {
  return either(integer({ min }), real({ above: 0, below: 1 }));
}

/** The options that limit a tree as it grows; forests take them too. */
export const growthOptions = (defaultMaxFeatures: "all" | "sqrt") => ({
  maxDepth: option("The most questions on a path.", integer({ min: 1 })),
  minSamplesSplit: option("The rows needed to split a node; below 1, a share of all.", countOrShare(2), 2),
  minSamplesLeaf: option("The rows needed on each side; below 1, a share of all.", countOrShare(1), 1),
  minWeightFractionLeaf: option("The share of all weight needed on each side.", real({ min: 0, max: 0.5 }), 0),
  maxLeafNodes: option("The most leaves. The greatest gains are taken first.", integer({ min: 2 })),
  minImpurityDecrease: option("The least gain, divided by the total weight.", real({ min: 0 }), 0),
  maxFeatures: option(
    "The columns drawn at each node; below 1, a share of all.",
    either(choice(["all", "sqrt", "log2"]), countOrShare(1)),
    defaultMaxFeatures,
  ),
  seed: seedOption(),
});

export const SIZE_OPTIONS = [
  "maxDepth",
  "minSamplesSplit",
  "minSamplesLeaf",
  "minWeightFractionLeaf",
  "maxLeafNodes",
  "minImpurityDecrease",
  "ccpAlpha",
] satisfies (keyof TreeSettings)[];

function nameOrImpurity<Name extends string>(table: Record<Name, Impurity>) {
  const impurity = v.custom<Impurity>((value) => typeof value === "function");
  return either(choice(Object.keys(table) as Name[]), described(impurity, "a function"));
}

export const classCriterion = () =>
  option("The impurity: a name, or a function of the classes' weights.", nameOrImpurity(CLASS_CRITERIA), "gini");

export const regressionCriterion = () =>
  option(
    "The impurity: a name, or a function of W, Σwy and Σwy².",
    nameOrImpurity(REGRESSION_CRITERIA),
    "squared_error",
  );

const treeOptions = () => ({
  ...growthOptions("all"),
  ccpAlpha: option(
    'The price of a leaf; "cv" picks it by cross-validation.',
    either(real({ min: 0 }), choice(["cv"])),
    0,
  ),
});

export const cartOptions = () => ({
  criterion: classCriterion(),
  ...treeOptions(),
  classWeight: option('"balanced", or a weight for each class.', classWeightOption().wrapped),
});

export const cartRegressorOptions = () => ({ criterion: regressionCriterion(), ...treeOptions() });

export type GrowthSettings = Parsed<ReturnType<typeof growthOptions>>;
export type TreeSettings = Parsed<ReturnType<typeof treeOptions>>;
export type CartSettings = Parsed<ReturnType<typeof cartOptions>>;
export type CartOptions = Given<ReturnType<typeof cartOptions>>;
export type CartRegressorOptions = Given<ReturnType<typeof cartRegressorOptions>>;

/** Keeps a limit that is met exactly from being missed by rounding. */
const ALMOST_ALL = 1 - 1e-12;

/** The options in terms of one training set. */
export function growthRules(
  settings: GrowthSettings,
  shape: { rows: number; cols: number },
  weight: number,
  random?: Random,
): GrowthRules {
  const rowsFor = (amount: number) => (amount < 1 ? Math.ceil(amount * shape.rows * ALMOST_ALL) : amount);
  const minLeafRows = rowsFor(settings.minSamplesLeaf);
  return {
    maxDepth: settings.maxDepth ?? Infinity,
    maxLeaves: settings.maxLeafNodes ?? Infinity,
    minRowsToSplit: Math.max(rowsFor(settings.minSamplesSplit), 2 * minLeafRows),
    minGain: settings.minImpurityDecrease * weight * ALMOST_ALL,
    minLeafRows,
    minLeafWeight: settings.minWeightFractionLeaf * weight * ALMOST_ALL,
    columnCount: shape.cols,
    maxFeatures: featureCount(settings.maxFeatures, shape.cols),
    random,
  };
}

export function featureCount(maxFeatures: GrowthSettings["maxFeatures"], cols: number): number {
  if (typeof maxFeatures === "string") {
    return Math.max(1, Math.floor({ all: cols, sqrt: Math.sqrt(cols), log2: Math.log2(cols) }[maxFeatures]));
  }
  if (maxFeatures > cols) {
    throw new OptionError(`maxFeatures is ${maxFeatures}, but X has only ${cols} columns.`, "maxFeatures");
  }
  return maxFeatures < 1 ? Math.max(1, Math.floor((maxFeatures * cols) / ALMOST_ALL)) : maxFeatures;
}
