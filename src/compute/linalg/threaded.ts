/** Products over many rows, on all threads. */
import { type Matrix, matrix } from "../../data/matrix.js";
import { COST } from "../threads/costs.js";
import { type Task, withTeam } from "../threads/team.js";
import { roundUpToFour, rowProducts, writeRowProducts } from "./multiply.js";
import { chunkRowsFor, passThrough, type RowRing, rowRing, rowsOfChunk } from "./row-ring.js";
import { addMultiple } from "./rows.js";
import { addScatter, type Scatter, scatter, totalsLength, unpackTotals } from "./scatter.js";

/** Bounds the memory that the chunks' totals take. */
const MAX_TOTALS_CELLS = 2 ** 23;
/** With fewer products for each row, copying the rows for other threads costs more than those threads save. */
const MIN_PRODUCTS_FOR_THREADS = 12;

/** Chunk c of every slab adds to the same totals, so the order of the sums does not depend on the threads. */
export const scatterTask: Task<{ ring: RowRing; centre: Float64Array; totals: Float64Array[] }, void> = {
  name: "scatter",
  start:
    ({ ring, centre, totals }) =>
    (chunk, slab) =>
      addScatter(totals[chunk], rowsOfChunk(ring, chunk, slab), { centre }),
};

/** `out` holds the products of one slab. */
export const productsTask: Task<{ ring: RowRing; right: Matrix; centre?: Float64Array; out: Float64Array }, void> = {
  name: "rowProducts",
  start:
    ({ ring, right, centre, out }) =>
    (chunk, slab) => {
      const part = out.subarray(chunk * ring.chunkRows * right.rows);
      writeRowProducts(part, rowsOfChunk(ring, chunk, slab), right, centre);
    },
};

/** The time that one core takes. */
export function scatterMs(rows: number, cols: number): number {
  return rows * totalsLength(cols) * COST.blockProduct;
}

export function threadedScatter(points: Matrix, centre: Float64Array): Scatter {
  const { rows, cols } = points;
  if (rows <= chunkRowsFor(cols)) return scatter(points, { centre });
  const length = totalsLength(cols);
  return withTeam(scatterMs(rows, cols), (team) => {
    const ring = rowRing(team, points, 2 * Math.ceil(MAX_TOTALS_CELLS / length / 2));
    const totals = Array.from({ length: ring.chunksPerSlab }, () => team.allocate(Float64Array, length));
    passThrough(ring, points, team.prepare(scatterTask, { ring, centre, totals }));
    for (const part of totals.slice(1)) addMultiple(totals[0], 1, part);
    return unpackTotals(totals[0], cols);
  });
}

/** As `rowProducts`, to the bit. */
export function threadedProducts(left: Matrix, right: Matrix, centre?: Float64Array): Matrix {
  const { rows, cols, data } = left;
  if (rows <= chunkRowsFor(cols) || right.rows < MIN_PRODUCTS_FOR_THREADS) return rowProducts(left, right, centre);
  const points = matrix(rows, cols, data);
  const result = matrix(rows, right.rows);
  withTeam(data.length * roundUpToFour(right.rows) * COST.blockProduct, (team) => {
    const ring = rowRing(team, points);
    const out = team.allocate(Float64Array, Math.min(ring.chunksPerSlab * ring.chunkRows, rows) * right.rows);
    passThrough(ring, points, team.prepare(productsTask, { ring, right, centre, out }), (start, end) => {
      result.data.set(out.subarray(0, (end - start) * right.rows), start * right.rows);
    });
  });
  return result;
}
