/**
 * Shapley values of trees. When only some columns are known, a row follows its own branch where one of those is tested,
 * and is shared among the branches by their training weight elsewhere. A column's Shapley value is how much knowing it
 * changes that output, averaged over all the orders in which the columns could become known.
 *
 * That average equals an integral (Owen): let each other column be known with chance t, and take t from 0 to 1. For
 * one t the row takes a random walk. At a split that sends a share p of the training weight left, and s of the row,
 *
 *   known = q t / (q t + 1 - t)          the chance that the split's column is known, given that the walk got here
 *   left  = p + known (s - p)            the chance of going left
 *   φ    += reach (s - p) (G_left - G_right) q / (q t + 1 - t)²
 *
 * where `reach` is the chance of getting here, G is the output expected below a node, and q is the product of s / p
 * over the earlier splits on the same column. The sum is a polynomial in t of degree under d, the most different columns
 * on a path, so Gauss-Legendre quadrature with d / 2 points is exact. A row costs splits × d / 2 steps. Each is a
 * weighted mean, so depth loses no digits.
 *
 * The columns that steps make from one of the user's count as one, and are known or unknown together.
 *
 * The values describe the model, not the world: of two columns that say the same, the one that the trees test gets
 * the credit.
 *
 * Lundberg and others, "From local explanations to global understanding with explainable AI for trees" (Nature
 * Machine Intelligence 2020), define the values. Owen, "Multilinear extensions of games" (Management Science 1972).
 */
import {
  type ContributionOptions,
  type Contributions,
  chosenClass,
  listFeatures,
  type Scale,
} from "../../data/contributions.js";
import type { Matrix } from "../../data/matrix.js";
import { mixedColumnsError, originsFor } from "../../data/origins.js";
import type { Names } from "../trees/tree.js";
import { shapleyValues } from "./fast/walks.js";
import { listSplits, type Splits } from "./splits.js";
import type { WeightedTree } from "./weighted-trees.js";

/** A model's output for one class, or its only one, as a sum of trees. */
export interface TreeSum {
  readonly scale: Scale;
  readonly trees: Iterable<WeightedTree>;
  /** What the sum starts from. */
  readonly offset?: number;
}

/** Listing the splits takes as long as explaining some hundred rows, so a model keeps its last list. */
const lastAsked = new WeakMap<object, { question: string; scale: Scale; splits: Splits; base: number }>();

/** `rows` have come through the door. `sumFor` gets a position in `classes`, or 0 for regression. */
export function treeContributions(
  { kind, state }: { readonly kind: string; readonly state: Names },
  rows: Matrix,
  options: ContributionOptions | undefined,
  sumFor: (code: number) => TreeSum,
): Contributions {
  const { code, about } = chosenClass(kind, state.classes, options);
  const { schema, origins } = originsFor(state.schema, options?.origins);
  const sources = origins.map(({ source }) => {
    if (typeof source !== "number") throw mixedColumnsError(source);
    return source;
  });
  const { listed, placeOf } = listFeatures(schema, sources);
  const players = Int32Array.from(sources, placeOf);
  const question = `${code} ${listed.features.length} ${players.join()}`;
  let ready = lastAsked.get(state);
  if (ready?.question !== question) {
    const { scale, trees, offset = 0 } = sumFor(code);
    const { splits, mean } = listSplits(trees, players, listed.features.length);
    ready = { question, scale, splits, base: offset + mean };
    lastAsked.set(state, ready);
  }
  return { base: ready.base, values: shapleyValues(ready.splits, rows), ...listed, scale: ready.scale, ...about };
}
