import * as v from "valibot";
import { withTeam } from "../../compute/threads/team.js";
import { rankColumns } from "../../compute/trees/ranked-columns.js";
import { isSoundTree, savedTree } from "../../compute/trees/saved-tree.js";
import type { Tree } from "../../compute/trees/tree.js";
import { TREE_TRAITS, TreeClassifier } from "../../compute/trees/tree-model.js";
import { classWeightOption, withClassWeights } from "../../data/class-weights.js";
import { dropUnusedLevels, type Features, takeRows } from "../../data/frame.js";
import { trainingFrame, trainingLabels, trainingWeights } from "../../data/input.js";
import type { Label, Labels } from "../../data/labels.js";
import { type FitOptions, learner } from "../../data/learner.js";
import { type ClassifierState, modelFormat } from "../../data/model.js";
import { choice, flag, type OptionsOf, parseOptions, real } from "../../data/options.js";
import { savedClasses, savedSchema } from "../../data/saved-parts.js";
import { gather, indices } from "../../data/vector.js";
import { budFor, grow } from "./c45.js";
import { SplitSearch } from "./candidates.js";
import { chanceColumns } from "./chance-columns.js";
import { growTogether } from "./grow-together.js";
import { toTree } from "./node.js";
import { collapse, prune } from "./pruning.js";
import { TrainingCases } from "./sorted-cases.js";
import { Working } from "./working.js";

const CONSUMER = { kind: "c45", traits: TREE_TRAITS };
const GROWING_SHARE_OF_TIME = 0.7;
const GROWING_MS_PER_CELL = 3e-4;

const c45Options = () =>
  v.strictObject({
    criterion: v.optional(choice(["gain_ratio", "gain"]), "gain_ratio"),
    minSamplesLeaf: v.optional(real({ above: 0 }), 2),
    prune: v.optional(flag(), true),
    confidence: v.optional(real({ min: 1e-6, max: 0.5 }), 0.25),
    subtreeRaising: v.optional(flag(), true),
    classWeight: classWeightOption(),
  });

/** Quinlan's C4.5, as Weka's J48 grows it. It takes categories and gaps as they are. */
export function c45(given?: OptionsOf<typeof c45Options>) {
  const options = parseOptions(CONSUMER.kind, c45Options(), given);

  function fit<L extends Label>(X: Features, y: Labels<L>, fitOptions?: FitOptions): C45Model<L> {
    const all = trainingFrame(X, CONSUMER);
    const labels = trainingLabels(y, all.rows);
    const sampleWeights = trainingWeights(fitOptions, all.rows, CONSUMER);
    const weights = withClassWeights(options.classWeight, labels, sampleWeights) ?? new Float64Array(all.rows).fill(1);
    const kept = indices(all.rows).filter((row) => weights[row] > 0);
    const frame = kept.length < all.rows ? dropUnusedLevels(takeRows(all, kept)) : all;
    const names = { schema: frame.schema, classes: labels.classes };
    const modelOf = (tree: Tree) => new C45Model({ ...names, tree });
    const { onStep, onProgress } = fitOptions ?? {};
    const working = onStep && new Working({ ...names, onStep, criterion: options.criterion, modelOf });
    const rules = { criterion: options.criterion, minSamplesLeaf: options.minSamplesLeaf };

    const root = withTeam(working ? 0 : frame.data.length * GROWING_MS_PER_CELL, (team) => {
      const ranked = rankColumns(frame, team);
      const classCount = labels.classes.length;
      const set = { ranked, codes: gather(labels.codes, kept), classCount, weights: gather(weights, kept) };
      const training = new TrainingCases(set);
      const spent = options.criterion === "gain_ratio" ? chanceColumns(set) : [];
      for (const column of spent) working?.leftOut(column);
      const bud = budFor(training, { ...training.sorted(), spent });
      const grown =
        team.threads > 1
          ? growTogether(team, set, training, bud, rules)
          : grow(bud, training, new SplitSearch(training, rules), rules, { working });
      onProgress?.(GROWING_SHARE_OF_TIME);
      collapse(grown, working);
      if (options.prune) prune(grown, training, options, working);
      return grown;
    });
    onProgress?.(1);
    return modelOf(toTree(root));
  }

  return learner({ ...CONSUMER, task: "classification", options, fit });
}

export class C45Model<L extends Label = Label> extends TreeClassifier<L, ClassifierState<L> & { readonly tree: Tree }> {
  readonly kind = CONSUMER.kind;
}

export function c45Format() {
  const state = v.pipe(
    v.strictObject({ schema: savedSchema, classes: savedClasses, tree: savedTree() }),
    v.check((checked) => isSoundTree(checked), "the tree's nodes do not fit together"),
  );
  return modelFormat(CONSUMER.kind, state, (checked) => new C45Model(checked));
}
