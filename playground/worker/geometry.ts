/** A snapshot's centres, covariances and axes, which are in the model's columns and units, as marks on the plane. */
import { columnNames } from "../../src/data/schema.js";
import { type Fitted, type Matrix, rowOf, type Snapshot, type Step } from "../../src/index.js";
import type { Covariance, Position } from "../../src/report/charts/ellipse.js";
import type { Plane } from "../../src/report/charts/plane.js";
import { Scaler } from "../../src/workflow/preprocessing/scaler-model.js";
import { startOf } from "./run.js";

/** A plotted column's position among the model's, and how to undo its scaling. */
interface Unit {
  readonly column: number;
  readonly center: number;
  readonly scale: number;
}

export type Units = readonly [x: Unit, y: Unit];

const MOST_ARROWS = 2;

/** Undefined if a plotted column does not reach the model as a number. */
export function unitsOf(
  { x, y }: Pick<Plane, "x" | "y">,
  final: Fitted,
  preparation: readonly Fitted[],
): Units | undefined {
  if (!final.schema || x.levels || y.levels) return undefined;
  const names = columnNames(final.schema);
  const scaler = preparation.find((step) => step instanceof Scaler);
  const unitOf = (name: string): Unit => {
    const at = scaler ? columnNames(scaler.schema).indexOf(name) : -1;
    return { column: names.indexOf(name), center: scaler?.center[at] ?? 0, scale: scaler?.scale[at] ?? 1 };
  };
  return [unitOf(x.label), unitOf(y.label)];
}

/** `history` holds the steps so far. Each centre has come through those of the latest's start: at the end, the winner. */
export function centresOf(history: readonly Step[], { covariances }: Snapshot, units: Units): Plane["centres"] {
  const placing = history.filter(({ snapshot }) => snapshot?.centers);
  const own = placing.filter((step) => startOf(step) === startOf(placing[placing.length - 1]));
  const stops = own.flatMap(({ snapshot }) => snapshot?.centers ?? []);
  return Array.from({ length: stops[0]?.rows ?? 0 }, (_, centre) => ({
    path: stops.map((centres) => placeOf(rowOf(centres, centre), units)),
    covariance: covariances && covarianceOf(covariances[centre], units),
  }));
}

/** Each arrow is one standard deviation long. */
export function arrowsOf({ centers, axes, values }: Snapshot, units: Units): Plane["arrows"] {
  if (!centers || !axes || !values) return [];
  const mean = rowOf(centers, 0);
  return Array.from(values.subarray(0, MOST_ARROWS), (variance, at) => {
    const tip = rowOf(axes, at).map((part, column) => mean[column] + Math.sqrt(variance) * part);
    return { label: `pc${at + 1}`, from: placeOf(mean, units), to: placeOf(tip, units) };
  });
}

function placeOf(row: Float64Array, [x, y]: Units): Position {
  return [row[x.column] * x.scale + x.center, row[y.column] * y.scale + y.center];
}

function covarianceOf(covariance: Matrix, [x, y]: Units): Covariance {
  const between = (a: Unit, b: Unit) => rowOf(covariance, a.column)[b.column] * a.scale * b.scale;
  return [between(x, x), between(x, y), between(y, y)];
}
