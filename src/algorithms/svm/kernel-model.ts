import { barePoints, type Points } from "../../compute/points.js";
import type { Features } from "../../data/frame.js";
import { predictionRows } from "../../data/input.js";
import { type Matrix, matrix } from "../../data/matrix.js";
import { FeatureModel } from "../../data/model.js";
import { KEEP_LENGTH, widen, widenSparse } from "../../data/narrowing.js";
import type { Schema } from "../../data/schema.js";
import { isSparse } from "../../data/sparse.js";
import { sum } from "../../data/vector.js";
import type { Step } from "../../data/working.js";
import { columnEvidence, supportEvidence } from "./explain.js";
import type { SvmKernel } from "./kernel/kernels.js";
import type { MachineSet } from "./machines.js";
import { Scorer } from "./scorer.js";
import type { Question } from "./votes.js";

export interface KernelModelState extends MachineSet {
  readonly schema: Schema;
}

/** A user's kernel takes whole rows, so it cannot have sparse ones. */
export function traitsFor(kernel: SvmKernel["type"]) {
  return { weights: true, needsScaling: true, sparse: typeof kernel !== "function" };
}

export function consumerFor(kind: string, kernel: SvmKernel["type"]) {
  return { kind, traits: traitsFor(kernel), narrowing: KEEP_LENGTH };
}

/** What the classifier and the regressor have in common. The regressor has one machine. */
export abstract class KernelModel<State extends KernelModelState> extends FeatureModel<State> {
  readonly #scorer = new Scorer(this.state);
  #supportVectors?: Points;
  #coef?: Matrix;

  /** With gamma as a number. */
  get kernel(): SvmKernel {
    return this.state.kernel;
  }

  /** Sparse if the training rows were. */
  get supportVectors(): Points {
    const { supportVectors, schema } = this.state;
    this.#supportVectors ??= isSparse(supportVectors) ? widenSparse(supportVectors, schema) : supportVectors;
    return this.#supportVectors;
  }

  /** The training row of each support vector. */
  get support(): Int32Array {
    return this.state.support;
  }

  /** β: a row for each machine and a column for each support vector. */
  get dualCoef(): Matrix {
    const { machines, support } = this.state;
    const table = matrix(machines.length, support.length);
    for (const [row, machine] of machines.entries()) {
      for (const [at, vector] of machine.support.entries())
        table.data[row * table.cols + vector] = machine.dualCoef[at];
    }
    return table;
  }

  /** b for each machine. */
  get intercept(): Float64Array {
    return this.#scorer.intercepts;
  }

  /** w for each machine, if the kernel is linear. */
  get coef(): Matrix | undefined {
    const { weights } = this.#scorer;
    this.#coef ??= weights && widen(weights, this.state.schema);
    return this.#coef;
  }

  /** SMO steps, over all machines. */
  get nIter(): number {
    return sum(this.state.machines.map(({ nIter }) => nIter));
  }

  get converged(): boolean {
    return this.state.machines.every(({ converged }) => converged);
  }

  protected queries(X: Features): Points {
    return barePoints(predictionRows(X, this.state.schema, consumerFor(this.kind, this.kernel.type)));
  }

  protected scores(queries: Points, question?: Question): Matrix {
    return this.#scorer.scores(queries, question);
  }

  /** Gives the terms of one machine's score for one query: by column where the kernel is linear. */
  protected evidenceFor(queries: Points): (row: number, machine: number, title: string) => Step {
    const { intercept, state } = this;
    const [coef, { schema }] = [this.#scorer.weights, state];
    if (coef) return (row, machine, title) => columnEvidence(title, { coef, intercept, schema }, machine, queries, row);
    const comparable = this.#scorer.comparable(queries);
    return (row, machine, title) => supportEvidence(title, state, machine, this.#scorer.similarities(comparable, row));
  }
}
