/** What every model of a single tree offers. */
import type { ContributionOptions, Contributions } from "../../data/contributions.js";
import type { Features } from "../../data/frame.js";
import { checkCells, predictionFrame } from "../../data/input.js";
import type { Label } from "../../data/labels.js";
import type { Classifier } from "../../data/learner.js";
import type { Matrix } from "../../data/matrix.js";
import { bestClasses, FeatureModel } from "../../data/model.js";
import type { Explanation } from "../../data/working.js";
import { treeContributions } from "../reasons/tree-shapley.js";
import { wholeTree } from "../reasons/weighted-trees.js";
import { listNodes, type TextOptions, type TreeNode, type TreeRule, treeRules, treeText } from "./describe.js";
import { explainRows } from "./explain.js";
import { classesByNode, stopsOf, valuesAt } from "./predict.js";
import { depthOf, importancesOf, type LabelledTree, LEAF, leafCount, valueWidth } from "./tree.js";

export const TREE_TRAITS = { categories: true, gaps: true, weights: true } as const;

export abstract class TreeModel<State extends LabelledTree> extends FeatureModel<State> {
  /** The number of nodes, leaves included. */
  get nNodes(): number {
    return this.state.tree.kinds.length;
  }

  /** The number of leaves. */
  get nLeaves(): number {
    return leafCount(this.state.tree);
  }

  /** The number of tests on the longest path. */
  get depth(): number {
    return depthOf(this.state.tree);
  }

  /** Each column's share of the impurity that the splits remove. */
  get featureImportances(): Float64Array {
    return importancesOf(this.state.tree, this.schema.width);
  }

  /** @internal The tree as it is put into words. */
  protected get labelled(): LabelledTree {
    return this.state;
  }

  /** The nodes in preorder, for drawing. */
  nodes(): TreeNode[] {
    return listNodes(this.labelled);
  }

  /** The tree as indented lines, as Weka prints it. */
  toText(options?: TextOptions): string {
    return treeText(this.labelled, options);
  }

  /** An if-then rule for each leaf. */
  toRules(): TreeRule[] {
    return treeRules(this.labelled);
  }

  /** Each row's path from the root to its leaf. */
  explain(X: Features): Explanation[] {
    return explainRows(this.labelled, this.#frameOf(X));
  }

  /** Each column's Shapley value in each row's probability of one class, or in its prediction. */
  contributions(X: Features, options?: ContributionOptions): Contributions {
    const { tree, classes } = this.state;
    const width = valueWidth(tree);
    return treeContributions(this, this.#frameOf(X), options, (code) => ({
      scale: classes ? "probability" : "target",
      trees: [wholeTree(tree, (leaf) => tree.values[leaf * width + code])],
    }));
  }

  #frameOf(X: Features): Matrix {
    return predictionFrame(X, this.schema, { kind: this.kind, traits: TREE_TRAITS });
  }

  /** The class shares or the mean for each row. */
  protected valuesFor(X: Features): Matrix {
    const { frame, stops } = this.walk(X);
    return valuesAt(this.state.tree, frame, stops);
  }

  protected walk(X: Features): { frame: Matrix; stops: Int32Array } {
    const consumer = { kind: this.kind, traits: TREE_TRAITS, checksCellsItself: true };
    const frame = predictionFrame(X, this.schema, consumer);
    return { frame, stops: stopsOf(this.state.tree, frame, () => checkCells(frame, consumer)) };
  }
}

export abstract class TreeClassifier<L extends Label, State extends LabelledTree & { readonly classes: readonly L[] }>
  extends TreeModel<State>
  implements Classifier<L>
{
  get classes(): readonly L[] {
    return this.state.classes;
  }

  /** The class shares at each row's leaf, in the order of `classes`. */
  predictProba(X: Features): Matrix {
    return this.valuesFor(X);
  }

  predict(X: Features): L[] {
    const { tree, classes } = this.state;
    const { frame, stops } = this.walk(X);
    const classAt = classesByNode(tree);
    const labels = new Array<L>(stops.length);
    for (let row = 0; row < stops.length; row++) {
      // A row that is shared among branches needs their class shares added up.
      if (tree.kinds[stops[row]] !== LEAF) return bestClasses(classes, valuesAt(tree, frame, stops));
      labels[row] = classes[classAt[stops[row]]];
    }
    return labels;
  }
}
