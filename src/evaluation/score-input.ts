/** The checks that every score makes on its input. */
import * as v from "valibot";
import { DataError, quote, quoteList } from "../data/errors.js";
import { trainingWeights } from "../data/input.js";
import { compareLabels, encodeLabels, isLabel, type Label, type Labels } from "../data/labels.js";
import { described, parseOptions } from "../data/options.js";
import { loneOrOpposite } from "./positive-class.js";
import { perRowOption } from "./train-test-split.js";

/** These rows have no such score, as one class alone has no ROC curve. Cross-validation skips such a fold. */
export class UndefinedScoreError extends DataError {}

export interface ScoreOptions {
  /** How much each row counts. */
  readonly sampleWeight?: ArrayLike<number>;
}

export const labelOption = () => described(v.custom<Label>(isLabel), "a string, number or boolean");

export function labelsOption() {
  const distinct = v.check((labels: Label[]) => labels.length > 0 && new Set(labels).size === labels.length);
  return v.optional(described(v.pipe(v.array(labelOption()), distinct), "an array of different labels"));
}

/** A score's own options, and `sampleWeight`. */
export function scoreOptions<const E extends v.ObjectEntries>(
  owner: string,
  entries: E,
  given: unknown,
): v.InferOutput<v.ObjectSchema<E, undefined>> & ScoreOptions {
  const schema = v.strictObject({ ...entries, sampleWeight: perRowOption<ArrayLike<number>>() });
  return parseOptions(owner, schema, given) as v.InferOutput<v.ObjectSchema<E, undefined>> & ScoreOptions;
}

/** A weight for each row, of 1 by default. */
export function rowWeights(sampleWeight: ArrayLike<number> | undefined, rows: number): Float64Array {
  const consumer = { kind: "a score", traits: { weights: true } };
  return trainingWeights({ sampleWeight }, rows, consumer) ?? new Float64Array(rows).fill(1);
}

export function checkPaired(truths: number, predictions: number): void {
  if (truths !== predictions) throw new DataError(`There are ${truths} true values but ${predictions} predictions.`);
  if (truths === 0) throw new DataError("There are no rows to score.");
}

export function checkSameType(label: Label, other: Label, otherName: string): void {
  if (typeof label === typeof other) return;
  const found = `The true labels are like ${quote(label)} but ${otherName} like ${quote(other)}`;
  throw new DataError(`${found}. Mixed label types never match; convert them to one.`);
}

export interface PairedLabels<L extends Label> {
  /** Every label that is true or predicted, sorted. */
  readonly classes: readonly L[];
  readonly truth: Int32Array;
  readonly predicted: Int32Array;
}

export function pairLabels<L extends Label>(yTrue: Labels<L>, yPred: Labels<L>): PairedLabels<L> {
  const sides = [encodeLabels(yTrue), encodeLabels(yPred)];
  checkPaired(yTrue.length, yPred.length);
  checkSameType(sides[0].classes[0], sides[1].classes[0], "the predictions are");
  const classes = [...new Set(sides.flatMap((side) => side.classes))].sort(compareLabels);
  const [truth, predicted] = sides.map((side) => recode(side.codes, positionsIn(classes, side.classes)));
  return { classes, truth, predicted };
}

/** Where each of `labels` is in `list`, or -1. */
export function positionsIn(list: readonly Label[], labels: readonly Label[]): Int32Array {
  const positionOf = new Map(list.map((label, at) => [label, at]));
  return Int32Array.from(labels, (label) => positionOf.get(label) ?? -1);
}

/** Rewrites `codes` in place. */
export function recode(codes: Int32Array, newCodes: Int32Array): Int32Array {
  for (let row = 0; row < codes.length; row++) codes[row] = newCodes[codes[row]];
  return codes;
}

/** The class that one score a row rises with: `posLabel`, or else the greater label, as in a model's `classes`. */
export function positiveLabel(classes: readonly Label[], posLabel: Label | undefined): Label {
  const last = classes[classes.length - 1];
  if (posLabel === undefined) return classes.length > 1 ? last : loneOrOpposite(last);
  checkSameType(last, posLabel, "posLabel is");
  if (classes.length === 1 || classes.includes(posLabel)) return posLabel;
  throw new DataError(
    `posLabel is ${quote(posLabel)}, but no row has that label. The classes are ${quoteList(classes)}.`,
  );
}
