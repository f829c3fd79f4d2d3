/** Which of the user's columns each prepared column comes from, so that contributions can be given in the user's. */
import { DataError } from "./errors.js";
import type { Features } from "./frame.js";
import type { Matrix } from "./matrix.js";
import { inputSchema, keptColumns } from "./narrowing.js";
import type { Schema } from "./schema.js";
import type { SparseMatrix } from "./sparse.js";

/** The position of the one user's column that a column is a function of, or else how it mixes several. */
export type Origin = number | Mixed;
export type OriginOf = (column: number) => Origin;

export interface Mixed {
  /** The kind of the step that mixed them. */
  readonly by: string;
  /** If all the steps since have been linear too, the column is `offset + slope × component`. */
  readonly linear?: {
    readonly mix: LinearMix;
    readonly component: number;
    readonly slope: number;
    readonly offset: number;
  };
}

/** Component k is Σ weights[k, j] (rows[j] - means[j]). */
export interface LinearMix {
  readonly weights: Matrix;
  readonly means: Float64Array;
  readonly rows: Matrix | SparseMatrix;
  readonly origins: readonly Origin[];
}

export interface Origins {
  /** The user's columns. */
  readonly schema: Schema;
  readonly originOf: OriginOf;
}

/** What a step's `withOrigins` gives: its `transform`, and the origin of each column of that. */
export interface WithOrigins {
  readonly output: Matrix | SparseMatrix;
  readonly originOf: OriginOf;
}

export interface TellsOrigins {
  /** `originOf` is by position in the step's `schema`. */
  withOrigins(X: Features, originOf: OriginOf): WithOrigins;
}

/** The user's columns, and the origin of each column that a model with this state's schema has figures for. */
export function originsFor(own: Schema, given: Origins | undefined): { schema: Schema; origins: Origin[] } {
  const { schema, originOf } = given ?? { schema: inputSchema(own), originOf: (column: number) => column };
  return { schema, origins: Array.from(keptColumns(own), (column) => originOf(column)) };
}

/** The origin of any function of these columns: their own, if they all come from one of the user's. */
export function commonOrigin(origins: readonly Origin[], by: string): Origin {
  const [first] = origins;
  return typeof first === "number" && origins.every((origin) => origin === first) ? first : { by };
}

/** The origin of `(column - center) / scale`. */
export function rescaledOrigin(origin: Origin, center: number, scale: number): Origin {
  if (typeof origin === "number" || !origin.linear) return origin;
  const { slope, offset } = origin.linear;
  return { ...origin, linear: { ...origin.linear, slope: slope / scale, offset: (offset - center) / scale } };
}

export function mixedColumnsError({ by }: Mixed): DataError {
  return new DataError(
    `Contributions cannot be traced back to your columns, since ${by} mixes them and the whole is not known to be linear.`,
  );
}
