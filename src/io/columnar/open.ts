/** Opens a Parquet or Arrow file as columns that give any stretch of their rows. */
import { OrebodyError, quote } from "../../data/errors.js";
import { isA } from "../../data/realms.js";
import { allBytes, type Slices } from "../input/bytes.js";
import type { Input } from "../input/format.js";
import { LIMITS } from "../limits.js";
import type { Reading } from "../reading.js";
import { type ColumnarFile, cellsOf, type Field } from "./fields.js";
import { withIndexFirst } from "./pandas-index.js";

export interface StoredColumn extends Pick<Field, "name" | "type"> {
  cells(start: number, end: number): Promise<ArrayLike<unknown>>;
}

export async function openColumns(input: Input, reading: Reading): Promise<{ columns: StoredColumn[]; rows: number }> {
  const unlessDamaged = async <T>(work: () => Promise<T>, column?: string): Promise<T> => {
    try {
      return await work();
    } catch (error) {
      if (error instanceof OrebodyError || !isA(error, Error)) throw error;
      if (column !== undefined && error.message.endsWith("not supported")) {
        const problem = `Column ${quote(column)} has a type that cannot be read (${quote(error.message)}).`;
        throw reading.error(`${problem} Save the file without it.`);
      }
      const kind = input.format === "parquet" ? "Parquet" : "Arrow";
      throw reading.error(`It is not a whole ${kind} file: it is cut short or damaged (${quote(error.message)}).`);
    }
  };
  reading.speakOfRows();
  const file = await unlessDamaged(await opener(input, reading));
  const { groupRows } = file;
  checkFields(file.fields, reading);
  const { skipRows = 0, skipFooter = 0 } = reading.options;
  const stretch = async (field: Field, start: number, end: number) => {
    const parts: ArrayLike<unknown>[] = [];
    for (let group = 0, first = 0; first < end; first += groupRows[group++]) {
      const [from, to] = [Math.max(start - first, 0), Math.min(end - first, groupRows[group])];
      if (from >= to) continue;
      const values = await field.read(group, from, to);
      if (values.length !== to - from) throw new Error(`column ${field.name} lacks rows`);
      parts.push(cellsOf(values, field, reading));
    }
    return joined(parts, end - start);
  };
  const columns = withIndexFirst(file, reading).map((field) => ({
    name: field.name,
    type: field.type,
    cells: (start: number, end: number) =>
      unlessDamaged(() => stretch(field, skipRows + start, skipRows + end), field.name),
  }));
  return { columns, rows: Math.max(groupRows.reduce((sum, rows) => sum + rows, 0) - skipRows - skipFooter, 0) };
}

/** Gets the library and the bytes, whose failures are no fault of the file. */
async function opener({ format, chunks, slices }: Input, reading: Reading): Promise<() => Promise<ColumnarFile>> {
  if (format === "arrow") {
    const [{ openArrow }, bytes] = await Promise.all([import("./arrow.js"), allBytes(chunks, reading)]);
    return async () => openArrow(bytes, reading);
  }
  const { openParquet } = await import("./parquet.js");
  const file: Slices = (await slices?.()) ?? (await allBytes(chunks, reading)).buffer;
  return () => openParquet(file);
}

function checkFields(fields: readonly Field[], reading: Reading): void {
  if (fields.length === 0) throw reading.error("It is empty.");
  if (fields.length > LIMITS.columns)
    throw reading.beyondLimit(`It has more than the limit of ${LIMITS.columns} columns.`);
  const names = new Set<string>();
  const repeated = fields.find(({ name }) => names.size === names.add(name).size);
  if (repeated) throw reading.error(`Two columns are called ${quote(repeated.name)}; rename one.`);
}

function joined(parts: readonly ArrayLike<unknown>[], length: number): ArrayLike<unknown> {
  if (parts.length === 1) return parts[0];
  const all = length > 0 && parts.every(ArrayBuffer.isView) ? new Float64Array(length) : new Array<unknown>(length);
  let at = 0;
  for (const part of parts) for (let row = 0; row < part.length; row++) all[at++] = part[row];
  return all;
}
