/** The finished model's tables and charts, which the reports show too. */
import { DataError, type Fitted, type Table } from "../../src/index.js";
import { coefficientBlocks } from "../../src/report/coefficients.js";
import type { Block } from "../../src/report/document.js";
import { rowReasonBlocks } from "../../src/report/reasons.js";
import { hasReasons, Reasons } from "../../src/report/row-reasons.js";
import type { Posed } from "./problem.js";
import type { Scored } from "./scores.js";

export function resultBlocks(model: Fitted, { columns }: Posed, scored?: Scored): Block[] {
  const coefficients = coefficientBlocks(model, true);
  if (!scored || columns.task !== "regression") return coefficients;
  const { truth, predicted, heldOut } = scored.pairs;
  const [x, y] = [truth, predicted].map((values) => Float64Array.from(values, Number));
  const chart = { kind: "scatter", xLabel: columns.target ?? "", yLabel: "predicted", x, y, diagonal: true } as const;
  const title = `Predicted against actual, for ${heldOut ? "held-out" : "the training"} rows`;
  return [...coefficients, { type: "chart", title, chart }];
}

/** Each column's contribution to one row's answer, if the model has them. */
export function reasonBlocks(model: Fitted, row: Table, subject: string, { columns }: Posed): Block[] {
  if (!hasReasons(model)) return [];
  try {
    return rowReasonBlocks(subject, new Reasons(model).of(row)[0], columns.target ?? undefined);
  } catch (error) {
    if (error instanceof DataError) return [{ type: "text", text: error.message }];
    throw error;
  }
}
