/** Tables from Parquet and Arrow. Their values have types already, so none goes through text. */
import { buildColumn, type Column, type ColumnType, isoDate, parseIsoDate } from "../../data/column.js";
import { DataError, messageOf, quote } from "../../data/errors.js";
import { isMissing } from "../../data/labels.js";
import { Table } from "../../data/table.js";
import { writtenNumber } from "../cells/numbers.js";
import type { Block, Sheet } from "../formats/sheet.js";
import type { Input } from "../input/format.js";
import { streamOf } from "../input/streams.js";
import { LIMITS } from "../limits.js";
import type { Reading } from "../reading.js";
import { findColumn, planColumns } from "../table/plan.js";
import { openColumns, type StoredColumn } from "./open.js";

/** As for text files: the types of batches are settled from this many cells, and by default a batch is as large. */
const BATCH_CELLS = 250_000;

export function isColumnar({ format }: Input): boolean {
  return format === "parquet" || format === "arrow";
}

export async function columnarTable(input: Input, reading: Reading): Promise<Table> {
  const { columns, rows } = await openColumns(input, reading);
  checkCells(rows * columns.length, reading);
  return tableOf(columns, wantedTypes(columns, reading), 0, rows, reading);
}

export async function* columnarBatches(input: Input, reading: Reading, batchRows?: number): AsyncGenerator<Table> {
  const { columns, rows } = await openColumns(input, reading);
  const usualRows = Math.ceil(BATCH_CELLS / columns.length);
  const size = Math.min(batchRows ?? usualRows, rows);
  checkCells(size * columns.length, reading);
  const head = await tableOf(columns, wantedTypes(columns, reading), 0, Math.min(usualRows, rows), reading);
  const types = head.columns.map(({ type }) => type);
  for (let start = 0; start < rows; start += size) {
    yield await tableOf(columns, types, start, Math.min(start + size, rows), reading);
  }
}

/** For baskets and graphs, whose items and nodes are text. */
export async function columnarSheet(input: Input, reading: Reading): Promise<Sheet> {
  const { columns, rows } = await openColumns(input, reading);
  checkCells(rows * columns.length, reading);
  const size = Math.ceil(BATCH_CELLS / columns.length);
  async function* blocks(): AsyncGenerator<Block> {
    for (let start = 0; start < rows; start += size) {
      const end = Math.min(start + size, rows);
      const texts: (string | undefined)[][] = [];
      for (const column of columns) texts.push(asText(await column.cells(start, end), column));
      const lines = Array.from({ length: end - start }, (_, row) => start + row + 1);
      yield { rows: lines.map((_, row) => texts.map((cells) => cells[row])), lines };
    }
  }
  return { columns: columns.map(({ name }) => ({ name })), blocks: blocks(), verbatim: true, decimal: "." };
}

function checkCells(cells: number, reading: Reading): void {
  if (cells <= LIMITS.cells) return;
  throw reading.beyondLimit(`It has more than the limit of ${LIMITS.cells} cells. Read it in batches.`);
}

/** What `types` and the hints ask for. */
function wantedTypes(stored: readonly StoredColumn[], reading: Reading): (ColumnType | undefined)[] {
  const columns = stored.map(({ name }) => ({ name }));
  for (const name of Object.keys(reading.options.types ?? {})) findColumn(name, columns, reading);
  return planColumns({ columns, blocks: streamOf([]), decimal: "." }, [], reading).map(({ type }) => type);
}

async function tableOf(
  stored: readonly StoredColumn[],
  types: readonly (ColumnType | undefined)[],
  start: number,
  end: number,
  reading: Reading,
): Promise<Table> {
  const columns: Column[] = [];
  for (const [at, column] of stored.entries()) {
    const cells = withGaps(await column.cells(start, end), column, reading.options.missing);
    try {
      columns.push(typed(cells, column, types[at]));
    } catch (error) {
      throw error instanceof DataError ? reading.error(messageOf(error)) : error;
    }
  }
  return new Table(columns, end - start);
}

function typed(cells: ArrayLike<unknown>, column: StoredColumn, wanted?: ColumnType): Column {
  const { name, type: stored } = column;
  if (!stored) return buildColumn(name, cells, wanted);
  const hasIds = Array.isArray(cells) && cells.some((cell) => typeof cell === "string");
  const type = wanted ?? (hasIds ? "category" : stored);
  if (type === "category" || type === "text") return buildColumn(name, asText(cells, column), type);
  if (type !== stored) throw new DataError(`Column ${quote(name)} holds ${stored}s, not ${type}s.`);
  return buildColumn(name, cells, type);
}

/** As a CSV file would spell them, so that both give the same categories. */
function asText(cells: ArrayLike<unknown>, { type }: StoredColumn): (string | undefined)[] {
  const write = (cell: unknown) => (type === "date" ? isoDate(Number(cell)) : String(cell));
  return Array.from(cells, (cell) => (isMissing(cell) ? undefined : write(cell)));
}

function withGaps(cells: ArrayLike<unknown>, { type }: StoredColumn, missing: readonly string[] = []) {
  if (missing.length === 0) return cells;
  const markedValue = (marker: string) => (type === "date" ? parseIsoDate(marker) : writtenNumber(marker, "."));
  const gaps = new Set<unknown>([...missing, ...(type ? missing.map(markedValue) : [])]);
  return Array.from(cells, (cell) => (gaps.has(cell) ? null : cell));
}
