/** A table from any format that holds one. */
import { Table } from "../data/table.js";
import { columnarBatches, columnarTable, isColumnar } from "./columnar/read.js";
import type { Input } from "./input/format.js";
import { mapStream } from "./input/streams.js";
import type { BatchOptions } from "./options.js";
import type { Reading } from "./reading.js";
import type { TableDataset } from "./table/builder.js";
import { tableBatches, wholeTable } from "./table/read.js";

interface Wanted extends BatchOptions {
  readonly keepWritten?: boolean;
}

export async function anyTable(
  input: Input,
  reading: Reading,
  { keepWritten = false }: Wanted = {},
): Promise<TableDataset> {
  reading.keepsText = keepWritten;
  const read = isColumnar(input) ? { table: await columnarTable(input, reading) } : await wholeTable(input, reading);
  return completed(read, reading, keepWritten);
}

export function anyBatches(
  input: Input,
  reading: Reading,
  { keepWritten = false, batchRows }: Wanted,
): AsyncIterable<TableDataset> {
  reading.keepsText = keepWritten;
  const batches = isColumnar(input)
    ? mapStream(columnarBatches(input, reading, batchRows), (table) => ({ table }))
    : tableBatches(input, reading, batchRows);
  return mapStream<TableDataset, TableDataset>(batches, (read) => completed(read, reading, keepWritten));
}

/** Parquet and Arrow store typed values, which have no spelling to keep. */
function completed(read: TableDataset, reading: Reading, keepWritten: boolean): TableDataset {
  const table = withRoles(read.table, reading);
  return keepWritten ? { table, written: read.written ?? table } : { table };
}

function withRoles(table: Table, { roles }: Reading): Table {
  if (roles.size === 0) return table;
  const columns = table.columns.map((column) => {
    const role = roles.get(column.name);
    return role ? { ...column, role } : column;
  });
  return new Table(columns, table.rows);
}
