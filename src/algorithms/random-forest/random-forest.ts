/**
 * Random forests (Breiman, 2001).
 *
 * A full-grown tree is right on average but erratic. Grow many, make them err differently, and average them:
 * each tree gets its own bootstrap sample of the rows, and each node a random few of the columns. If one tree's answer
 * has variance σ² and two trees have correlation ρ, the mean of B trees has variance
 *
 *     ρσ² + (1 − ρ)σ² / B,
 *
 * so more trees never hurt, and fewer columns lower ρ. A sample misses about 1/e of the rows, which gives each row
 * trees that never saw it, and the forest an honest score for free (out-of-bag.ts).
 *
 * Cost: trees × rows × maxFeatures × depth, after one sort of each column. To save time, a node first tries only the
 * cuts between a column's bins, and looks inside them where that could matter (kernels/assembly/splits/cut-search.ts).
 * It fails to extrapolate beyond the targets that it has seen, and wastes its draws when few columns matter.
 */
import { defineLearner } from "../../data/define-learner.js";
import type { Random } from "../../data/random.js";
import { sum } from "../../data/vector.js";
import { growTree } from "../cart/cart.js";
import type { TreeTraining } from "../cart/examples.js";
import { growthRules } from "../cart/options.js";
import { pruned } from "../cart/pruning.js";
import { Ensemble } from "../trees/ensemble.js";
import { rootOf, type SplitFinder, type TrainingSet } from "../trees/fast/split-finder.js";
import { TREE_TRAITS } from "../trees/model.js";
import { joinTrees, packTree } from "../trees/packed-trees.js";
import { asShares, importancesOf } from "../trees/tree.js";
import { drawBag } from "./bootstrap.js";
import { growMembers } from "./fast/members.js";
import { type ForestState, RandomForestModel, RandomForestRegressorModel } from "./model.js";
import { checkSampling, type ForestSettings, forestOptions, forestRegressorOptions } from "./options.js";
import { outOfBag } from "./out-of-bag.js";
import { type Member, type Plan, planForest } from "./plan.js";
import { forestStep, treeStep } from "./working.js";

/** One tree: draw its rows, and grow it with a fresh draw of columns at each node. */
export function growMember(
  { settings, bag }: Pick<Plan, "settings" | "bag">,
  sample: TrainingSet,
  finder: SplitFinder,
  random: Random,
): Member {
  const { ranked, targets, weights } = sample;
  drawBag(bag, random, weights);
  const rows = rootOf(sample);
  const rules = growthRules(settings, ranked, sum(weights), random);
  const tree = pruned(growTree(finder, rules, rows).tree, settings.ccpAlpha);
  const packed = packTree(tree, targets.classCount > 0 ? "shares" : "value");
  return { packed, importances: importancesOf(tree, ranked.cols), rows: rows.end };
}

function fitForest(training: TreeTraining, settings: ForestSettings) {
  const plan = planForest(training, settings);
  return assemble(plan, growMembers(growMember, plan));
}

const ABILITIES = {
  name: "random-forest",
  summary: "Grows many trees, each on a random sample of the rows and columns, and lets them vote.",
  traits: TREE_TRAITS,
  comparedUpTo: Infinity,
  grid: { maxFeatures: ["sqrt", 0.5], minSamplesLeaf: [1, 3, 10] },
};

/** A forest of classification trees. It takes categories and missing values as they are. */
export const randomForest = defineLearner({
  kind: "randomForest",
  task: "classification",
  ...ABILITIES,
  options: forestOptions,
  settle: (settings) => checkSampling("randomForest", settings),
  fit: (training, settings) => fitForest(training, settings) as RandomForestModel,
});

/** A forest of regression trees. It takes categories and missing values as they are. */
export const randomForestRegressor = defineLearner({
  kind: "randomForestRegressor",
  task: "regression",
  ...ABILITIES,
  options: forestRegressorOptions,
  settle: (settings) => checkSampling("randomForestRegressor", settings),
  fit: (training, settings) => fitForest(training, settings) as RandomForestRegressorModel,
});

export function assemble(plan: Plan, members: readonly Member[]): RandomForestModel | RandomForestRegressorModel {
  const { names, settings, trace } = plan;
  const { schema, classes } = names;
  const modelOf = (state: Omit<ForestState, "schema">) =>
    classes
      ? new RandomForestModel({ schema, ...state, classes })
      : new RandomForestRegressorModel({ schema, ...state });
  const forest = combine(members);
  const oob = settings.oobScore ? outOfBag(new Ensemble(forest.trees, names), plan) : undefined;
  for (const at of members.keys()) {
    trace.step(() => treeStep(plan, members, at, () => modelOf(combine(members.slice(0, at + 1)))));
  }
  trace.step(() => forestStep(names, forest.importances, oob));
  return modelOf({ ...forest, ...(oob && { oob }) });
}

function combine(members: readonly Member[]): Pick<ForestState, "trees" | "importances"> {
  const totals = new Float64Array(members[0].importances.length);
  for (const { importances } of members) for (let at = 0; at < totals.length; at++) totals[at] += importances[at];
  return { trees: joinTrees(members.map(({ packed }) => packed)), importances: asShares(totals) };
}
