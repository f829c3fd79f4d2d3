import { type Column, isCoded, isoDate } from "../data/column.js";
import { DataError, quoteList } from "../data/errors.js";
import type { Table } from "../data/table.js";
import { FORMULA } from "./formats/guard.js";

/** Quoting the other delimiters too keeps a spreadsheet set to semicolons from starting a cell inside this one. */
const NEEDS_QUOTES = /[,;\t|"\r\n\ufeff]|^ | $/;

/**
 * The table as CSV. Missing values are blank, dates are ISO 8601, and text that looks like a formula gets a leading '.
 */
export function toCsv(table: Table, { header = true }: { readonly header?: boolean } = {}): string {
  const columns = table.columns.map(cellWriter);
  let text = header ? `${table.names.map(textCell).join(",")}\n` : "";
  for (let row = 0; row < table.rows; row++) {
    const line = columns.map((cellAt) => cellAt(row)).join(",");
    // Readers skip a blank row, which would shift all later ones.
    text += line.length < columns.length ? `NA${line}\n` : `${line}\n`;
  }
  return text;
}

/** CSV text for each batch, with the header before the first. */
export async function* toCsvBatches(tables: AsyncIterable<Table> | Iterable<Table>): AsyncGenerator<string> {
  let names: readonly string[] | undefined;
  for await (const table of tables) {
    if (names && JSON.stringify(names) !== JSON.stringify(table.names)) {
      throw new DataError(`A batch has the columns ${quoteList(table.names)}, but the first had ${quoteList(names)}.`);
    }
    yield toCsv(table, { header: !names });
    names = table.names;
  }
}

function textCell(text: string): string {
  const isFormula = FORMULA.test(text);
  return isFormula || NEEDS_QUOTES.test(text) ? `"${isFormula ? "'" : ""}${text.replaceAll('"', '""')}"` : text;
}

function cellWriter(column: Column): (row: number) => string {
  if (isCoded(column)) {
    const written: string[] = [];
    return (row) => {
      const code = column.codes[row];
      if (code < 0) return "";
      written[code] ??= textCell(String(column.levels[code]));
      return written[code];
    };
  }
  const write = column.type === "date" ? isoDate : String;
  return (row) => (Number.isNaN(column.values[row]) ? "" : write(column.values[row]));
}
