/** A table from any format that holds one. */
import { Table } from "../data/table.js";
import { columnarBatches, columnarTable, isColumnar } from "./columnar/read.js";
import type { Input } from "./input/format.js";
import { mapStream } from "./input/streams.js";
import type { Reading } from "./reading.js";
import { tableBatches, wholeTable } from "./table/read.js";

export async function anyTable(input: Input, reading: Reading): Promise<Table> {
  return withRoles(await (isColumnar(input) ? columnarTable : wholeTable)(input, reading), reading);
}

export function anyBatches(input: Input, reading: Reading, batchRows?: number): AsyncIterable<Table> {
  const batches = (isColumnar(input) ? columnarBatches : tableBatches)(input, reading, batchRows);
  return mapStream(batches, (table) => withRoles(table, reading));
}

function withRoles(table: Table, { roles }: Reading): Table {
  if (roles.size === 0) return table;
  const columns = table.columns.map((column) => {
    const role = roles.get(column.name);
    return role ? { ...column, role } : column;
  });
  return new Table(columns, table.rows);
}
