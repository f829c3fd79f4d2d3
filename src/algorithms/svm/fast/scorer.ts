/** The scores f(x) = Σ β K(z, x) + b of all of a model's machines, in memory that does not grow with the rows. */

import { cellCount, type Floats, type Points } from "../../../compute/geometry/points.js";
import { kept } from "../../../compute/kernels/kept.js";
import { COST } from "../../../compute/threads/costs.js";
import { byRows } from "../../../compute/threads/share.js";
import { rowTask } from "../../../compute/threads/team.js";
import { type Matrix, matrix } from "../../../data/matrix.js";
import { isSparse, toSparse } from "../../../data/sparse.js";
import { indices } from "../../../data/vector.js";
import { overflowError } from "../linear/problem.js";
import type { Machine, MachineSet } from "../machines.js";
import { answerTo, answerWidth, type Question } from "../votes.js";
import { type KernelValues, kernelValues } from "./kernel-values.js";

type Vectors = Pick<MachineSet, "kernel" | "supportVectors">;
type Terms = ReturnType<typeof termsOf>;
export type Scorer = ReturnType<typeof scorerOf>;

interface Scoring extends Vectors {
  readonly terms: Terms;
  readonly queries: Points;
  readonly question?: Question;
  /** The model's own packed vectors, for work that stays on the calling thread. */
  readonly packed?: () => KernelValues;
  readonly out: Float64Array;
}

const CHUNK_ROWS = 32;
/** Each thread first packs the support vectors, which costs as much as several queries. */
const LEAST_ROWS_TO_SHARE = 2 * CHUNK_ROWS;

export function scorerOf({ kernel, supportVectors, machines }: MachineSet) {
  const [terms, packed] = [termsOf(machines), packedVectors({ kernel, supportVectors })];
  const kernelMs = supportVectors.rows * COST.supportVector + cellCount(supportVectors) * COST.supportVectorCell;
  const comparable = (rows: Points) => (isSparse(supportVectors) && !isSparse(rows) ? toSparse(rows) : rows);
  return {
    /** A row for each query: the answer to the question or, without one, each machine's score. */
    scores(queries: Points, question?: Question): Matrix {
      const [rows, cols] = [queries.rows, question ? answerWidth(question) : machines.length];
      const isAlone = rows < LEAST_ROWS_TO_SHARE || typeof kernel.type === "function";
      const ms = isAlone ? 0 : rows * (kernelMs + terms.support.length * COST.svmTerm);
      const job = { kernel, supportVectors, terms, queries: comparable(queries), question };
      const plan = { ms, rows, chunkRows: CHUNK_ROWS, outputs: { out: [Float64Array, rows * cols] } } as const;
      return matrix(rows, cols, byRows(scoringTask, isAlone ? { ...job, packed } : job, plan).out);
    },
    /** The kernel between a lone query and each support vector, until the next call. */
    similarities: (query: Points): Floats => packed().against(comparable(query), 0),
  };
}

export const scoringTask = rowTask("svm.score", (job: Scoring) => {
  const { terms, queries, question, packed = packedVectors(job), out } = job;
  const [scores, answer] = [new Float64Array(terms.ends.length), question && answerTo(question)];
  return (start, end) => {
    const values = packed();
    for (let row = start; row < end; row++) {
      writeScores(terms, values.against(queries, row), scores);
      if (question) answer?.(scores, out, row * answerWidth(question));
      else out.set(scores, row * scores.length);
    }
  };
});

function packedVectors({ kernel, supportVectors }: Vectors): () => KernelValues {
  return kept(cellCount(supportVectors) + supportVectors.cols, (allocate) => {
    const values = kernelValues(kernel, supportVectors, { capacity: supportVectors.rows, allocate });
    values.select(indices(supportVectors.rows));
    return values;
  });
}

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

function writeScores({ ends, support, dualCoef, intercepts }: Terms, similarities: Floats, scores: Float64Array): void {
  for (let machine = 0, at = 0; machine < ends.length; machine++) {
    let total = 0;
    for (const end = ends[machine]; at < end; at++) total += dualCoef[at] * similarities[support[at]];
    if (!Number.isFinite(total)) throw overflowError();
    scores[machine] = total + intercepts[machine];
  }
}
