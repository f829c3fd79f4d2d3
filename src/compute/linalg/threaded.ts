/**
 * Products over many rows, on all threads, without a shared copy of them all. Rows go through a ring of two slabs that
 * stays in cache: the caller fills one while the workers read the other. Each slab is a round, whose phase numbers it.
 */
import { type Matrix, matrix } from "../../data/matrix.js";
import { COST } from "../threads/costs.js";
import { type RunChunks, type Task, type Team, withTeam } from "../threads/team.js";
import { roundUpToFour, rowProducts } from "./multiply.js";
import { addMultiple, rowRange } from "./rows.js";
import { addScatter, type Scatter, scatter, totalsLength, unpackTotals } from "./scatter.js";

const CHUNKS_PER_SLAB = 8;
const CHUNK_CELLS = 32_768;
/** Fewer rows would spend their time copying the other operand in and out of the kernel. */
const MIN_CHUNK_ROWS = 512;
/** Bounds the memory that the chunks' outputs take. */
const MAX_PARTS_CELLS = 2 ** 23;
/** With fewer products for each row, copying the rows for other threads costs more than those threads save. */
const MIN_PRODUCTS_FOR_THREADS = 12;

type Ring = ReturnType<typeof ringOf>;

/** Chunk c of every slab adds to the same totals, so the order of the sums does not depend on the threads. */
export const scatterTask: Task<Ring & { centre: Float64Array }, void> = {
  name: "scatter",
  start: (job) => (chunk, slab) => addScatter(job.parts[chunk], rowsOfChunk(job, chunk, slab), job),
};

export const productsTask: Task<Ring & { right: Matrix; centre?: Float64Array }, void> = {
  name: "rowProducts",
  start: (job) => (chunk, slab) =>
    void rowProducts(rowsOfChunk(job, chunk, slab), job.right, job.centre, job.parts[chunk]),
};

/** The time that one core takes. */
export function scatterMs(rows: number, cols: number): number {
  return rows * totalsLength(cols) * COST.blockProduct;
}

/** The caller's own work on some rows, in order, while they are in its cache and the other threads are busy. */
export type Meanwhile = (start: number, end: number) => void;

export function threadedScatter(points: Matrix, centre: Float64Array, meanwhile?: Meanwhile): Scatter {
  const { rows, cols } = points;
  if (rows <= chunkRowsFor(cols)) {
    meanwhile?.(0, rows);
    return scatter(points, { centre });
  }
  return withTeam(scatterMs(rows, cols), (team) => {
    const ring = ringOf(team, points, totalsLength(cols));
    passThrough(ring, points, team.prepare(scatterTask, { ...ring, centre }), undefined, meanwhile);
    for (const part of ring.parts.slice(1)) addMultiple(ring.parts[0], 1, part);
    return unpackTotals(ring.parts[0], cols);
  });
}

/** As `rowProducts`, to the bit. */
export function threadedProducts(left: Matrix, right: Matrix, centre?: Float64Array): Matrix {
  const { rows, cols, data } = left;
  if (rows <= chunkRowsFor(cols) || right.rows < MIN_PRODUCTS_FOR_THREADS) return rowProducts(left, right, centre);
  const result = matrix(rows, right.rows);
  withTeam(data.length * roundUpToFour(right.rows) * COST.blockProduct, (team) => {
    const ring = ringOf(team, left, chunkRowsFor(cols) * right.rows);
    passThrough(ring, left, team.prepare(productsTask, { ...ring, right, centre }), (part, start) => {
      result.data.set(part.subarray(0, (rows - start) * right.rows), start * right.rows);
    });
  });
  return result;
}

function chunkRowsFor(cols: number): number {
  return Math.max(MIN_CHUNK_ROWS, Math.ceil(CHUNK_CELLS / cols));
}

function ringOf(team: Team, { rows, cols, data }: Matrix, partLength: number) {
  const chunkRows = chunkRowsFor(cols);
  const chunks = Math.min(
    CHUNKS_PER_SLAB,
    2 * Math.ceil(MAX_PARTS_CELLS / partLength / 2),
    Math.ceil(rows / chunkRows),
  );
  const height = team.threads > 1 ? Math.min(2 * chunks * chunkRows, rows) : rows;
  return {
    rows,
    chunkRows,
    /** Holds row r at r modulo its height. On one thread it is the rows themselves. */
    held: matrix(height, cols, team.threads > 1 ? team.allocate(Float64Array, height * cols) : data),
    /** What each chunk of a slab writes. */
    parts: Array.from({ length: chunks }, () => team.allocate(Float64Array, partLength)),
  };
}

function rowsOfChunk({ held, rows, chunkRows, parts }: Ring, chunk: number, slab: number): Matrix {
  const start = (slab * parts.length + chunk) * chunkRows;
  const first = start % held.rows;
  return rowRange(held, first, first + Math.min(chunkRows, rows - start));
}

/** `collect` is given each chunk's part, and its first row, before the next slab writes there. */
function passThrough(
  ring: Ring,
  points: Matrix,
  run: RunChunks<void>,
  collect?: (part: Float64Array, start: number) => void,
  meanwhile?: Meanwhile,
) {
  const { held, rows, chunkRows, parts } = ring;
  const slabRows = parts.length * chunkRows;
  let staged = 0;
  const stageUpTo = (end: number) => {
    for (; staged < Math.min(end, rows); staged += slabRows) {
      const slab = rowRange(points, staged, staged + slabRows);
      if (held.data !== points.data) held.data.set(slab.data, (staged % held.rows) * held.cols);
      meanwhile?.(staged, staged + slab.rows);
    }
  };
  for (let start = 0; start < rows; start += slabRows) {
    const end = Math.min(start + slabRows, rows);
    const chunks = Math.ceil((end - start) / chunkRows);
    stageUpTo(end);
    // Progress is reported on the caller between its chunks, which is when it can copy.
    run(chunks, { phase: start / slabRows, onProgress: () => stageUpTo(end + slabRows) });
    for (let chunk = 0; chunk < chunks; chunk++) collect?.(parts[chunk], start + chunk * chunkRows);
  }
}
