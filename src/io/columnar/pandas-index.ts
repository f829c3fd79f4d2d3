/** pandas stores a frame's index after its columns, where it would pass for the target. `to_csv` puts it first. */
import { quote } from "../../data/errors.js";
import type { Reading } from "../reading.js";
import type { ColumnarFile, Field } from "./fields.js";

/** Where pandas keeps an index that has no name. */
const UNNAMED = /^__index_level_\d+__$/;

/** The fields as a CSV file of the frame would have them, but without bare row numbers. */
export function withIndexFirst({ fields, pandas }: ColumnarFile, reading: Reading): Field[] {
  const levels = indexLevels(pandas);
  const isIndex = ({ name }: Field) => UNNAMED.test(name) || levels.includes(name);
  const isRowNumber = ({ name, type }: Field) => UNNAMED.test(name) && type === "number";
  for (const { name } of fields.filter(isRowNumber)) reading.note(`Left out ${quote(name)}, pandas' row numbers.`);
  const named = (field: Field, at: number) => {
    const position = String(at + 1);
    const isFree = fields.every(({ name }) => name !== position);
    return UNNAMED.test(field.name) && isFree ? { ...field, name: position } : field;
  };
  const index = fields.filter((field) => isIndex(field) && !isRowNumber(field));
  return [...index.map(named), ...fields.filter((field) => !isIndex(field))];
}

function indexLevels(pandas = "{}"): unknown[] {
  try {
    return Array.from(JSON.parse(pandas).index_columns ?? []);
  } catch {
    return []; // The columns are sound without this description of them.
  }
}
