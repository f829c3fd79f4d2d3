import { quote } from "../../data/errors.js";
import { type Message, say, setting } from "../../data/message.js";
import { isNumber } from "../cells/numbers.js";
import type { Reading } from "../reading.js";

export function categoricalSetting(name: string): Message {
  return setting("types", { [name]: "category" });
}

export interface Misfit {
  readonly name: string;
  readonly cell: string;
  readonly line: number;
}

/** A word among numbers or dates is an error, unless the user would rather have categories and a note. */
export function reportStray(stray: Misfit, held: "numbers" | "dates", reading: Reading): void {
  if (reading.options.strays !== "note") throw misfitError(stray, held, reading);
  const { name, cell, line } = stray;
  const found = `Read column ${quote(name)} as categories, since ${reading.lineName(line)} has ${quote(cell)} among its ${held}.`;
  reading.note(say`${found} If that is a missing value, pass ${setting("missing", [cell])}.`);
}

/** A cell such as 2.500, where nothing settles what its point is. */
export function doubtfulPointError(name: string, cell: string, reading: Reading): Error {
  const problem = `In column ${quote(name)}, the point in ${quote(cell)} may mark decimals or thousands.`;
  return reading.error(say`${problem} Pass ${setting("decimal", ".")} for decimals, or ${setting("decimal", ",")}.`);
}

/** A cell that does not fit its column of numbers or dates. */
export function misfitError({ name, cell, line }: Misfit, held: "numbers" | "dates", reading: Reading): Error {
  if (held === "numbers" && /[.,]/.test(cell) && isNumber(cell)) {
    const marks = say`${setting("decimal", ".")} or ${setting("decimal", ",")}`;
    const remedy = say`Write all numbers one way and pass ${marks}, or pass ${categoricalSetting(name)}.`;
    return reading.error(
      say`Column ${quote(name)} has ${quote(cell)}, whose decimal mark is in doubt. ${remedy}`,
      line,
    );
  }
  const shown = quote(cell);
  const asGap = say`pass ${setting("missing", [cell])} to read it as a missing value`;
  const remedy = say`Correct it, ${asGap}, or pass ${categoricalSetting(name)} to read the column as categories.`;
  return reading.error(say`Column ${quote(name)} holds ${held}, but this cell is ${shown}. ${remedy}`, line);
}
