/** Every pass asks for the same distances, so they are kept if there is room. It changes no result. */
import { checkDistances, type RowDistances } from "../../../compute/geometry/row-distances.js";
import { matrix, rowOf } from "../../../data/matrix.js";

/** Their table takes 128 MB. */
const MOST_STORED_ROWS = 4000;

export function storedIfFew(distances: RowDistances): RowDistances {
  const { rows } = distances;
  if (rows > MOST_STORED_ROWS) return distances;
  const table = matrix(rows, rows);
  for (let row = 0; row < rows; row++) table.data.set(checkDistances(distances.from(row)), row * rows);
  return {
    rows,
    between: (a, b) => table.data[a * rows + b],
    from: (row, count = rows) => rowOf(table, row).subarray(0, count),
  };
}
