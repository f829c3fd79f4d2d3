import { counted, figureText } from "../../data/figures.js";
import { chooseFeatures } from "../../workflow/auto/choose-features.js";
import { type ColumnSummary, dateText, describeColumns } from "../../workflow/auto/column-summary.js";
import { columnChart } from "../column-chart.js";
import type { CommandSpec } from "../command.js";
import { outputFlags, type TableFlags, tableFlags } from "../flags.js";
import { openInput } from "../input.js";

const VALUES_SHOWN = 3;
const MOST_CHARTS = 40;
const MOST_COLUMNS_SHOWN = 300;

export const describe: CommandSpec<TableFlags> = {
  usage: "describe <file>",
  summary: "show each column's type, gaps and values",
  flags: () => [...tableFlags(), ...outputFlags()],
  async run([file], flags, session) {
    const { table, sparse } = (await openInput(file, flags, session, { strays: "note" })).first;
    const columns = describeColumns(table);
    const reasons = new Map(chooseFeatures(table).leftOut.map(({ name, reason }) => [name, reason]));
    const rows = columns
      .slice(0, MOST_COLUMNS_SHOWN)
      .map((column) => [
        column.name,
        column.type,
        column.missing,
        column.distinct,
        reasons.get(column.name) ?? valuesText(column),
      ]);
    const features = sparse && { columns: sparse.cols, values: sparse.values.length };
    const size = features
      ? `a label and ${counted(features.columns, "sparse feature")}, with ${counted(features.values, "value")}`
      : counted(columns.length, "column");
    const title = `${counted(table.rows, "row")}, ${size}${rows.length < columns.length ? ` (the first ${rows.length}; --json has them all)` : ""}`;
    await session.finish({
      title: file,
      json: { rows: table.rows, columns, sparse: features },
      blocks: [{ type: "table", title, columns: ["column", "type", "missing", "distinct", "values"], rows }],
      extras: () =>
        table.columns
          .flatMap((column, at) => (reasons.has(column.name) ? [] : [columnChart(column, columns[at])]))
          .slice(0, MOST_CHARTS),
    });
  },
};

function valuesText(column: ColumnSummary): string {
  if ("commonest" in column) {
    const shown = column.commonest.slice(0, VALUES_SHOWN).map(({ value, count }) => `${value} (${count})`);
    return shown.join(", ") + (column.distinct > VALUES_SHOWN ? ", …" : "");
  }
  if (column.distinct === 0) return "";
  if (column.type === "date") return `${dateText(column.min)} to ${dateText(column.max)}`;
  const short = (value: number) => Number(value.toPrecision(7));
  return `${short(column.min)} to ${short(column.max)}, median ${short(column.median)}, mean ${figureText(column.mean)}`;
}
