/**
 * The contributions of a linear model. Its output is a sum with a term for each column, so a column's Shapley value is
 * its own term, measured from the training mean:
 *
 *   φⱼ = wⱼ (xⱼ - mean of xⱼ)
 *
 * The terms of the columns made from one of the user's are added up. A linear step that mixes columns, as PCA does,
 * only changes the weights, so those are carried back through it.
 */
import { cellsOf } from "../../compute/geometry/points.js";
import { addMultiple, dot } from "../../compute/linalg/rows.js";
import {
  type ContributionOptions,
  type Contributions,
  chosenClass,
  listFeatures,
  type Scale,
} from "../../data/contributions.js";
import { DataError } from "../../data/errors.js";
import type { Rows } from "../../data/input.js";
import type { Label } from "../../data/labels.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { type LinearMix, mixedColumnsError, originsFor } from "../../data/origins.js";
import type { Schema } from "../../data/schema.js";
import { isSparse } from "../../data/sparse.js";
import { allFinite } from "../../data/vector.js";

interface Planes {
  readonly schema: Schema;
  readonly classes?: readonly Label[];
  /** A row for each class, or one row: for a quantity, or for the second of two classes. */
  readonly coef: Matrix;
  readonly intercept: ArrayLike<number>;
  /** Of the training rows. Models saved in version 1 have none. */
  readonly means?: Float64Array;
}

/** Σ weights[j] (rows[j] - means[j]). */
type Terms = Omit<LinearMix, "weights"> & { readonly weights: Float64Array };

/** `rows` have come through the door, and their cells are checked. */
export function linearContributions(
  { kind, state }: { readonly kind: string; readonly state: Planes },
  rows: Rows,
  scale: Scale,
  options?: ContributionOptions,
): Contributions {
  const { classes, coef, intercept, means } = state;
  const { code, about } = chosenClass(kind, classes, options);
  if (!means) throw new DataError(`This ${kind} was saved without the means that contributions need. Fit it again.`);
  const { schema, origins } = originsFor(state.schema, options?.origins);
  const [plane, sign] = classes?.length === 2 && coef.rows === 1 ? [0, 2 * code - 1] : [code, 1];
  const weights = rowOf(coef, plane).map((weight) => sign * weight);
  const { parts, shift } = carriedBack({ weights, means, rows, origins });
  const uses = parts.flatMap((part) =>
    part.origins.flatMap(({ source }) => (typeof source === "number" ? source : [])),
  );
  const { listed, placeOf } = listFeatures(schema, uses);
  const values = matrix(rows.rows, listed.features.length);
  for (const part of parts) addTerms(values, part, placeOf);
  if (!allFinite(values.data)) throw new DataError(`The values are too large for ${kind}. Check X for corrupt rows.`);
  return { base: sign * intercept[plane] + dot(weights, means) + shift, values, ...listed, scale, ...about };
}

/** The same sum, less `shift`, with the terms of mixed columns replaced by those of the columns that were mixed. */
function carriedBack(terms: Terms): { parts: Terms[]; shift: number } {
  const parts = [terms];
  let shift = 0;
  for (const { weights, means, origins } of parts) {
    const earlier = new Map<LinearMix, Float64Array>();
    for (const [column, { source, center, scale }] of origins.entries()) {
      if (typeof source === "number") continue;
      if (!source.linear) throw mixedColumnsError(source);
      const { mix, component } = source.linear;
      const carried = earlier.get(mix) ?? new Float64Array(mix.weights.cols);
      earlier.set(mix, carried);
      addMultiple(carried, weights[column] / scale, rowOf(mix.weights, component));
      shift -= weights[column] * (center / scale + means[column]);
    }
    for (const [mix, carried] of earlier) parts.push({ ...mix, weights: carried });
  }
  return { parts, shift };
}

function addTerms(values: Matrix, { weights, means, rows, origins }: Terms, placeOf: (column: number) => number): void {
  const places = Int32Array.from(origins, ({ source }) => (typeof source === "number" ? placeOf(source) : -1));
  // A sparse row starts from the terms of a row of zeros.
  const ofZeros = isSparse(rows) ? new Float64Array(values.cols) : undefined;
  for (const [column, place] of places.entries()) {
    if (ofZeros && place >= 0) ofZeros[place] -= weights[column] * means[column];
  }
  for (let row = 0; row < rows.rows; row++) {
    const [totals, { columns, values: cells }] = [rowOf(values, row), cellsOf(rows, row)];
    if (ofZeros) addMultiple(totals, 1, ofZeros);
    for (let at = 0; at < cells.length; at++) {
      const column = columns ? columns[at] : at;
      if (places[column] >= 0)
        totals[places[column]] += weights[column] * (columns ? cells[at] : cells[at] - means[at]);
    }
  }
}
