/** Starting from rows of the table, as a textbook's exercise does. */
import * as v from "valibot";
import { OptionError } from "../../data/errors.js";
import { counted } from "../../data/figures.js";
import { described, integer } from "../../data/options.js";

export function startRowsOption() {
  const schema = v.pipe(
    v.custom<number | readonly number[]>(() => true),
    v.transform((given): unknown => [given].flat()),
    v.array(integer({ min: 1 })),
    v.check((rows) => rows.length > 0 && new Set(rows).size === rows.length),
  );
  return described(schema, "a list of different rows, counted from 1");
}

/** The same, counted from 0. */
export function startPositions(kind: string, startRows: readonly number[], rows: number): number[] {
  const beyond = startRows.find((row) => row > rows);
  if (beyond === undefined) return startRows.map((row) => row - 1);
  throw new OptionError(`${kind}: startRows names row ${beyond}, but X has only ${counted(rows, "row")}.`, "startRows");
}
