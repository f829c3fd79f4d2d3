import { rowsShown } from "../../data/trace.js";
import { cellsOf, type Points } from "./points.js";

/** Each column's largest size in the rows that working shows, against which to tell a mean from rounding error. */
export function columnSizes(points: Points): Float64Array {
  const sizes = new Float64Array(points.cols);
  for (let row = 0; row < rowsShown(points.rows); row++) {
    const { columns, values } = cellsOf(points, row);
    for (const [at, value] of values.entries()) {
      const column = columns?.[at] ?? at;
      sizes[column] = Math.max(sizes[column], Math.abs(value));
    }
  }
  return sizes;
}
