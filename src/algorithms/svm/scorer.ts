/** The scores f(x) = Σ β K(z, x) + b of all of a model's machines, in memory that does not grow with the rows. */
import { kept } from "../../compute/kernels/kept.js";
import { rowRange } from "../../compute/linalg/rows.js";
import { cellCount, type Floats, type Points, takePoints } from "../../compute/points.js";
import { chunkBounds, type Task, withTeam } from "../../compute/threads/team.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { isSparse, toSparse } from "../../data/sparse.js";
import { allFinite, indices } from "../../data/vector.js";
import { type KernelValues, kernelValues } from "./kernel/kernel-values.js";
import { overflowError, type SvmKernel } from "./kernel/kernels.js";
import { linearScores } from "./linear/scores.js";
import { type Machine, type MachineSet, weightsOf } from "./machines.js";
import { answerTo, answerWidth, type Question } from "./votes.js";

/** The machines' terms end to end, since sharing thousands of small arrays costs more than threads save. */
interface Terms {
  readonly ends: Int32Array;
  readonly support: Int32Array;
  readonly dualCoef: Float64Array;
  readonly intercepts: Float64Array;
}

interface Scoring {
  readonly terms: Terms;
  readonly queries: Points;
  readonly question?: Question;
  readonly out: Matrix;
}

/** Measured on the prediction benchmark, for each query. */
const MS_PER_VECTOR = 5e-6;
const MS_PER_CELL = 2e-7;
const MS_PER_TERM = 1e-6;
const CHUNK_ROWS = 32;
/** Each thread first packs the support vectors, which costs as much as several queries. */
const LEAST_ROWS_TO_SHARE = 2 * CHUNK_ROWS;
/** The linear kernel multiplies a block of rows at once, with 8 MB of scores. */
const BLOCK_SCORES = 2 ** 20;

/** Scores rows. What it derives from the machines to do so is made on first use, and kept. */
export class Scorer {
  readonly #set: MachineSet;
  readonly intercepts: Float64Array;
  readonly #values: () => KernelValues;
  #weights?: Matrix;
  #terms?: Terms;

  constructor(set: MachineSet) {
    this.#set = set;
    this.intercepts = Float64Array.from(set.machines, ({ intercept }) => intercept);
    this.#values = keptValues(set.kernel, set.supportVectors);
  }

  /** Undefined unless the kernel is linear. */
  get weights(): Matrix | undefined {
    if (this.#set.kernel.type === "linear") this.#weights ??= weightsOf(this.#set);
    return this.#weights;
  }

  /** A row for each query: the answer to the question or, without one, each machine's score. */
  scores(source: Points, question?: Question): Matrix {
    const { weights } = this;
    if (weights) return question ? this.#inBlocks(source, weights, question) : this.#linearScores(source, weights);
    const { kernel, supportVectors, machines } = this.#set;
    this.#terms ??= termsOf(machines, this.intercepts);
    const [terms, queries] = [this.#terms, this.comparable(source)];
    const [rows, cols] = [queries.rows, question ? answerWidth(question) : machines.length];
    if (rows < LEAST_ROWS_TO_SHARE || typeof kernel.type === "function") {
      const out = matrix(rows, cols);
      scoreRows({ terms, queries, question, out }, this.#values(), 0, rows);
      return out;
    }
    const kernelMs = supportVectors.rows * MS_PER_VECTOR + cellCount(supportVectors) * MS_PER_CELL;
    return withTeam(rows * (kernelMs + terms.support.length * MS_PER_TERM), (team) => {
      const out = matrix(rows, cols, team.allocate(Float64Array, rows * cols));
      team.prepare(scoringTask, { kernel, supportVectors, terms, queries, question, out })(
        Math.ceil(rows / CHUNK_ROWS),
      );
      return matrix(rows, cols, team.keep(out.data));
    });
  }

  /** The queries in a form that `similarities` takes. */
  comparable(queries: Points): Points {
    return isSparse(this.#set.supportVectors) && !isSparse(queries) ? toSparse(queries) : queries;
  }

  /** The kernel between one query and each support vector, until the next call. */
  similarities(queries: Points, row: number): Floats {
    return this.#values().against(queries, row);
  }

  #linearScores(queries: Points, coef: Matrix): Matrix {
    const scores = linearScores(queries, { coef, intercept: this.intercepts });
    if (!allFinite(scores.data)) throw overflowError();
    return scores;
  }

  #inBlocks(queries: Points, coef: Matrix, question: Question): Matrix {
    const out = matrix(queries.rows, answerWidth(question));
    const answer = answerTo(question);
    const size = Math.max(CHUNK_ROWS, Math.floor(BLOCK_SCORES / (coef.rows + 1)));
    for (let start = 0; start < queries.rows; start += size) {
      const count = Math.min(size, queries.rows - start);
      const block = isSparse(queries)
        ? takePoints(
            queries,
            indices(count).map((at) => start + at),
          )
        : rowRange(queries, start, start + count);
      const scores = this.#linearScores(block, coef);
      for (let row = 0; row < count; row++) answer(rowOf(scores, row), out.data, (start + row) * out.cols);
    }
    return out;
  }
}

function keptValues(kernel: SvmKernel, supportVectors: Points): () => KernelValues {
  return kept(cellCount(supportVectors) + supportVectors.cols, (allocate) => {
    const values = kernelValues(kernel, supportVectors, { capacity: supportVectors.rows, allocate });
    values.select(indices(supportVectors.rows));
    return values;
  });
}

function termsOf(machines: readonly Machine[], intercepts: Float64Array): Terms {
  const count = machines.reduce((total, { support }) => total + support.length, 0);
  const [ends, support, dualCoef] = [new Int32Array(machines.length), new Int32Array(count), new Float64Array(count)];
  for (let at = 0, start = 0; at < machines.length; start = ends[at++]) {
    support.set(machines[at].support, start);
    dualCoef.set(machines[at].dualCoef, start);
    ends[at] = start + machines[at].support.length;
  }
  return { ends, support, dualCoef, intercepts };
}

function scoreRows({ terms, queries, question, out }: Scoring, values: KernelValues, start: number, end: number): void {
  const answer = question && answerTo(question);
  const scores = answer ? new Float64Array(terms.ends.length) : out.data;
  for (let row = start; row < end; row++) {
    writeScores(terms, values.against(queries, row), scores, answer ? 0 : row * out.cols);
    answer?.(scores, out.data, row * out.cols);
  }
}

function writeScores(
  { ends, support, dualCoef, intercepts }: Terms,
  similarities: Floats,
  out: Float64Array,
  to: number,
): void {
  for (let machine = 0, at = 0; machine < ends.length; machine++) {
    let total = 0;
    for (const end = ends[machine]; at < end; at++) total += dualCoef[at] * similarities[support[at]];
    if (!Number.isFinite(total)) throw overflowError();
    out[to + machine] = total + intercepts[machine];
  }
}

export const scoringTask: Task<Scoring & Pick<MachineSet, "kernel" | "supportVectors">, void> = {
  name: "svm.score",
  start(job) {
    const values = keptValues(job.kernel, job.supportVectors);
    return (chunk) => scoreRows(job, values(), ...chunkBounds(chunk, CHUNK_ROWS, job.queries.rows));
  },
};
