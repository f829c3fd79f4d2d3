/**
 * A number for each pair of rows. Half of a row's numbers lie down a column, where each would be a separate wait for
 * memory. So the lower triangle is stored in bands of four rows, column by column.
 */
import { allocating } from "../../../data/exhaustion.js";

const BAND = 4;

/** The pair's cell is `rowPart(higher) + columnPart(lower)`. */
const rowPart = (row: number) => 8 * (row >> 2) * ((row >> 2) + 1) + (row & 3);
const columnPart = (column: number) => BAND * column;

export class Triangle {
  readonly #cells: Float64Array;
  /** Keeps `#fetchColumn` from being optimised away. */
  fetched = 0;

  constructor(rows: number) {
    const count = rowPart(BAND * Math.ceil(rows / BAND));
    this.#cells = allocating(count, () => new Float64Array(count));
  }

  get(a: number, b: number): number {
    return this.#cells[rowPart(Math.max(a, b)) + columnPart(Math.min(a, b))];
  }

  /** A row's numbers with each of `others`, which rise. That with itself means nothing. */
  read(row: number, others: Int32Array, values: Float64Array): void {
    const cells = this.#cells;
    this.#fetchColumn(row);
    let at = 0;
    for (const start = rowPart(row); at < others.length && others[at] < row; at++)
      values[at] = cells[start + columnPart(others[at])];
    for (const start = columnPart(row); at < others.length; at++) values[at] = cells[start + rowPart(others[at])];
  }

  /** A loop this short has many cells on their way from memory at once, and `read` then finds them in the cache. */
  #fetchColumn(column: number): void {
    const cells = this.#cells;
    let total = 0;
    let step = BAND * BAND * ((column >> 2) + 1);
    for (let at = rowPart(column) + columnPart(column); at < cells.length; at += step, step += BAND * BAND)
      total += cells[at];
    this.fetched = total;
  }

  write(row: number, others: Int32Array, values: Float64Array): void {
    const cells = this.#cells;
    let at = 0;
    for (const start = rowPart(row); at < others.length && others[at] < row; at++)
      cells[start + columnPart(others[at])] = values[at];
    for (const start = columnPart(row); at < others.length; at++) cells[start + rowPart(others[at])] = values[at];
  }
}
