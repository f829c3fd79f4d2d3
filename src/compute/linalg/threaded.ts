/**
 * Products over many rows, on all threads, without a shared copy of them all. Rows go through a ring of two slabs that
 * stays in cache: the caller fills one while the workers read the other. Each slab is a round, whose phase numbers it.
 */
import { type Matrix, matrix } from "../../data/matrix.js";
import { productsKernel } from "../kernels/generated/products.js";
import { bytesFor, inShared, pagesFor } from "../kernels/workspace.js";
import { COST } from "../threads/costs.js";
import { type RunChunks, type Task, type Team, withTeam } from "../threads/team.js";
import { roundUpToFour, rowProducts } from "./multiply.js";
import { addMultiple, rowRange } from "./rows.js";
import { addScatter, panelsLength, type Scatter, scatter, TILE_ROWS, totalsLength, unpackTotals } from "./scatter.js";

const CHUNKS_PER_SLAB = 8;
const CHUNK_CELLS = 32_768;
/** Fewer rows would spend their time copying the other operand in and out of the kernel. */
const MIN_CHUNK_ROWS = 512;
/** Bounds the memory that the chunks' outputs take. */
const MAX_PARTS_CELLS = 2 ** 23;
/** With fewer products for each row, copying the rows for other threads costs more than those threads save. */
const MIN_PRODUCTS_FOR_THREADS = 12;

/** A scatter's ring lies in the kernels' own memory, which saves copying each row again, unless it would need more. */
const MAX_KERNEL_BYTES = 2 ** 27;

type Shape = ReturnType<typeof shapeOf>;
interface Ring extends Shape {
  /** Holds row r at r modulo its height. On one thread it is the rows themselves. */
  readonly held: Matrix;
  /** What each chunk of a slab writes. */
  readonly parts: Float64Array[];
}
type InKernels = Shape & { readonly memory: WebAssembly.Memory };

/** Chunk c of every slab adds to the same totals, so the order of the sums does not depend on the threads. */
export const scatterTask: Task<InKernels | (Ring & { centre: Float64Array }), void> = {
  name: "scatter",
  start(job) {
    if ("held" in job) return (chunk, slab) => addScatter(job.parts[chunk], rowsOfChunk(job, chunk, slab), job);
    const ring = kernelRing(job);
    const { kernel, centre, ones, panels, parts } = ring;
    return (chunk, slab) => {
      const { rows, cols, data } = rowsOfChunk(ring, chunk, slab);
      const rest = [centre.byteOffset, ones.byteOffset, panels[chunk].byteOffset, parts[chunk].byteOffset] as const;
      for (let row = 0; row < rows; row += TILE_ROWS) {
        kernel.rankUpdate(data.byteOffset + 8 * row * cols, Math.min(TILE_ROWS, rows - row), cols, ...rest);
      }
    };
  },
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
    const shape = shapeOf(points, totalsLength(cols));
    const bytes = bytesFor(kernelLayout(shape));
    const memory = bytes <= MAX_KERNEL_BYTES ? team.kernelMemory(pagesFor(bytes)) : undefined;
    const ring = memory ? emptied(kernelRing({ ...shape, memory }), centre) : ringOf(team, points, shape);
    const job = memory ? { ...shape, memory } : { ...ring, centre };
    passThrough(ring, points, team.prepare(scatterTask, job), undefined, meanwhile);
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
    const ring = ringOf(team, left, shapeOf(left, chunkRowsFor(cols) * right.rows));
    passThrough(ring, left, team.prepare(productsTask, { ...ring, right, centre }), (part, start) => {
      result.data.set(part.subarray(0, (rows - start) * right.rows), start * right.rows);
    });
  });
  return result;
}

function chunkRowsFor(cols: number): number {
  return Math.max(MIN_CHUNK_ROWS, Math.ceil(CHUNK_CELLS / cols));
}

function shapeOf({ rows, cols }: Matrix, partLength: number) {
  const chunkRows = chunkRowsFor(cols);
  const chunks = Math.min(
    CHUNKS_PER_SLAB,
    2 * Math.ceil(MAX_PARTS_CELLS / partLength / 2),
    Math.ceil(rows / chunkRows),
  );
  return { rows, cols, chunkRows, chunks, partLength, height: Math.min(2 * chunks * chunkRows, rows) };
}

function ringOf(team: Team, points: Matrix, shape: Shape): Ring {
  const { cols, height, chunks, partLength } = shape;
  return {
    ...shape,
    held: team.threads > 1 ? matrix(height, cols, team.allocate(Float64Array, height * cols)) : points,
    parts: Array.from({ length: chunks }, () => team.allocate(Float64Array, partLength)),
  };
}

function kernelLayout({ cols, height, chunks, partLength }: Shape) {
  return {
    cells: [Float64Array, height * cols],
    centre: [Float64Array, cols],
    ones: [Float64Array, TILE_ROWS],
    panels: [Float64Array, chunks * panelsLength(TILE_ROWS, cols)],
    totals: [Float64Array, chunks * partLength],
  } as const;
}

function kernelRing(job: InKernels) {
  const { cols, height, chunks } = job;
  const space = inShared(productsKernel, kernelLayout(job), job.memory);
  const byChunk = (all: Float64Array) =>
    Array.from({ length: chunks }, (_, at) =>
      all.subarray((at * all.length) / chunks, ((at + 1) * all.length) / chunks),
    );
  return {
    ...job,
    ...space,
    held: matrix(height, cols, space.cells),
    panels: byChunk(space.panels),
    parts: byChunk(space.totals),
  };
}

function emptied(ring: ReturnType<typeof kernelRing>, centre: Float64Array): Ring {
  ring.centre.set(centre);
  ring.ones.fill(1);
  ring.totals.fill(0);
  return ring;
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
