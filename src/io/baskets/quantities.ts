/** Returns and cancellations: an order holds an item only if its quantities add up to over 0. */
import { gapMarkers } from "../cells/gaps.js";
import { isNumber, plainNumber, provenMark, writtenNumber } from "../cells/numbers.js";
import type { Cells, Row } from "../formats/sheet.js";
import type { FileOptions } from "../options.js";

const QUANTITY_NAME =
  /^(?:(?:order(?:ed)?|item|product|line|sales?|net)[ _.-]?)?(?:quantity|quantities|qty\.?|qnty|units(?=.?sold))(?:[ _.-]?(?:ordered|sold|bought|purchased))?$/i;
/** 0.1 + 0.2 - 0.3 is a little over 0. */
const ROUNDING = 1e-9;

export interface Quantities {
  readonly name: string;
  of(row: Row): number;
}

/** The one column among `candidates` that is named as a quantity and holds numbers. */
export function findQuantities(
  names: Cells,
  candidates: readonly number[],
  sample: readonly Cells[],
  options: FileOptions,
): Quantities | undefined {
  const gaps = gapMarkers(options);
  const cellsOf = (at: number) => sample.map((row) => row[at] ?? "").filter((cell) => !gaps.has(cell));
  const areNumbers = (cells: Cells) => cells.filter(isNumber).length > cells.length / 2;
  const found = candidates.filter((at) => QUANTITY_NAME.test(names[at]) && areNumbers(cellsOf(at)));
  if (found.length !== 1) return undefined;
  const [at] = found;
  const mark = options.decimal ?? provenMark(cellsOf(at)) ?? ".";
  const of = (row: Row) => {
    const cell = row[at]?.trim() ?? "";
    const readWith = (tried: typeof mark) => writtenNumber(cell, tried);
    let amount = gaps.has(cell) ? 1 : plainNumber(cell, 0, cell.length, mark.charCodeAt(0));
    if (Number.isNaN(amount)) amount = readWith(mark);
    if (Number.isNaN(amount)) amount = readWith(mark === "." ? "," : ".");
    // A line that does not say how many is still a purchase.
    return Number.isNaN(amount) ? 1 : amount;
  };
  return { name: names[at], of };
}

/** Of an order's lines, those whose item it kept. */
export function keptLines(items: string[], amounts: readonly number[]): string[] {
  if (amounts.every((amount) => amount > 0)) return items;
  const totals = new Map<string, number>();
  for (const [at, item] of items.entries()) totals.set(item, (totals.get(item) ?? 0) + amounts[at]);
  return items.filter((item) => (totals.get(item) ?? 0) > ROUNDING);
}
