/** A file as a prediction problem: its target, task, features and folds, and the learners that suit it. */
import { DataError, OptionError, quote } from "../data/errors.js";
import { counted } from "../data/figures.js";
import { takeRows } from "../data/frame.js";
import { isMissing, type Labels } from "../data/labels.js";
import type { Learner } from "../data/learner.js";
import { isSparse, type SparseMatrix } from "../data/sparse.js";
import type { Table } from "../data/table.js";
import { indices } from "../data/vector.js";
import type { Scoring } from "../evaluation/scorers.js";
import { timeSeriesSplit } from "../evaluation/splits.js";
import { autoPipeline } from "../workflow/preprocessing/auto-pipeline.js";
import { repeatedIdentifiers } from "../workflow/preprocessing/choose-features.js";
import { findLeaks, type Leak } from "../workflow/validation/find-leaks.js";
import type { ValidationOptions } from "../workflow/validation/settings.js";
import { learnerFor } from "./algorithms.js";
import { type FeaturePlan, planFeatures } from "./feature-plan.js";
import type { LearnerFlags, ValidationFlags } from "./flags.js";
import { densify, findColumn, type Input, type Part } from "./input.js";
import type { Session } from "./session.js";
import { defined, parseSettings, type Settings } from "./settings.js";
import { chooseTarget, type Target } from "./target.js";

export interface Examples {
  readonly X: Table | SparseMatrix;
  readonly y: Labels;
  readonly groups?: Labels;
}

const TREE_SIZE_OPTIONS = [
  "maxDepth",
  "minSamplesSplit",
  "minSamplesLeaf",
  "minWeightFractionLeaf",
  "maxLeafNodes",
  "minImpurityDecrease",
  "ccpAlpha",
];
const SCORES_OF_PROBABILITIES = ["neg_log_loss", "neg_brier_score"];

export class Problem {
  readonly target: string;
  readonly task: Target["task"];
  /** The file's columns, in order. */
  readonly columns: readonly string[];
  readonly plan: FeaturePlan;
  readonly examples: Examples;
  readonly #flags: ValidationFlags;
  readonly #session: Session;
  readonly #group?: string;

  constructor(input: Input, flags: ValidationFlags, session: Session) {
    const { first } = input;
    const { table } = first;
    if (table.rows === 0) throw new DataError("The file has no rows.");
    this.#flags = flags;
    this.#session = session;
    this.columns = table.names;
    ({ target: this.target, task: this.task } = chooseTarget(input, flags, session));
    this.#group = flags.group && findColumn(table, flags.group, "--group");
    this.plan = planFeatures(first, this.#group ? [this.target, this.#group] : [this.target], flags, session);
    this.examples = this.examplesOf(first);
    const unlabelled = table.rows - this.examples.y.length;
    const rows = input.streamed ? "the rows" : counted(unlabelled, "row");
    if (unlabelled > 0) session.note(`Left out ${rows} with no ${quote(this.target)}.`);
  }

  /** The rows that have a target. */
  examplesOf(part: Part): Examples {
    const targets = part.table.column(this.target);
    const known = indices(targets.length).filter((row) => !isMissing(targets[row]));
    const whole = known.length === targets.length;
    const table = whole ? part.table : part.table.take(known);
    const X = this.plan.select({ table, sparse: whole ? part.sparse : part.sparse && takeRows(part.sparse, known) });
    return {
      X,
      y: whole ? targets : table.column(this.target),
      groups: this.#group ? table.column(this.#group) : undefined,
    };
  }

  /** The named algorithm, behind whatever preprocessing it needs. */
  learner(name: string, flags: LearnerFlags = this.#flags, { prunes = true } = {}): Learner {
    const defaults: Settings = {};
    const given = Object.keys(parseSettings(flags.set));
    if (name === "cart" && prunes && !TREE_SIZE_OPTIONS.some((option) => given.includes(option)))
      defaults.ccpAlpha = "cv";
    if (
      name.endsWith("svm") &&
      this.task === "classification" &&
      SCORES_OF_PROBABILITIES.includes(this.#flags.scoring ?? "")
    )
      defaults.probability = true;
    const { X } = this.examples;
    const isCounts = name === "naive-bayes" && isSparse(X) && X.values.every((value) => value >= 0);
    return autoPipeline(learnerFor(isCounts ? "multinomial-nb" : name, this.task, flags, defaults), {
      text: this.plan.text,
    });
  }

  /** The features in a form that these learners all take. */
  featuresFor(learners: readonly Learner[], { X } = this.examples): Table | SparseMatrix {
    return isSparse(X) && !learners.every(({ traits }) => traits.sparse) ? densify(X) : X;
  }

  validation(label: string): ValidationOptions {
    const { cv, seed, scoring, timeOrdered } = this.#flags;
    if (cv < 2) throw new OptionError("--cv must be at least 2.", "cv");
    const folds = timeOrdered ? timeSeriesSplit({ nSplits: cv }) : Math.min(cv, Math.max(2, this.examples.y.length));
    const onProgress = this.#session.progress(label);
    return defined({ cv: folds, seed, scoring: scoring as Scoring, groups: this.examples.groups, onProgress });
  }

  /** Points out columns that give the target away. */
  warnOfLeaks(): Leak[] {
    const { X, y } = this.examples;
    const leaks = isSparse(X) ? [] : findLeaks(X, y, { task: this.task });
    for (const { column, message } of leaks)
      this.#session.note(`Warning: ${message} The flag is --ignore ${quote(column)}.`);
    const repeated = isSparse(X) || this.#group || this.#flags.timeOrdered ? [] : repeatedIdentifiers(X);
    for (const name of repeated.map(quote)) {
      this.#session.note(
        `Warning: ${name} looks like an identifier that several rows share, and a model could memorise it. To score on new ones, add --group ${name}.`,
      );
    }
    return leaks;
  }
}
