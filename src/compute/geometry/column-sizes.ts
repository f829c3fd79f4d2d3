import { rowsShown } from "../../data/trace.js";
import { cellsOf, type Points } from "./points.js";

/** Large values may differ in all but their last digits, as beside an outlier or far from the origin. */
const LAST_DIGITS = 1e-3;

/** Each column's scale for `withoutNoise`, judged by the rows that working shows. */
export function columnSizes(points: Points): Float64Array {
  const sizes = new Float64Array(points.cols);
  for (let row = 0; row < rowsShown(points.rows); row++) {
    const { columns, values } = cellsOf(points, row);
    for (const [at, value] of values.entries()) {
      const column = columns?.[at] ?? at;
      sizes[column] = Math.max(sizes[column], Math.abs(value));
    }
  }
  return sizes.map((size) => Math.max(Math.min(size, 1), LAST_DIGITS * size));
}
