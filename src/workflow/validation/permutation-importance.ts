/**
 * Permutation importance (Breiman, 2001): how far a model's score falls when one column is shuffled. It works for any
 * model and speaks of the columns as they came, before any encoding. Use rows that the model did not train on.
 *
 * Two columns that carry the same information can both look unimportant, since each covers for the other.
 */
import * as v from "valibot";
import { conform } from "../../data/conform.js";
import { OptionError } from "../../data/errors.js";
import { type Features, type Frame, hasArrayRows, toFrame, toTable } from "../../data/frame.js";
import { compareLabels, type Label, type Labels } from "../../data/labels.js";
import type { Fitted, LearnerTask } from "../../data/learner.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { integer, parseOptions, seedOption } from "../../data/options.js";
import { Random } from "../../data/random.js";
import { columnNames } from "../../data/schema.js";
import { Table } from "../../data/table.js";
import { indices, mean } from "../../data/vector.js";
import { positionsIn, recode } from "../../evaluation/score-input.js";
import { chooseScoring, positiveFor, scorerNames, scoringName } from "../../evaluation/scorers.js";
import { datasetOf, labelsOf } from "./dataset.js";
import { deviation } from "./fold-scores.js";
import { type ValidationOptions, validationEntries } from "./settings.js";
import { shuffledScores } from "./shuffled-scores.js";

export interface ImportanceOptions<M = Fitted>
  extends Pick<ValidationOptions<M>, "scoring" | "posLabel" | "seed" | "sampleWeight" | "onProgress"> {
  /** Shuffles of each column, 5 by default. */
  readonly nRepeats?: number;
}

export interface PermutationImportance {
  readonly scoring: string;
  /** The class that the score is about, if it depends on one. */
  readonly posLabel?: Label;
  /** With nothing shuffled. */
  readonly score: number;
  readonly features: readonly string[];
  readonly importancesMean: Float64Array;
  readonly importancesStd: Float64Array;
  /** The fall in score, with a row for each feature and a column for each repeat. */
  readonly importances: Matrix;
}

/** How much a model's score falls when each column is shuffled. */
export function permutationImportance<M extends Fitted>(
  model: M,
  X: Features,
  y: Labels,
  given?: ImportanceOptions<M>,
): PermutationImportance {
  const { nRepeats, seed, onProgress, ...options } = importanceOptions(given);
  const task = taskOf(model, options.scoring);
  const scoring = chooseScoring(task, options.scoring);
  const source = model.schema ? conform(X, model.schema) : toFrame(X);
  const data = datasetOf(task, source, y, options.sampleWeight);
  const classes = [...new Set([...data.classes, ...(model.classes ?? [])])].sort(compareLabels);
  const codes = recode(labelsOf(data).codes.slice(), positionsIn(classes, data.classes));
  const positive = positiveFor(task, scoring, { classes, codes }, options.posLabel);
  const random = Random.seeded(seed, "permutations");
  // Every column gets the same shuffles, so that luck does not reorder them.
  const orders = Array.from({ length: nRepeats }, () => random.shuffle(indices(source.rows)));
  const shuffles = { data: { ...data, X: source }, task, scoring, ...positive, classes, orders };
  const present = (rows: Frame) => (model.schema ? rows : inFormOf(X, rows));

  const { score, byColumn } = shuffledScores(model, shuffles, present, onProgress);

  const importances = matrix(source.cols, nRepeats);
  for (const [column, scores] of byColumn.entries())
    rowOf(importances, column).set(scores.map((shuffled) => score - shuffled));
  const perFeature = (summary: (values: Float64Array) => number) =>
    Float64Array.from({ length: source.cols }, (_, column) => summary(rowOf(importances, column)));
  const [importancesMean, importancesStd] = [perFeature(mean), perFeature(deviation)];
  const features = columnNames(source.schema);
  return { scoring: scoringName(scoring), ...positive, score, features, importancesMean, importancesStd, importances };
}

/** An order of the rows is held for each repeat, and this many already cut the noise of one to 3%. */
const MAX_REPEATS = 1000;

function importanceOptions(given?: object) {
  const { scoring, posLabel, sampleWeight, onProgress } = validationEntries();
  const nRepeats = v.optional(integer({ min: 1, max: MAX_REPEATS }), 5);
  const schema = v.strictObject({ scoring, posLabel, nRepeats, seed: seedOption(), sampleWeight, onProgress });
  return parseOptions("permutationImportance", schema, given);
}

function taskOf(model: Fitted, scoring: unknown): LearnerTask {
  if (typeof model?.predict !== "function")
    throw new OptionError("permutationImportance takes a fitted model that predicts.");
  if (model.classes) return "classification";
  return scorerNames("clustering").some((name) => name === scoring) ? "clustering" : "regression";
}

/** A user's own model has no schema to match a frame with, so it gets rows like those that were given. */
function inFormOf(X: Features, rows: Frame): Features {
  if (X instanceof Table) return toTable(rows);
  if (!Array.isArray(X)) return rows;
  const records = toTable(rows).toRecords();
  return hasArrayRows(X) ? records.map(Object.values) : records;
}
