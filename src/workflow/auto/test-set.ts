/** Rows that were kept apart from a problem, to score its finished model. They have no say in any choice. */
import * as v from "valibot";
import { InputCheck } from "../../data/check.js";
import { codeOfLevel, conform } from "../../data/conform.js";
import { DataError, OptionError, quote, quoteList } from "../../data/errors.js";
import { counted } from "../../data/figures.js";
import { type Features, type Frame, rowCount, takeRows, toFrame } from "../../data/frame.js";
import { checkLength } from "../../data/input.js";
import { compareLabels, encodeLabels, encodeTargets, isMissing, type Label, type Labels } from "../../data/labels.js";
import type { Fitted } from "../../data/learner.js";
import { matrix } from "../../data/matrix.js";
import type { Message } from "../../data/message.js";
import { flag, parseOptions } from "../../data/options.js";
import { isSparse, type SparseMatrix, withWidth } from "../../data/sparse.js";
import { indices } from "../../data/vector.js";
import { Answers } from "../../evaluation/answers.js";
import { type Detail, detailOf } from "../../evaluation/detail.js";
import { countSharedRows } from "../../evaluation/row-hashes.js";
import { UndefinedScoreError } from "../../evaluation/score-input.js";
import {
  chooseScoring,
  positiveFor,
  type Scoring,
  scoreAnswers,
  scoringName,
  scoringOption,
} from "../../evaluation/scorers.js";
import { takeValues } from "../../evaluation/train-test-split.js";
import { classWrittenAs } from "../../evaluation/written-class.js";
import { DecisionModel } from "../decisions/model.js";
import type { OutOfFold } from "../validation/out-of-fold.js";
import { keptAnswers } from "../validation/trial.js";
import { baselineFor, checkProblem } from "./assessment.js";
import { type DecisionFigures, decisionFigures } from "./decision-figures.js";
import { type Note, type NoteOptions, noteTaker, onMessageOption } from "./notes.js";
import { densify } from "./part.js";
import type { Problem } from "./problem.js";

export type TestResult = Detail & {
  readonly scoring: string;
  readonly posLabel?: Label;
  /** Absent, with a note, if these rows have no such score. */
  readonly score?: number;
  /** The score of always predicting the training rows' commonest class, or their mean. */
  readonly baseline?: number;
  /** The test rows that equal a training row in every column that is used. */
  readonly copies: number;
  /** If the problem asks for calibration, a threshold or intervals, and the model has them. */
  readonly decisions?: DecisionFigures;
  /** With `predictions: true`. Its `rows` are positions in the test set's `y`. */
  readonly answers?: OutOfFold;
};

const MOST_FINDINGS_NOTED = 5;

/**
 * Takes rows to score a problem's finished models on. X is read as a model reads new rows, so it may hold other
 * columns too. Rows with no target are left out.
 */
export function testSet(problem: Problem, X: Features, y: Labels, options?: NoteOptions): TestSet {
  checkProblem("testSet", problem);
  return new TestSet(problem, X, y, parseOptions("testSet", v.strictObject({ onMessage: onMessageOption() }), options));
}

/** Rows that were kept apart to score a finished model on. `testSet` makes it. */
export class TestSet {
  /** Classes are spelt as in the training rows. */
  readonly y: ArrayLike<Label>;
  readonly copies: number;
  readonly notes: readonly Message[];
  readonly #X: Features;
  readonly #problem: Problem;
  readonly #note: Note;

  constructor(problem: Problem, X: Features, y: Labels, options: NoteOptions) {
    [this.notes, this.#note] = noteTaker(options);
    this.#problem = problem;
    checkLength("y", y.length, rowCount(X));
    const known = indices(y.length).filter((row) => !isMissing(y[row]));
    const lacking = `no ${quote(problem.target)}`;
    if (known.length === 0) throw new DataError(`The test rows have ${lacking}, so there is nothing to score.`);
    if (known.length < y.length)
      this.#note(`Left out ${counted(y.length - known.length, "test row")} with ${lacking}.`);

    const training = isSparse(problem.X) ? problem.X : toFrame(problem.X);
    const rows = known.length < y.length ? takeRows(X, known) : X;
    const alike = shapedLike(training, rows);
    this.#X = isSparse(alike) ? alike : rows;
    const targets = takeValues(y, known);
    this.y = problem.task === "regression" ? encodeTargets(targets) : this.#asTrainingClasses(targets);

    this.copies = countSharedRows(alike, training);
    if (this.copies > 0) {
      const copies = `Of ${counted(known.length, "test row")}, ${counted(this.copies, "is a copy of a training row", "are copies of training rows")}`;
      this.#note(`${copies}, in the columns that are used. A model has only to remember those.`);
    }
  }

  /** Scores a model that was fitted on the problem's rows. `scoring` is the problem's by default. */
  assess(model: Fitted, options?: { readonly scoring?: Scoring; readonly predictions?: boolean }): TestResult {
    const given = parseOptions(
      "assess",
      v.strictObject({ scoring: scoringOption(), predictions: v.optional(flag()) }),
      options,
    );
    if (typeof model?.predict !== "function")
      throw new OptionError(
        `A test set assesses a fitted model, such as learner.fit(X, y) gives, not ${quote(model)}.`,
      );
    const { task, y: trainedOn, posLabel, classSizes, decisions } = this.#problem;
    const scoring = chooseScoring(task, given.scoring ?? this.#problem.validation().scoring);
    const positive = task === "regression" ? {} : positiveFor(task, scoring, encodeLabels(trainedOn), posLabel);
    const X = isSparse(this.#X) && model.schema?.named ? densify(this.#X) : this.#X;
    this.#check(model, X);

    const { y } = this;
    const classes =
      task === "regression" ? [] : [...new Set([...classSizes.keys(), ...Array.from(y)])].sort(compareLabels);
    const scoreOf = (answers: Answers) => {
      try {
        return scoreAnswers(task, scoring, answers, y, {}, positive.posLabel);
      } catch (error) {
        if (!(error instanceof UndefinedScoreError)) throw error;
        return void this.#note(`The test rows have no ${scoringName(scoring)}. ${error.message}`);
      }
    };
    const answers = new Answers(model, X, classes);
    const guesser = baselineFor(task).fit(matrix(trainedOn.length, 1), trainedOn);
    const isDecided = decisions && model instanceof DecisionModel;
    const kept =
      (given.predictions || isDecided) &&
      ({ rows: indices(y.length), classes, ...keptAnswers(answers, "answers", task) } as unknown as OutOfFold);
    // With a class that training lacked, there is no one negative class.
    const hasFigures = kept && isDecided && classes.length === classSizes.size;
    return {
      scoring: scoringName(scoring),
      ...positive,
      score: scoreOf(answers),
      baseline: scoreOf(new Answers(guesser, matrix(y.length, 1), classes)),
      copies: this.copies,
      ...detailOf(task, y, answers.predictions()),
      ...(hasFigures && { decisions: decisionFigures({ decisions, posLabel, y }, kept) }),
      ...(kept && given.predictions && { answers: kept }),
    };
  }

  #check(model: Fitted, X: Features): void {
    const { findings, whollyUnseen } = new InputCheck(model).add(X);
    const [unknown] = whollyUnseen;
    if (unknown) throw new DataError(`In the test rows: ${unknown.message} None of its values is known.`, unknown);
    for (const { message } of findings.slice(0, MOST_FINDINGS_NOTED))
      this.#note(`Warning, of the test rows: ${message}`);
    const more = findings.length - MOST_FINDINGS_NOTED;
    if (more > 0) this.#note(`The test rows have ${counted(more, "more such warning")}.`);
  }

  #asTrainingClasses(targets: Labels): Label[] {
    const classes = [...this.#problem.classSizes.keys()];
    const { classes: written, codes } = encodeLabels(targets);
    const matched = written.map((label) => classWrittenAs(classes, label));
    const dotted = written.filter(
      (label, code) => codeOfLevel(classes, label) === undefined && matched[code] !== undefined,
    );
    if (dotted.length > 0)
      this.#note(`Dropped the full stop from the test rows' ${quoteList(dotted)}, to match the training rows.`);
    const strangers = written.filter((_, code) => matched[code] === undefined);
    if (strangers.length > 0) {
      const problem = `The test rows have ${quoteList(strangers)}, but the training rows' classes are ${quoteList(classes)}`;
      const isOtherType = strangers.some((label) => typeof label !== typeof classes[0]);
      if (isOtherType || strangers.length === written.length) throw new DataError(`${problem}. Spell them alike.`);
      const rows = codes.filter((code) => matched[code] === undefined).length;
      this.#note(`Warning: ${problem}. That makes ${counted(rows, "row")} wrong whatever is predicted.`);
    }
    return Array.from(codes, (code) => matched[code] ?? written[code]);
  }
}

function shapedLike(training: Frame | SparseMatrix, rows: Features): Frame | SparseMatrix {
  if (!isSparse(training) && !isSparse(rows)) return conform(rows, training.schema);
  if (isSparse(training) && isSparse(rows)) return withWidth(rows, training.cols);
  throw new DataError("The test rows must be sparse if the training rows are, and dense if they are not.");
}
