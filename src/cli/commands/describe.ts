import { quoteList } from "../../data/errors.js";
import { counted, figureText } from "../../data/figures.js";
import { partsText } from "../../data/part.js";
import { chooseFeatures } from "../../workflow/auto/choose-features.js";
import { type ColumnSummary, dateText, describeColumns } from "../../workflow/auto/column-summary.js";
import { correlations } from "../../workflow/auto/correlations.js";
import type { Part } from "../../workflow/auto/part.js";
import { densify } from "../../workflow/auto/part.js";
import { chooseTarget, type TargetOptions } from "../../workflow/auto/target.js";
import { informationGain } from "../../workflow/preprocessing/information-gain.js";
import { columnChart } from "../column-chart.js";
import type { CommandSpec } from "../command.js";
import { flag, outputFlags, type TableFlags, tableFlags, taskFlag } from "../flags.js";
import { openInput } from "../input.js";
import { correlationBlocks, gainBlocks } from "../relation-blocks.js";
import type { Session } from "../session.js";

interface DescribeFlags extends TableFlags, Pick<TargetOptions, "target" | "task"> {}

const VALUES_SHOWN = 3;
const MOST_CHARTS = 40;
const MOST_COLUMNS_SHOWN = 300;

export const describe: CommandSpec<DescribeFlags> = {
  usage: "describe <file>",
  summary: "show each column's type, missing values and contents, and how the columns go together",
  flags: () => [
    flag("--target <column>", "rank the other columns by their information gain about this one"),
    taskFlag(),
    ...tableFlags(),
    ...outputFlags(),
  ],
  async run([file], flags, session) {
    const { first } = await openInput(file, flags, session, { strays: "note" });
    const { table, sparse } = first;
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
    const title = `${counted(table.rows, "row")}, ${size}`;
    const pairs = correlations(table);
    const gains = flags.target === undefined ? undefined : gainsAbout(first, flags, session);
    const dates = columns.flatMap(({ name, type }) => (type === "date" ? name : []));
    await session.finish({
      title: file,
      json: { rows: table.rows, columns, sparse: features, correlations: pairs, informationGain: gains },
      blocks: [
        {
          type: "table",
          title,
          columns: ["column", "type", "missing", "distinct", "values"],
          rows,
          whole: { rows: columns.length, columns: 5, noun: "columns" },
        },
        ...correlationBlocks(pairs, table.rows),
        ...(gains ? gainBlocks(gains, gains.target, dates, reasons) : []),
      ],
      extras: () => {
        const charted = [...table.columns.keys()].filter((at) => !reasons.has(columns[at].name)).slice(0, MOST_CHARTS);
        const part = partsText({ shown: charted.length, all: columns.length, noun: "columns" });
        const charts = charted.map((at) => columnChart(table.columns[at], columns[at]));
        return part ? [{ type: "text", text: `There are charts of ${part}.` }, ...charts] : charts;
      },
    });
  },
};

function gainsAbout({ table, sparse }: Part, flags: DescribeFlags, session: Session) {
  const { target, task } = chooseTarget(table, { target: flags.target, task: flags.task }, [], session.note);
  const X = sparse ? densify(sparse) : table.drop(target);
  const texts = X.columns.flatMap(({ name, type }) => (type === "text" ? name : []));
  if (texts.length > 0) session.note(`Left ${quoteList(texts)} out of the ranking, since text has no one gain.`);
  if (task === "regression") session.note("Cut the target at its quartiles, since gain is about classes.");
  return { target, ...informationGain(X, table.column(target), { task }) };
}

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
