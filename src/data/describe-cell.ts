import { isoDate } from "./column.js";
import type { Frame } from "./frame.js";
import { type ColumnSchema, columnAt } from "./schema.js";

const SHOWN_DIGITS = 6;
const EXACT_DIGITS = 15;

/** A figure that was worked out: six significant digits, or as many as keep two decimals. */
export function numberText(value: number): string {
  const wholeDigits = Math.ceil(Math.log10(Math.abs(value) + 1));
  return String(Number(value.toPrecision(Math.min(Math.max(SHOWN_DIGITS, wholeDigits + 2), EXACT_DIGITS))));
}

/** A column's value as its user would recognise it, with every digit. */
export function valueText(value: number, { type, levels }: ColumnSchema): string {
  if (Number.isNaN(value)) return "missing";
  if (levels) return value >= 0 ? String(levels[value]) : "an unseen category";
  return (type === "date" && isoDate(Math.floor(value))) || String(value);
}

/** The same for a frame's cell, to follow an equals sign. */
export function cellText({ cols, data, schema }: Frame, row: number, column: number): string {
  const [value, described] = [data[row * cols + column], columnAt(schema, column)];
  if (Number.isNaN(value)) return "(missing)";
  return described.levels && value < 0 ? "(unseen)" : valueText(value, described);
}
