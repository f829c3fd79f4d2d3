/** The part of the working that comes before the algorithm's: how the columns were scaled for it. */
import { denseRows } from "../compute/geometry/points.js";
import { withoutNoise } from "../data/by-hand.js";
import { type Features, rowCount, toFrame } from "../data/frame.js";
import type { Fitted } from "../data/learner.js";
import { toRows } from "../data/matrix.js";
import { columnAt, columnNames } from "../data/schema.js";
import { isSparse } from "../data/sparse.js";
import { isSmall, stepTable } from "../data/trace.js";
import { indices } from "../data/vector.js";
import type { Step } from "../data/working.js";
import { LIMITS } from "../io/limits.js";
import { PipelineModel } from "../workflow/preprocessing/pipeline.js";
import { Scaler } from "../workflow/preprocessing/scaler-model.js";
import { unitsAfter } from "../workflow/preprocessing/units.js";
import { finalOf } from "./final-model.js";

/** Nothing if no column was scaled. Given a small table, it shows the scaled rows too. */
export function scalingSteps(model: Fitted, X?: Features): Step[] {
  const { schema } = finalOf(model);
  if (!(model instanceof PipelineModel) || !schema || schema.width > LIMITS.columns) return [];
  const unitOf = unitsAfter(model.steps);
  const scaled = Array.from(indices(schema.width), (at) => columnAt(schema, at))
    .map((column, at) => ({ name: column.name, ...unitOf(at, column) }))
    .filter(({ centre, scale, note }) => centre !== 0 || (scale !== 1 && note === undefined));
  if (scaled.length === 0) return [];
  const rules = model.steps.flatMap((step) => (step instanceof Scaler ? [step.state.rule.kind] : []));
  const isStandard = rules.join() === "standardScaler";
  const [centreName, scaleName] = isStandard ? ["mean", "standard deviation"] : ["centre", "scale"];
  const scaling = {
    kind: "scale",
    title: `Scale each column to (value - ${centreName}) / ${scaleName}. What follows is in those units`,
    facts: isStandard ? { "variance divides by": "n" } : {},
    table: stepTable(["column", centreName, scaleName], scaled, ({ name, centre, scale, note }) => [
      note ? `${name} (${note})` : name,
      withoutNoise(centre, scale),
      scale,
    ]),
  };
  if (!X || !isSmall(rowCount(X)) || !isSmall(schema.width)) return [scaling];
  const prepared = model.prepare(X);
  const rows = toRows(denseRows(isSparse(prepared) ? prepared : toFrame(prepared), indices(rowCount(X))));
  const table = stepTable(["row", ...columnNames(schema)], rows, (values, row) => [
    row + 1,
    ...values.map((value) => withoutNoise(value)),
  ]);
  return [scaling, { kind: "scaled", title: "The scaled rows", table }];
}
