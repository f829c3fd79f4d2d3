/** Each cluster's sum of rows, kept up to date from the rows that change cluster alone. */
import { FIGURES, type Moves, SIZE, SQUARES, tally, WEIGHT } from "../../../compute/centres/tally.js";
import { squaredNorm } from "../../../compute/linalg/rows.js";
import { rowTask, type Task, type Team } from "../../../compute/threads/team.js";
import { type Matrix, matrix, rowOf } from "../../../data/matrix.js";
import { type Assignment, UNASSIGNED } from "./assignment.js";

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
/** A mean with a smaller squared length has no direction. */
const MIN_SQUARED_LENGTH = 1e-280;

export function clusterSums(team: Team, assignment: Assignment, unit: boolean) {
  const { set, centres, labels, movers, moverCounts, joined, left } = assignment;
  const { rows: clusters, cols } = centres;
  const cells = clusters * (cols + FIGURES);
  const count = Math.min(Math.max(Math.floor(LEDGER_CELLS / cells), MIN_LEDGERS), MAX_LEDGERS, set.chunks);
  const ledgers = matrix(count, cells, team.allocate(Float64Array, count * cells));
  const books = { ...assignment, ledgers, unit, shifts: team.allocate(Float64Array, clusters) };
  const enterMovers = team.prepare(ledgerTask, books);
  const moveToMeans = team.byRows(meansTask, books, { rows: clusters, chunkRows: Math.ceil(CHUNK_CELLS / cols) });
  /** The greatest value that each figure of each cluster has had. */
  const peaks = new Float64Array(FIGURES * clusters);

  function clear(): void {
    ledgers.data.fill(0);
    peaks.fill(0);
  }

  /** Takes in the movers, and returns whether any sum has lost digits. */
  function enter(): boolean {
    enterMovers(count);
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
    const { rows, chunkRows } = set.chunking;
    clear();
    for (let row = 0; row < rows; row++) movers[row] = row;
    joined.set(labels);
    left.fill(UNASSIGNED);
    moverCounts.fill(chunkRows)[set.chunks - 1] = rows - (set.chunks - 1) * chunkRows;
    enter();
  }

  return {
    clear,
    recount,
    /** Takes in the last pass of the assignment. */
    followMovers(): void {
      if (enter()) recount();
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

export const ledgerTask: Task<Books, void> = {
  name: "k-means/ledger",
  start:
    ({ set, ledgers, movers, moverCounts, joined, left }) =>
    (ledger) => {
      const moves: Moves[] = [];
      for (let chunk = ledger; chunk < set.chunks; chunk += ledgers.rows) {
        const start = chunk * set.chunking.chunkRows;
        const own = (values: Int32Array) => values.subarray(start, start + moverCounts[chunk]);
        moves.push({ rows: own(movers), joined: own(joined), left: own(left) });
      }
      tally(set, moves, rowOf(ledgers, ledger));
    },
};

export const meansTask = /* @__PURE__ */ rowTask("k-means/means", (books: Books) => (start, end) => {
  for (let cluster = start; cluster < end; cluster++) books.shifts[cluster] = moveToMean(books, cluster);
});

/** Returns the squared shift. A centre stays where it is if it has no rows, or their mean lacks a needed direction. */
function moveToMean(books: Books, cluster: number): number {
  if (figureOf(books, cluster, SIZE) === 0) return 0;
  const { origin } = books.set;
  const { data, cols: stride } = books.ledgers;
  const weight = figureOf(books, cluster, WEIGHT);
  const centre = rowOf(books.centres, cluster);
  const line = cluster * (centre.length + FIGURES);
  // Adding the origin back before dividing keeps the means of whole numbers exact.
  const meanOf = (column: number) => (strideSum(data, line + column, stride) + weight * origin[column]) / weight;
  let squaredLength = books.unit ? 0 : 1;
  for (let column = 0; books.unit && column < centre.length; column++) squaredLength += meanOf(column) ** 2;
  if (squaredLength < MIN_SQUARED_LENGTH) return 0;
  let shift = 0;
  for (let column = 0, factor = 1 / Math.sqrt(squaredLength); column < centre.length; column++) {
    const value = meanOf(column) * factor;
    shift += (value - centre[column]) * (value - centre[column]);
    centre[column] = value;
  }
  return shift;
}
