/** Each cluster's sum of rows, kept up to date from the rows that change cluster alone. */

import { FIGURES, type Moves, SIZE, SQUARES, tally, WEIGHT } from "../../../compute/centres/tally.js";
import { copyRun } from "../../../compute/kernels/copy.js";
import { tallyKernel } from "../../../compute/kernels/generated/tally.js";
import { scratch } from "../../../compute/kernels/workspace.js";
import { squaredNorm } from "../../../compute/linalg/rows.js";
import type { RunChunks, Task, Team } from "../../../compute/threads/team.js";
import { type Matrix, matrix, rowOf } from "../../../data/matrix.js";
import type { Assignment } from "./assignment.js";

interface Books extends Assignment {
  /** A tally in each row. Each covers a fixed share of the chunks, so that threads can work side by side. */
  readonly ledgers: Matrix;
  /** Whether centres are the directions of the means. */
  readonly unit: boolean;
  readonly shifts: Float64Array;
}

const FOLLOW_MOVERS = 0;
const RECOUNT = 1;
const MOVE_CENTRES = 2;
const CHUNK_CELLS = 8192;
/** Every mean adds the ledgers up, so there are fewer of them when they are large. */
const LEDGER_CELLS = 65_536;
const MIN_LEDGERS = 2;
const MAX_LEDGERS = 8;
/** A cluster whose weight or squares have shrunk by this factor has lost digits to the rows that left it. */
const MAX_SHRINKAGE = 1e6;
const SQUARES_ROUNDING = 1e-10;

export class ClusterSums {
  readonly #books: Books;
  readonly #run: RunChunks<void>;
  /** The greatest value that each figure of each cluster has had. */
  readonly #peaks: Float64Array;

  constructor(team: Team, assignment: Assignment, unit: boolean) {
    const { set, centres } = assignment;
    const clusters = centres.rows;
    const cells = clusters * (set.X.cols + FIGURES);
    const count = Math.min(Math.max(Math.floor(LEDGER_CELLS / cells), MIN_LEDGERS), MAX_LEDGERS, set.chunks);
    const ledgers = matrix(count, cells, team.allocate(Float64Array, count * cells));
    this.#books = { ...assignment, ledgers, unit, shifts: team.allocate(Float64Array, clusters) };
    this.#peaks = new Float64Array(FIGURES * clusters);
    this.#run = team.prepare(sumsTask, this.#books);
  }

  clear(): void {
    this.#books.ledgers.data.fill(0);
    this.#peaks.fill(0);
  }

  /** Takes in the last pass of the assignment. */
  followMovers(): void {
    this.#run(this.#books.ledgers.rows, { phase: FOLLOW_MOVERS });
    if (this.#trackPeaks()) this.recount();
  }

  recount(): void {
    this.clear();
    this.#run(this.#books.ledgers.rows, { phase: RECOUNT });
    this.#trackPeaks();
  }

  /** The number of rows in a cluster, apart from those of weight 0. */
  size(cluster: number): number {
    return figureOf(this.#books, cluster, SIZE);
  }

  /** Moves the centres to their clusters' means, and returns each one's squared shift. */
  moveCentres(): Float64Array {
    const { centres, shifts } = this.#books;
    this.#run(Math.ceil(centres.rows / clustersPerChunk(centres)), { phase: MOVE_CENTRES });
    return shifts;
  }

  /** The columns' mean variance, erring low where rounding could matter. */
  meanVariance(): number {
    const { set, ledgers } = this.#books;
    const { cols } = set.X;
    const totals = new Float64Array(cols + FIGURES).map((_, at) => strideSum(ledgers.data, at, cols + FIGURES));
    const means = totals.map((total) => total / totals[cols + WEIGHT]);
    return Math.max(0, means[cols + SQUARES] * (1 - SQUARES_ROUNDING) - squaredNorm(means, 0, cols)) / cols;
  }

  /** Returns whether any sum has lost digits. */
  #trackPeaks(): boolean {
    let lost = false;
    for (let cluster = 0; cluster < this.#books.centres.rows; cluster++) {
      for (const figure of [WEIGHT, SQUARES]) {
        const value = figureOf(this.#books, cluster, figure);
        const at = cluster * FIGURES + figure;
        lost ||= value * MAX_SHRINKAGE < this.#peaks[at];
        this.#peaks[at] = Math.max(this.#peaks[at], value);
      }
    }
    return lost;
  }
}

function figureOf({ set, ledgers }: Books, cluster: number, figure: number): number {
  return strideSum(ledgers.data, cluster * (set.X.cols + FIGURES) + set.X.cols + figure, ledgers.cols);
}

function strideSum(values: Float64Array, start: number, stride: number): number {
  let sum = 0;
  for (let at = start; at < values.length; at += stride) sum += values[at];
  return sum;
}

export const sumsTask: Task<Books, void> = {
  name: "k-means/sums",
  start: (books) => (job, phase) =>
    phase === MOVE_CENTRES ? moveToMeans(books, job) : updateLedger(books, job, phase),
};

function updateLedger({ set, ledgers, labels, movers, moverCounts, left }: Books, ledger: number, phase: number): void {
  const { chunkRows } = set.chunking;
  const moves: Moves[] = [];
  for (let chunk = ledger; chunk < set.chunks; chunk += ledgers.rows) {
    const start = chunk * chunkRows;
    const own = (values: Int32Array) =>
      values.subarray(start, start + (phase === RECOUNT ? chunkRows : moverCounts[chunk]));
    if (phase === RECOUNT) moves.push({ rows: own(labels).map((_, at) => start + at), joined: own(labels) });
    else moves.push({ rows: own(movers), joined: own(movers).map((row) => labels[row]), left: own(left) });
  }
  tally(set, moves, rowOf(ledgers, ledger));
}

function clustersPerChunk({ cols }: Matrix): number {
  return Math.ceil(CHUNK_CELLS / cols);
}

function moveToMeans(books: Books, chunk: number): void {
  const { set, ledgers, centres, unit, shifts } = books;
  const { cols } = centres;
  const first = chunk * clustersPerChunk(centres);
  const end = Math.min(first + clustersPerChunk(centres), centres.rows);
  const padded = cols + (cols % 2);
  const { kernel, sums, origin, centre } = scratch(tallyKernel, {
    sums: [Float64Array, ledgers.rows * padded],
    origin: [Float64Array, padded],
    centre: [Float64Array, padded],
  });
  origin.fill(0, cols).set(set.origin);
  centre.fill(0, cols);
  for (let ledger = 0; ledger < ledgers.rows; ledger++) sums[(ledger + 1) * padded - 1] = 0;
  shifts.fill(0, first, end);
  for (let cluster = first; cluster < end; cluster++) {
    if (figureOf(books, cluster, SIZE) === 0) continue;
    for (let ledger = 0, line = cluster * (cols + FIGURES); ledger < ledgers.rows; ledger++, line += ledgers.cols) {
      copyRun(ledgers.data, line, line + cols, sums, ledger * padded);
    }
    copyRun(centres.data, cluster * cols, (cluster + 1) * cols, centre, 0);
    const weight = figureOf(books, cluster, WEIGHT);
    shifts[cluster] = kernel.moveToMean(
      sums.byteOffset,
      ledgers.rows,
      padded,
      origin.byteOffset,
      weight,
      +unit,
      centre.byteOffset,
    );
    copyRun(centre, 0, cols, centres.data, cluster * cols);
  }
}
