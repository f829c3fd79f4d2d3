/**
 * Rules out pairs of rows that are too far apart, eight multiplications to an instruction.
 *
 * A tile of rows is rounded to a grid of its own: 16-bit whole steps from the centre of the tile's box. A query is
 * clamped to the grid and rounded too. Clamping brings it nearer to every row, by at least as much as it brings it
 * nearer to the box, and that much is taken off its reach. Rounding moves each column's gap by at most one step. So
 * by the triangle inequality a row within `reach` of the query is, on the grid, within
 *
 *     reach + √cols (Euclidean),   reach + cols (Manhattan),   reach + 1 (Chebyshev)   steps.
 *
 * Sums on the grid are exact, so no such row is missed. The few others that pass are for float64 to reject.
 *
 * Where only the k nearest rows matter, the grid also shows k rows that are no farther than some distance, to within
 * the same error and the clamping. The reach shrinks to that as the tile is read, so about k rows are left to measure.
 *
 * The columns come in pairs, widest first, in a few stages. Distance only grows with them, so the rest are spared once
 * a stage has left no pair within reach.
 *
 * A tile is its grid (steps per unit, a spare, then for each two columns their centres and half-widths, in float64)
 * followed by its panels. A panel is eight rows side by side: for each stage, a 32-bit header each and then two
 * columns at a time.
 */
import { type Matrix, takeMatrixRows } from "../../data/matrix.js";
import { evenlySpaced, indices } from "../../data/vector.js";
import type { Norm } from "../geometry/norms.js";
import { copyInto, copyRun } from "../kernels/copy.js";
import { screenKernel } from "../kernels/generated/screen.js";
import { scratch } from "../kernels/workspace.js";
import { columnMoments } from "../moments.js";

export interface Screening {
  readonly norm: Norm;
  /** From `widestFirst`. */
  readonly pairs: Int32Array;
}

const PANEL_ROWS = 8;
/** The gap between two values on the grid must fit in 16 bits. */
const MAX_STEPS = 16_383;
/** Keeps the square of the scale finite when the rows all but coincide. */
const MIN_RADIUS = 1e-100;
/** Widens the box, in steps, by far more than float64 can misplace its faces. */
const BOX_MARGIN = 1e-6;

/** Ending a stage takes about as long as two pairs of columns. */
const MIN_STAGE_PAIRS = 8;
const MAX_STAGES = 4;
const SAMPLE_ROWS = 128;

/** By norm. A new norm does not compile until it has an entry here. */
const SCREENS = ["screenSquared", "screenManhattan", "screenChebyshev"] as const;

const pairsOf = (cols: number) => Math.ceil(cols / 2);
const gridWords = (cols: number) => 4 + 8 * pairsOf(cols);
const stagePairsOf = (cols: number) => Math.max(MIN_STAGE_PAIRS, Math.ceil(pairsOf(cols) / MAX_STAGES));
const stagesOf = (cols: number) => Math.ceil(pairsOf(cols) / stagePairsOf(cols));
const panelWords = (cols: number, rows: number) =>
  Math.ceil(rows / PANEL_ROWS) * PANEL_ROWS * (pairsOf(cols) + stagesOf(cols));

/** A score is at most 1.5 × cols × limit², which must fit in 31 bits. */
const stepLimit = (cols: number) => Math.min(MAX_STEPS, Math.floor(Math.sqrt(2 ** 30 / cols)));

/** The length of a tile, in 32-bit words. */
export function tileWords(cols: number, rows: number): number {
  return gridWords(cols) + panelWords(cols, rows);
}

/** The pairs of columns in the order in which they are screened. Any order gives the same answers. */
export function widestFirst(points: Matrix): Int32Array {
  const pairs = indices(pairsOf(points.cols));
  if (stagesOf(points.cols) === 1) return pairs;
  const { variances } = columnMoments(takeMatrixRows(points, evenlySpaced(points.rows, SAMPLE_ROWS)));
  const widthOf = (pair: number) => variances[2 * pair] + (variances[2 * pair + 1] ?? 0);
  return pairs.sort((a, b) => widthOf(b) - widthOf(a) || a - b);
}

/** With these rows as its `source`, each with a zero after an odd number of columns. */
function screenSpace(
  { pairs }: Screening,
  { cols, data }: Matrix,
  rows: Int32Array,
  tileRows: number,
  queries: number,
  k = 0,
) {
  const space = scratch(screenKernel, {
    source: [Float64Array, rows.length * 2 * pairs.length],
    order: [Int32Array, pairs.length],
    slots: [Int32Array, queries],
    reaches: [Float64Array, queries],
    admitted: [Int32Array, panelWords(cols, queries)],
    grid: [Int32Array, gridWords(cols)],
    panels: [Int32Array, panelWords(cols, tileRows)],
    scores: [Int32Array, 4 * PANEL_ROWS],
    seekers: [Float64Array, queries * (2 + MAX_STAGES + k)],
    hits: [Int32Array, 2 * queries * tileRows],
  });
  space.kernel.useShape(pairsOf(cols), stagePairsOf(cols), stagesOf(cols), stepLimit(cols), k);
  space.order.set(pairs);
  for (let at = 0, to = 0; at < rows.length; at++, to += 2 * pairs.length) {
    space.source[to + 2 * pairs.length - 1] = 0;
    copyRun(data, rows[at] * cols, (rows[at] + 1) * cols, space.source, to);
  }
  return space;
}

/** Rounds these rows of `points` to a tile, which it writes to `tile`. Returns their box, as `boxOf` does. */
export function quantiseTile(screening: Screening, points: Matrix, rows: Int32Array, tile: Int32Array): Float64Array {
  const { kernel, grid, panels } = screenSpace(screening, points, rows, rows.length, 0);
  kernel.findBox(rows.length);
  const box = layGrid(points.cols, new Float64Array(grid.buffer, grid.byteOffset, grid.length / 2));
  kernel.packRows(screening.norm, rows.length);
  tile.set(grid);
  tile.set(panels, grid.length);
  return box;
}

/** A batch of queries, ready to meet tiles of up to `maxRows`. It lasts until this thread next quantises or screens. */
export class Screen {
  readonly #norm: Norm;
  readonly #cols: number;
  readonly #space;
  #entered = 0;

  /** The query in slot `s` is row `rows[s]` of `queries`. Only its `k` nearest rows, and their ties, matter. */
  constructor(screening: Screening, queries: Matrix, rows: Int32Array, maxRows: number, k = Infinity) {
    this.#norm = screening.norm;
    this.#cols = queries.cols;
    this.#space = screenSpace(screening, queries, rows, maxRows, rows.length, k < maxRows ? k : 0);
  }

  /** Enters a query for the next call of `candidates`, which will find every row whose key is at most `reach`. */
  enter(slot: number, reach: number): void {
    this.#space.slots[this.#entered] = slot;
    this.#space.reaches[this.#entered++] = reach;
  }

  /** The pairs that may matter, in the tile of so many rows at `tiles[offset]`. Read each with `slotOfHit` and `rowOfHit`. */
  candidates(tiles: Int32Array, offset: number, rows: number): Int32Array {
    const { kernel, grid, panels, hits } = this.#space;
    const [norm, cols, entered] = [this.#norm, this.#cols, this.#entered];
    this.#entered = 0;
    if (entered === 0) return hits.subarray(0, 0);
    grid.set(tiles.subarray(offset, offset + grid.length));
    const count = kernel.admit(norm, entered);
    if (count === 0) return hits.subarray(0, 0);
    copyInto(panels, tiles.subarray(offset + grid.length, offset + tileWords(cols, rows)));
    return hits.subarray(0, kernel[SCREENS[norm]](count, rows));
  }
}

export const slotOfHit = (hit: number): number => hit >>> 16;
export const rowOfHit = (hit: number): number => hit & 0xffff;

/** Turns the box that the kernel left in `grid` into the grid, and returns the box. */
function layGrid(cols: number, grid: Float64Array): Float64Array {
  const centreAt = (column: number) => 2 + 2 * column - (column & 1);
  const box = new Float64Array(2 * cols);
  let radius = MIN_RADIUS;
  for (let column = 0; column < cols; column++) {
    const [least, greatest] = [grid[centreAt(column)], grid[centreAt(column) + 2]];
    [box[column], box[cols + column]] = [least, greatest];
    const centre = least / 2 + greatest / 2;
    const halfWidth = Math.max(centre - least, greatest - centre);
    grid[centreAt(column)] = centre;
    grid[centreAt(column) + 2] = halfWidth;
    radius = Math.max(radius, halfWidth);
  }
  const scale = stepLimit(cols) / radius;
  grid[0] = scale;
  for (let column = 0; column < cols; column++)
    grid[centreAt(column) + 2] = grid[centreAt(column) + 2] * scale + BOX_MARGIN;
  return box;
}
