/**
 * Isolation forests (Liu, Ting and Zhou, 2008): outliers are few and different, so random cuts soon leave them alone.
 *
 * Each tree takes a sample of ψ rows, and cuts a random column at a random place until every row is alone or the
 * depth is log₂ ψ. A row's path length h is the depth of its leaf, plus c(n) if n rows were still together there:
 * what the rest of the tree would add on average. Over all the trees,
 *
 *     score = 2 ^ (−mean h / c(ψ)),        c(n) = 2 (ln(n − 1) + 0.5772) − 2 (n − 1) / n.
 *
 * A score near 1 marks an outlier, and one below 0.5 an ordinary row. No distance is measured, so units do not matter.
 *
 * Cost: trees × ψ × log ψ to fit, however many rows there are, and trees × log ψ to score a row.
 * It fails on a row that is odd only for its own cluster, or only across the axes, and when few columns matter.
 */
import { columnQuantiles } from "../../compute/quantiles.js";
import type { Settings } from "../../data/abilities.js";
import { defineLearner } from "../../data/define-learner.js";
import { OUTLIER } from "../../data/detector.js";
import { takeRows } from "../../data/frame.js";
import { matrix } from "../../data/matrix.js";
import { say, setting } from "../../data/message.js";
import { Random } from "../../data/random.js";
import { indices } from "../../data/vector.js";
import { featureCount } from "../cart/options.js";
import { TreeBuilder } from "../trees/builder.js";
import { joinTrees, type PackedTrees, packTree } from "../trees/packed-trees.js";
import { type Recipe, Sample } from "./cuts.js";
import { growTrees } from "./fast/members.js";
import { ISOLATION_TRAITS, IsolationForestModel } from "./model.js";
import { isolationForestOptions, sampleSize } from "./options.js";
import { usualPathLength } from "./path-length.js";
import { fittingSteps } from "./working.js";

/** The paper's threshold, negated as the scores are. */
const AUTO_OFFSET = -0.5;
/** On flat or discrete columns it flags a third of the rows. The automatic paths try it on a sample, and may raise it. */
const TRIAL_ROWS = 1000;
const PLAUSIBLE_SHARE = 0.1;
const FALLBACK_SHARE = 0.05;

/** One tree. A node's value is the path length of a row that stops there. */
export function isolationTree({ X, maxSamples, maxFeatures, bootstrap }: Recipe, random: Random): PackedTrees {
  const rows = bootstrap
    ? indices(maxSamples).map(() => random.below(X.rows))
    : drawDistinct(maxSamples, X.rows, random);
  const sample = new Sample(X, rows, drawDistinct(maxFeatures, X.cols, random), random);
  const maxDepth = Math.ceil(Math.log2(maxSamples));
  const tree = new TreeBuilder();
  const addLeaf = (size: number, depth: number) =>
    tree.add({ weight: size, impurity: 0, value: [depth + usualPathLength(size)] });

  function grow(node: number, start: number, end: number, depth: number): void {
    const cut = depth < maxDepth && end - start > 1 && sample.cut(start, end);
    if (!cut) return;
    tree.split(node, cut.test);
    const left = addLeaf(cut.middle - start, depth + 1);
    const right = addLeaf(end - cut.middle, depth + 1);
    grow(left, start, cut.middle, depth + 1);
    grow(right, cut.middle, end, depth + 1);
  }

  grow(addLeaf(maxSamples, 0), 0, maxSamples, 0);
  return packTree(tree.toTree(), "value");
}

/** `count` different numbers below `limit`, by Floyd's method, whose cost does not grow with the limit. */
function drawDistinct(count: number, limit: number, random: Random): Int32Array {
  if (count === limit) return indices(limit);
  const drawn = new Set<number>();
  return indices(count).map((at) => {
    const last = limit - count + at;
    const pick = random.below(last + 1);
    const fresh = drawn.has(pick) ? last : pick;
    drawn.add(fresh);
    return fresh;
  });
}

/** Scores each row by how few random cuts it takes to part it from the others. */
export const isolationForest = /* @__PURE__ */ defineLearner({
  kind: "isolationForest",
  name: "isolation-forest",
  task: "detection",
  summary: "Calls a row unusual if a few random cuts are enough to part it from the others.",
  options: isolationForestOptions,
  traits: ISOLATION_TRAITS,
  suggest({ given, rows, prepared, note }): Settings {
    if (given.contamination !== undefined || rows * FALLBACK_SHARE < 1) return {};
    const drawn = drawDistinct(Math.min(rows, TRIAL_ROWS), rows, Random.seeded(0, "trial"));
    const sample = takeRows(prepared(), drawn);
    const flagged = isolationForest()
      .fit(sample)
      .predict(sample)
      .filter((verdict) => verdict === OUTLIER);
    if (flagged.length <= PLAUSIBLE_SHARE * drawn.length) return {};
    const why = `The usual threshold of 0.5 would make outliers of over ${100 * PLAUSIBLE_SHARE}% of the rows`;
    note(say`${why}, so it was raised to flag ${100 * FALLBACK_SHARE}%. To choose, add ${setting("contamination")}.`);
    return { contamination: FALLBACK_SHARE };
  },
  fit({ X, trace }, options) {
    const { nEstimators, contamination, bootstrap, seed } = options;
    const maxSamples = sampleSize(options, X.rows);
    const recipe = { X, maxSamples, maxFeatures: featureCount(options.maxFeatures, X.cols), bootstrap };
    const streams = Random.seeded(seed, "isolationForest").streams(nEstimators);
    const trees = joinTrees(growTrees(isolationTree, recipe, streams, trace));

    let model = new IsolationForestModel({ schema: X.schema, trees, maxSamples, offset: AUTO_OFFSET });
    if (contamination !== "auto") {
      const [[offset]] = columnQuantiles(matrix(X.rows, 1, model.scoreSamples(X)), [contamination]);
      model = new IsolationForestModel({ ...model.state, offset });
    }
    trace.step(() => fittingSteps(model.state, X));
    return model;
  },
});
