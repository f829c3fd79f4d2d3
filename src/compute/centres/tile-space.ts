/** The centres kernel's memory. A row in low precision is a run of 8-byte slots, which are copied as float64s. */
import { centresKernel } from "../kernels/generated/centres.js";
import { scratch } from "../kernels/workspace.js";
import { roundUpToFour } from "../linalg/multiply.js";

export type TileSpace = ReturnType<typeof tileSpace>;

export function tileSpace(rows: number, slots: number, cols: number, width: number, denseCols: number) {
  return scratch(centresKernel, {
    source: [Float64Array, Math.max(rows * denseCols, cols)], // Rows or a centre, on their way in.
    origin: [Float64Array, cols],
    tile: [Float64Array, rows * slots],
    ends: [Int32Array, rows], // Where each sparse row stops in the tile.
    panel: [Float32Array, Math.max(8 * roundUpToFour(denseCols), width)], // The kernel's own jottings.
    centres: [Float32Array, width * cols],
    norms: [Float32Array, width], // Squared, as are the rows'.
    rowNorms: [Float32Array, rows],
    scores: [Float32Array, rows * width],
    list: [Int32Array, rows], // Rows to pick, or to look at again.
    labels: [Int32Array, rows], // These three come from `nearestTwo`.
    uppers: [Float32Array, rows],
    margins: [Float32Array, rows],
    weights: [Float32Array, rows], // These three serve `lowerCosts`.
    costs: [Float32Array, rows],
    lowered: [Float32Array, rows],
  });
}
