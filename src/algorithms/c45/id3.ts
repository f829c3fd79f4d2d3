/**
 * ID3: split on the column with the greatest information gain, and do the same in each branch, until a node's rows
 * agree or no column gains anything.
 *
 *   gain = entropy before - mean entropy of the branches
 *
 * It is C4.5's loop (c45.ts) with neither the gain ratio nor pruning. As the textbooks extend it, a number is cut
 * midway between two values, and a row with a missing value goes down every branch as a fraction of itself.
 *
 * It costs about rows · columns · depth. It prefers columns with many values, and it memorises noise, which are the
 * two faults that C4.5 mends. Quinlan, "Induction of decision trees" (1986).
 */
import { defineLearner } from "../../data/define-learner.js";
import { TREE_TRAITS } from "../trees/model.js";
import { fitTree } from "./c45.js";
import { Id3Model } from "./model.js";
import { id3Options } from "./options.js";

/** Quinlan's ID3: information gain, and no pruning. It takes categories and missing values as they are. */
export const id3 = defineLearner({
  kind: "id3",
  name: "id3",
  task: "classification",
  summary: "Asks the question with the greatest information gain, again in each branch, and never prunes.",
  options: id3Options,
  traits: TREE_TRAITS,
  isTree: true,
  grid: { minSamplesLeaf: [1, 2, 5, 20] },
  fit: (given, settings) => fitTree(given, { ...settings, criterion: "gain", cutsMidway: true }, Id3Model),
});
