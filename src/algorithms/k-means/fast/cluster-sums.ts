/** Each cluster's sum of rows, kept up to date from the rows that change cluster alone. */
import { FIGURES } from "../../../compute/centres/layout.js";
import { type Moves, SIZE, SQUARES, tally, WEIGHT } from "../../../compute/centres/tally.js";
import { copyRun } from "../../../compute/kernels/copy.js";
import { meansKernel } from "../../../compute/kernels/generated/means.js";
import { scratch } from "../../../compute/kernels/workspace.js";
import { squaredNorm } from "../../../compute/linalg/rows.js";
import { rowTask, type Team } from "../../../compute/threads/team.js";
import { type Matrix, matrix, rowOf } from "../../../data/matrix.js";
import type { Assignment } from "./assignment.js";
import { passesOf, passTask } from "./training-set.js";

interface Books extends Assignment {
  /** A tally in each row. Each covers a fixed share of the chunks, so that threads can work side by side. */
  readonly ledgers: Matrix;
  /** Whether centres are the directions of the means. */
  readonly unit: boolean;
  readonly shifts: Float64Array;
}

const CHUNK_CELLS = 8192;
/** Every mean adds the ledgers up, so there are fewer of them when they are large. */
const LEDGER_CELLS = 65_536;
const MIN_LEDGERS = 2;
const MAX_LEDGERS = 8;
/** A cluster whose weight or squares have shrunk by this factor has lost digits to the rows that left it. */
const MAX_SHRINKAGE = 1e6;
const SQUARES_ROUNDING = 1e-10;

export function clusterSums(team: Team, assignment: Assignment, unit: boolean) {
  const { set, centres } = assignment;
  const { rows: clusters, cols } = centres;
  const cells = clusters * (cols + FIGURES);
  const count = Math.min(Math.max(Math.floor(LEDGER_CELLS / cells), MIN_LEDGERS), MAX_LEDGERS, set.chunks);
  const ledgers = matrix(count, cells, team.allocate(Float64Array, count * cells));
  const books = { ...assignment, ledgers, unit, shifts: team.allocate(Float64Array, clusters) };
  const [enterMovers, enterAll] = [false, true].map((all) =>
    passesOf(team, ledgerTask, { ...books, all }, { rows: count, chunkRows: 1 }),
  );
  const moveToMeans = team.byRows(meansTask, books, { rows: clusters, chunkRows: Math.ceil(CHUNK_CELLS / cols) });
  /** The greatest value that each figure of each cluster has had. */
  const peaks = new Float64Array(FIGURES * clusters);

  /** Returns whether any sum has lost digits. */
  function review(): boolean {
    let lost = false;
    for (let cluster = 0; cluster < clusters; cluster++) {
      for (const figure of [WEIGHT, SQUARES]) {
        const [at, value] = [cluster * FIGURES + figure, figureOf(books, cluster, figure)];
        lost ||= value * MAX_SHRINKAGE < peaks[at];
        peaks[at] = Math.max(peaks[at], value);
      }
    }
    return lost;
  }

  /** Starts afresh, as if every row had just arrived. */
  function recount(): void {
    ledgers.data.fill(0);
    peaks.fill(0);
    enterAll();
    review();
  }

  return {
    recount,
    /** Takes in the last pass of the assignment. */
    followMovers(): void {
      enterMovers();
      if (review()) recount();
    },
    /** The number of rows in each cluster, apart from those of weight 0. */
    sizes: () => Array.from({ length: clusters }, (_, cluster) => figureOf(books, cluster, SIZE)),
    /** Moves the centres to their clusters' means, and returns each one's squared shift. */
    moveCentres(): Float64Array {
      moveToMeans();
      return books.shifts;
    },
    /** The columns' mean variance, erring low where rounding could matter. */
    meanVariance(): number {
      const totals = new Float64Array(cols + FIGURES).map((_, at) => strideSum(ledgers.data, at, cols + FIGURES));
      const means = totals.map((total) => total / totals[cols + WEIGHT]);
      return Math.max(0, means[cols + SQUARES] * (1 - SQUARES_ROUNDING) - squaredNorm(means, 0, cols)) / cols;
    },
  };
}

function figureOf({ centres: { cols }, ledgers }: Books, cluster: number, figure: number): number {
  return strideSum(ledgers.data, cluster * (cols + FIGURES) + cols + figure, ledgers.cols);
}

function strideSum(values: Float64Array, start: number, stride: number): number {
  let sum = 0;
  for (let at = start; at < values.length; at += stride) sum += values[at];
  return sum;
}

/** Enters the last pass's movers, or else `all` the rows. */
export const ledgerTask = /* @__PURE__ */ passTask(
  "k-means/ledger",
  (books: Books & { all: boolean }, { space }) =>
    (ledger) => {
      const { set, ledgers, labels, movers, moverCounts, joined, left } = books;
      const { chunkRows } = set.chunking;
      const moves: Moves[] = [];
      for (let chunk = ledger; chunk < set.chunks; chunk += ledgers.rows) {
        const start = chunk * chunkRows;
        const own = (values: Int32Array) => values.subarray(start, start + moverCounts[chunk]);
        if (books.all) moves.push({ rows: start, joined: labels.subarray(start, start + chunkRows) });
        else moves.push({ rows: own(movers), joined: own(joined), left: own(left) });
      }
      tally(space, set, moves, rowOf(ledgers, ledger));
    },
);

export const meansTask = /* @__PURE__ */ rowTask("k-means/means", (books: Books) => (start, end) => {
  const { set, ledgers, centres, unit, shifts } = books;
  const { cols } = centres;
  const padded = cols + (cols % 2);
  const { kernel, sums, origin, centre } = scratch(meansKernel, {
    sums: [Float64Array, ledgers.rows * padded],
    origin: [Float64Array, padded],
    centre: [Float64Array, padded],
  });
  origin.fill(0, cols).set(set.origin);
  centre.fill(0, cols);
  for (let ledger = 0; ledger < ledgers.rows; ledger++) sums[(ledger + 1) * padded - 1] = 0;
  shifts.fill(0, start, end);
  for (let cluster = start; cluster < end; cluster++) {
    if (figureOf(books, cluster, SIZE) === 0) continue;
    for (let ledger = 0, line = cluster * (cols + FIGURES); ledger < ledgers.rows; ledger++, line += ledgers.cols) {
      copyRun(ledgers.data, line, line + cols, sums, ledger * padded);
    }
    copyRun(centres.data, cluster * cols, (cluster + 1) * cols, centre, 0);
    shifts[cluster] = kernel.moveToMean(ledgers.rows, padded, figureOf(books, cluster, WEIGHT), +unit);
    copyRun(centre, 0, cols, centres.data, cluster * cols);
  }
});
