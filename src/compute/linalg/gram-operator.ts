/** Multiplies by AᵀA without forming it: one pass over A, on all threads, for each panel of four vectors. */
import type { Matrix } from "../../data/matrix.js";
import { isSparse } from "../../data/sparse.js";
import type { Points } from "../geometry/points.js";
import { productsKernel } from "../kernels/generated/products.js";
import { scratch } from "../kernels/workspace.js";
import { COST } from "../threads/costs.js";
import type { Task, Team } from "../threads/team.js";
import { PANEL, roundUpToFour, tileRows } from "./multiply.js";
import { subtractFromRows } from "./origin.js";
import { addMultiple } from "./rows.js";
import type { Shifted } from "./shifted.js";
import { sparseGramTimes } from "./sparse-multiply.js";

/** Writes the image of one panel of vectors into another. */
export type Operator = (panel: Float64Array, image: Float64Array) => void;

/** Dense points come centred. */
interface Job extends Shifted {
  /** Chunk c has the rows from bounds[c] up to bounds[c + 1], and writes parts[c]. */
  readonly bounds: readonly number[];
  readonly parts: readonly Float64Array[];
  readonly panel: Float64Array;
  /** The centre's dot products with the panel. */
  readonly shifts: Float64Array;
}

const MAX_CHUNKS = 8;
/** Each chunk's part must be added up, so it should cover many more entries than the part is long. */
const ENTRIES_PER_COLUMN = 48;
/** A sparse row costs as much as this many entries, even if it is empty. */
const ENTRIES_PER_ROW = 8;

export const gramOperatorTask: Task<Job, void> = {
  name: "gramOperator",
  start: (job) => (chunk) => {
    const range = [job.bounds[chunk], job.bounds[chunk + 1]] as const;
    if (isSparse(job.points)) sparseGramTimes(job.points, range, job, job.parts[chunk]);
    else denseGramTimes(job.points, range, job, job.parts[chunk]);
  },
};

/** The time that one core takes over one panel. */
export function passMs(points: Points): number {
  return isSparse(points) ? points.values.length * COST.panelEntry : points.data.length * COST.panelCell;
}

/** The operator factor × AᵀA. */
export function gramOperator(team: Team, shifted: Shifted, factor: number): Operator {
  const { centre, factors } = shifted;
  let { points } = shifted;
  // Threads need a copy of dense rows anyway, and centring that spares every pass the subtraction.
  if (!isSparse(points) && centre.some((value) => value !== 0)) {
    points = subtractFromRows(points, centre, team.reserve(Float64Array, points.data.length));
  }
  const length = PANEL * points.cols;
  const bounds = evenBounds(points);
  const parts = bounds.slice(1).map(() => team.allocate(Float64Array, length));
  const [panel, shifts] = [team.allocate(Float64Array, length), team.allocate(Float64Array, PANEL)];
  const run = team.prepare(gramOperatorTask, { points, centre, factors, bounds, parts, panel, shifts });
  return (vectors, image) => {
    panel.set(vectors);
    shifts.set(dotPanel(centre, vectors));
    image.fill(0);
    run(parts.length);
    for (const part of parts) addMultiple(image, factor, part);
  };
}

function dotPanel(vector: Float64Array, panel: Float64Array): number[] {
  let [a, b, c, d] = [0, 0, 0, 0];
  for (let at = 0; at < vector.length; at++) {
    a += vector[at] * panel[PANEL * at];
    b += vector[at] * panel[PANEL * at + 1];
    c += vector[at] * panel[PANEL * at + 2];
    d += vector[at] * panel[PANEL * at + 3];
  }
  return [a, b, c, d];
}

/** Cuts the rows into an even number of chunks with about as much work each. */
function evenBounds(points: Points): number[] {
  const { rows, cols } = points;
  const entriesBefore = (row: number) => (isSparse(points) ? points.indptr[row] + ENTRIES_PER_ROW * row : row * cols);
  const entries = entriesBefore(rows);
  const chunks = Math.min(MAX_CHUNKS, 2 * Math.max(1, Math.floor(entries / cols / ENTRIES_PER_COLUMN / 2)));
  const bounds = [0];
  for (let row = 0; bounds.length < chunks; bounds.push(row)) {
    while (entriesBefore(row) < (entries * bounds.length) / chunks) row++;
  }
  return [...bounds, rows];
}

function denseGramTimes(
  { cols, data }: Matrix,
  [first, end]: readonly [number, number],
  job: Job,
  out: Float64Array,
): void {
  const height = tileRows(cols);
  const { kernel, tile, panel, images, total } = scratch(productsKernel, {
    tile: [Float64Array, height * cols],
    panel: [Float64Array, out.length],
    images: [Float64Array, height * PANEL],
    total: [Float64Array, out.length],
  });
  const bytes = Float64Array.BYTES_PER_ELEMENT;
  panel.set(job.panel);
  total.fill(0);
  for (let start = first; start < end; start += height) {
    const rows = Math.min(height, end - start);
    tile.fill(0, rows * cols).set(data.subarray(start * cols, (start + rows) * cols));
    kernel.products(tile.byteOffset, roundUpToFour(rows), panel.byteOffset, PANEL, cols, images.byteOffset);
    for (let row = 0; row < rows; row += PANEL) {
      const mix = images.byteOffset + row * PANEL * bytes;
      kernel.mixInto(total.byteOffset, tile.byteOffset + row * cols * bytes, cols * bytes, bytes, cols, mix);
    }
  }
  out.set(total);
}
