/** The scores f(x) = Σ β K(z, x) + b of all of a model's machines, in memory that does not grow with the rows. */

import { cellCount, type Floats, type Points } from "../../../compute/geometry/points.js";
import { kept } from "../../../compute/kernels/kept.js";
import { pointRange } from "../../../compute/linalg/shifted.js";
import { COST } from "../../../compute/threads/costs.js";
import { byRows } from "../../../compute/threads/share.js";
import { rowTask } from "../../../compute/threads/team.js";
import { type Matrix, matrix, rowOf } from "../../../data/matrix.js";
import { isSparse, toSparse } from "../../../data/sparse.js";
import { allFinite, indices } from "../../../data/vector.js";
import { overflowError } from "../../linear/problem.js";
import { type Hyperplanes, linearScores } from "../../linear/scores.js";
import type { Machine, MachineSet } from "../machines.js";
import { answerTo, answerWidth, type Question } from "../votes.js";
import { type KernelValues, kernelValues } from "./kernel-values.js";

type Vectors = Pick<MachineSet, "kernel" | "supportVectors">;

interface Scoring {
  readonly terms: Terms;
  readonly queries: Points;
  readonly question?: Question;
  readonly out: Float64Array;
}

const CHUNK_ROWS = 32;
/** Each thread first packs the support vectors, which costs as much as several queries. */
const LEAST_ROWS_TO_SHARE = 2 * CHUNK_ROWS;
/** The linear kernel multiplies a block of rows at once, with 8 MB of scores. */
const BLOCK_SCORES = 2 ** 20;

/** Scores rows by their kernel with each support vector. */
export class Scorer {
  readonly #vectors: Vectors;
  readonly #values: () => KernelValues;
  readonly #terms: Terms;

  constructor({ kernel, supportVectors, machines }: MachineSet) {
    this.#vectors = { kernel, supportVectors };
    this.#values = keptValues(this.#vectors);
    this.#terms = termsOf(machines);
  }

  /** A row for each query: the answer to the question or, without one, each machine's score. */
  scores(source: Points, question?: Question): Matrix {
    const [{ kernel, supportVectors }, terms, queries] = [this.#vectors, this.#terms, this.#comparable(source)];
    const [rows, cols] = [queries.rows, question ? answerWidth(question) : terms.ends.length];
    if (rows < LEAST_ROWS_TO_SHARE || typeof kernel.type === "function") {
      const out = new Float64Array(rows * cols);
      scoreRows({ terms, queries, question, out }, this.#values(), 0, rows);
      return matrix(rows, cols, out);
    }
    const kernelMs = supportVectors.rows * COST.supportVector + cellCount(supportVectors) * COST.supportVectorCell;
    const ms = rows * (kernelMs + terms.support.length * COST.svmTerm);
    const plan = { ms, rows, chunkRows: CHUNK_ROWS, outputs: { out: [Float64Array, rows * cols] } } as const;
    return matrix(rows, cols, byRows(scoringTask, { kernel, supportVectors, terms, queries, question }, plan).out);
  }

  /** The kernel between a lone query and each support vector, until the next call. */
  similarities(query: Points): Floats {
    return this.#values().against(this.#comparable(query), 0);
  }

  #comparable(queries: Points): Points {
    return isSparse(this.#vectors.supportVectors) && !isSparse(queries) ? toSparse(queries) : queries;
  }
}

/** The same for the linear kernel, whose support vectors add up to one w for each machine. */
export function planeScores(planes: Hyperplanes, queries: Points, question?: Question): Matrix {
  if (!question) {
    const scores = linearScores(queries, planes);
    if (!allFinite(scores.data)) throw overflowError();
    return scores;
  }
  const out = matrix(queries.rows, answerWidth(question));
  const answer = answerTo(question);
  const size = Math.max(CHUNK_ROWS, Math.floor(BLOCK_SCORES / (planes.coef.rows + 1)));
  for (let start = 0; start < queries.rows; start += size) {
    const scores = planeScores(planes, pointRange(queries, start, size));
    for (let row = 0; row < scores.rows; row++) answer(rowOf(scores, row), out.data, (start + row) * out.cols);
  }
  return out;
}

function keptValues({ kernel, supportVectors }: Vectors): () => KernelValues {
  return kept(cellCount(supportVectors) + supportVectors.cols, (allocate) => {
    const values = kernelValues(kernel, supportVectors, { capacity: supportVectors.rows, allocate });
    values.select(indices(supportVectors.rows));
    return values;
  });
}

type Terms = ReturnType<typeof termsOf>;

/** The machines' terms end to end, since sharing thousands of small arrays costs more than threads save. */
function termsOf(machines: readonly Machine[]) {
  const count = machines.reduce((total, { support }) => total + support.length, 0);
  const [ends, support, dualCoef] = [new Int32Array(machines.length), new Int32Array(count), new Float64Array(count)];
  for (let at = 0, start = 0; at < machines.length; start = ends[at++]) {
    support.set(machines[at].support, start);
    dualCoef.set(machines[at].dualCoef, start);
    ends[at] = start + machines[at].support.length;
  }
  return { ends, support, dualCoef, intercepts: Float64Array.from(machines, ({ intercept }) => intercept) };
}

function scoreRows({ terms, queries, question, out }: Scoring, values: KernelValues, start: number, end: number): void {
  const [scores, answer] = [new Float64Array(terms.ends.length), question && answerTo(question)];
  for (let row = start; row < end; row++) {
    writeScores(terms, values.against(queries, row), scores);
    if (question) answer?.(scores, out, row * answerWidth(question));
    else out.set(scores, row * scores.length);
  }
}

function writeScores({ ends, support, dualCoef, intercepts }: Terms, similarities: Floats, scores: Float64Array): void {
  for (let machine = 0, at = 0; machine < ends.length; machine++) {
    let total = 0;
    for (const end = ends[machine]; at < end; at++) total += dualCoef[at] * similarities[support[at]];
    if (!Number.isFinite(total)) throw overflowError();
    scores[machine] = total + intercepts[machine];
  }
}

export const scoringTask = rowTask("svm.score", (job: Scoring & Vectors) => {
  const values = keptValues(job);
  return (start, end) => scoreRows(job, values(), start, end);
});
