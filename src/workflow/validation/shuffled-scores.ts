/** A model's scores with each column shuffled in turn, a column to a thread where that pays. */
import { byJobs } from "../../compute/threads/share.js";
import type { Task } from "../../compute/threads/team.js";
import { OrebodyError } from "../../data/errors.js";
import { type Features, type Frame, putColumn } from "../../data/frame.js";
import type { Label } from "../../data/labels.js";
import type { Fitted, LearnerTask } from "../../data/learner.js";
import { columnOf } from "../../data/matrix.js";
import { Model } from "../../data/model.js";
import { pack } from "../../data/packing.js";
import { gather } from "../../data/vector.js";
import { Answers } from "../../evaluation/answers.js";
import { type ScoreFunction, scoreAnswers } from "../../evaluation/scorers.js";
import { type Dataset, targetsAt } from "./dataset.js";

export const SHUFFLES_TASK = "validation.shuffles";

export interface Shuffles {
  readonly data: Dataset & { readonly X: Frame };
  readonly task: LearnerTask;
  readonly scoring: string | ScoreFunction;
  readonly posLabel?: Label;
  /** Those of the model and of the rows together. */
  readonly classes: readonly Label[];
  /** An order of the rows for each repeat. */
  readonly orders: readonly Int32Array[];
}

export type ShufflesTask = Task<Shuffles & { readonly model: unknown }, Float64Array | undefined>;

export class ShuffleScorer {
  readonly #shuffles: Shuffles;
  readonly #score: (rows: Frame) => number;
  readonly #scratch: Frame;

  /** `present` turns a frame into the form that the model takes. */
  constructor(model: Fitted, shuffles: Shuffles, present = (rows: Frame): Features => rows) {
    const { data, task, scoring, posLabel, classes } = shuffles;
    const truth = targetsAt(data);
    this.#shuffles = shuffles;
    this.#scratch = { ...data.X, data: data.X.data.slice() };
    this.#score = (rows) =>
      scoreAnswers(
        task,
        scoring,
        new Answers(model, present(rows), classes),
        truth,
        { sampleWeight: data.weights },
        posLabel,
      );
  }

  unshuffled(): number {
    return this.#score(this.#scratch);
  }

  /** A score for each repeat. */
  shuffled(column: number): Float64Array {
    const values = columnOf(this.#scratch, column);
    const scores = Float64Array.from(this.#shuffles.orders, (order) => {
      putColumn(this.#scratch, column, gather(values, order));
      return this.#score(this.#scratch);
    });
    putColumn(this.#scratch, column, values);
    return scores;
  }
}

export function shuffledScores(
  model: Fitted,
  shuffles: Shuffles,
  present: (rows: Frame) => Features,
  onProgress?: (share: number) => void,
): { score: number; byColumn: Float64Array[] } {
  const scorer = new ShuffleScorer(model, shuffles, present);
  const { cols } = shuffles.data.X;
  const start = performance.now();
  const score = scorer.unshuffled();
  const estimatedMs = (performance.now() - start) * cols * shuffles.orders.length;
  const packed = typeof shuffles.scoring === "string" ? packIfPossible(model) : undefined;
  const task: ShufflesTask = { name: SHUFFLES_TASK, start: () => (column) => scorer.shuffled(column) };
  const byColumn = byJobs(
    task,
    { ...shuffles, model: packed },
    { jobs: cols, ms: packed ? estimatedMs : 0, onProgress },
  );
  // A worker answers nothing for a kind of model that it does not know.
  return { score, byColumn: Array.from(byColumn, (scores, column) => scores ?? scorer.shuffled(column)) };
}

function packIfPossible(model: Fitted): unknown {
  try {
    return model instanceof Model ? pack(model, "thread") : undefined;
  } catch (error) {
    if (error instanceof OrebodyError) return undefined; // It holds something that cannot be saved.
    throw error;
  }
}
