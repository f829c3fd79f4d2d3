/** The distances among one set of rows, under any metric, for the methods that look at nothing else. */
import { DataError } from "../../data/errors.js";
import { type Matrix, rowOf } from "../../data/matrix.js";
import { isSparse } from "../../data/sparse.js";
import { allFinite } from "../../data/vector.js";
import { rowKeysKernel } from "../kernels/generated/row-keys.js";
import { scratch } from "../kernels/workspace.js";
import { type Norm, SQUARED } from "./norms.js";
import type { Points } from "./points.js";
import { keyFunction, keyToDistance, type Space } from "./space.js";

export interface RowDistances {
  readonly rows: number;
  between(a: number, b: number): number;
  /** From a row to each of the first `count`, by default all. It is valid until the next call: do not change it. */
  from(row: number, count?: number): Float64Array;
}

/** The kernel reads this many points at a time. */
const PANEL = 8;

/** Refuses distances that are not finite. */
export function checkDistances(distances: Float64Array): Float64Array {
  if (allFinite(distances)) return distances;
  throw new DataError("Some distances between rows are infinite, or too large to add up. Scale them down.");
}

/** `points` come from `pointsOf`. Use one of these at a time: the next takes over its memory. */
export function rowDistances(space: Space, points: Points): RowDistances {
  const { rows } = points;
  const [key, distanceOf] = [keyFunction(space, points, points), keyToDistance(space)];
  const between = (a: number, b: number) => distanceOf(key(a, b));
  if (space.norm !== undefined && !isSparse(points))
    return { rows, between, from: inKernel(space, space.norm, points) };
  const distances = new Float64Array(rows);
  const from = (row: number, count = rows) => {
    for (let other = 0; other < count; other++) distances[other] = between(row, other);
    return distances.subarray(0, count);
  };
  return { rows, between, from };
}

function inKernel(space: Space, norm: Norm, points: Matrix): RowDistances["from"] {
  const { rows, cols } = points;
  const slots = Math.ceil(rows / PANEL) * PANEL;
  const { kernel, panels, point, keys } = scratch(rowKeysKernel, {
    panels: [Float64Array, slots * cols],
    point: [Float64Array, cols],
    keys: [Float64Array, slots],
  });
  for (let row = 0; row < rows; row++) {
    const first = (row - (row % PANEL)) * cols + (row % PANEL);
    for (let column = 0; column < cols; column++) panels[first + column * PANEL] = points.data[row * cols + column];
  }
  const isRoot = space.metric === "euclidean" && space.unit === 1;
  const distanceOf = norm === SQUARED && !isRoot ? keyToDistance(space) : undefined;
  return (row, count = rows) => {
    point.set(rowOf(points, row));
    kernel.measure(norm, panels.byteOffset, count, point.byteOffset, cols, keys.byteOffset, +isRoot);
    if (distanceOf) for (let other = 0; other < count; other++) keys[other] = distanceOf(keys[other]);
    return keys.subarray(0, count);
  };
}
