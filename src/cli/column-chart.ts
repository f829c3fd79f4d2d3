import { type Column, isCoded } from "../data/column.js";
import type { Block } from "../report/document.js";
import type { ColumnSummary } from "../workflow/auto/column-summary.js";

export function columnChart(column: Column, summary: ColumnSummary): Block {
  const title = column.name;
  if (!isCoded(column))
    return {
      type: "chart",
      title,
      chart: { kind: "histogram", xLabel: title, values: column.values, dates: column.type === "date" },
    };
  const commonest = "commonest" in summary ? summary.commonest : [];
  const [labels, values] = [commonest.map(({ value }) => String(value)), commonest.map(({ count }) => count)];
  const whole = { all: summary.distinct, noun: "values", picked: "the commonest" };
  return { type: "chart", title, chart: { kind: "bars", valueLabel: "rows", labels, values, whole } };
}
