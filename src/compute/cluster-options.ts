/** Options that k-means and Gaussian mixtures have in common. */
import * as v from "valibot";
import { isMatrix, toRows } from "../data/matrix.js";
import { described, either, integer, real } from "../data/options.js";
import { isA } from "../data/realms.js";
import { indices } from "../data/vector.js";

/** Numbers of clusters, as a list or an inclusive range. */
export type Ks = readonly number[] | { readonly from: number; readonly to: number };

/** Copies the centres, so that the learner does not change with the caller's arrays. */
export function centresOption() {
  const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || ArrayBuffer.isView(value);
  const asRows = (given: unknown) => {
    if (isMatrix(given) && isA(given.data, Float64Array)) return toRows(given);
    return Array.isArray(given) && given.every(isList) ? given.map((row) => Array.from(row)) : undefined;
  };
  const schema = v.pipe(
    v.unknown(),
    v.transform((given): unknown => asRows(given)),
    v.array(v.array(real())),
    v.check((rows) => rows.length > 0 && rows.every(({ length }) => length === rows[0].length)),
  );
  return described(schema, "equally long rows of finite numbers");
}

export function ksOption() {
  const k = integer({ min: 1 });
  const list = described(v.pipe(v.array(k), v.nonEmpty()), "a list of whole numbers from 1 up");
  const range = v.pipe(
    v.strictObject({ from: k, to: k }),
    v.check(({ from, to }) => from <= to),
  );
  return either(list, described(range, "a range { from, to }"));
}

/** In rising order. A range stops at the number of rows. */
export function listKs(wanted: Ks, rows: number): number[] {
  if (!("from" in wanted)) return [...new Set(wanted)].sort((a, b) => a - b);
  return Array.from(indices(Math.min(wanted.to, rows) + 1).subarray(wanted.from));
}
