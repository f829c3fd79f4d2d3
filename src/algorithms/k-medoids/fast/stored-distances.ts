/** Every pass asks for the same distances, so they are kept if there is room. It changes no result. */
import { checkDistances, type RowDistances } from "../../../compute/geometry/row-distances.js";
import { type Matrix, matrix, rowOf } from "../../../data/matrix.js";

/** Their table takes 128 MB. */
const MOST_STORED_ROWS = 4000;
/** So many rows stay in the cache while their columns are copied. */
const BLOCK = 32;

/** Returns what stores the distances among this many rows. Each call takes over the last one's table. */
export function storeFor(rows: number): (distances: RowDistances) => RowDistances {
  if (rows > MOST_STORED_ROWS) return (distances) => distances;
  const table = matrix(rows, rows);
  return (distances) => storeIn(table, distances);
}

function storeIn(table: Matrix, distances: RowDistances): RowDistances {
  const { rows } = table;
  for (let row = 0; row < rows; row++) table.data.set(checkDistances(distances.from(row, row + 1)), row * rows);
  mirror(table);
  return {
    rows,
    between: (a, b) => table.data[a * rows + b],
    from: (row, count = rows) => rowOf(table, row).subarray(0, count),
  };
}

/** Copies the lower triangle over the upper. */
function mirror({ rows, data }: Matrix): void {
  for (let first = 0; first < rows; first += BLOCK) {
    const end = Math.min(first + BLOCK, rows);
    for (let column = 0; column < end; column++) {
      for (let row = Math.max(first, column + 1); row < end; row++)
        data[column * rows + row] = data[row * rows + column];
    }
  }
}
