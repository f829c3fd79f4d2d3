import * as v from "valibot";
import { DataError, OptionError } from "../../data/errors.js";
import type { Features } from "../../data/frame.js";
import { type Consumer, type Rows, trainingRows } from "../../data/input.js";
import { choice, either, flag, integer, real, seedOption } from "../../data/options.js";
import { isSparse } from "../../data/sparse.js";

interface CommonOptions {
  /** How many components to keep or, below 1, the share of the variance that they must exceed. All by default. */
  readonly nComponents?: number;
  /** Scales each component's scores to a variance of 1. */
  readonly whiten?: boolean;
}

export interface PcaOptions extends CommonOptions {
  /** Both solvers give the same answer, and "auto" picks the quicker. */
  readonly svdSolver?: "auto" | "full" | "lanczos";
  /** For the vectors that Lanczos starts from. */
  readonly seed?: number;
}

export interface IncrementalPcaOptions extends CommonOptions {
  /** How many rows `fit` takes at a time. */
  readonly batchSize?: number;
}

export const TRAITS = { sparse: true, needsScaling: true };

export function consumerOf(kind: string): Consumer {
  return { kind, traits: TRAITS, checksCellsItself: true };
}

/** Components beyond the data's rank may lie along empty columns, so narrowed rows keep one for each component. */
export function rowsToFit(kind: string, X: Features, nComponents: number | undefined): Rows {
  const extra = isShare(nComponents) ? 0 : (nComponents ?? (isSparse(X) ? X.rows : 0));
  return trainingRows(X, { ...consumerOf(kind), narrowing: { extra } });
}

export function componentsOption() {
  return v.optional(either(integer({ min: 1 }), real({ above: 0, below: 1 })));
}

export function pcaOptions() {
  return v.strictObject({
    nComponents: componentsOption(),
    whiten: v.optional(flag(), false),
    svdSolver: v.optional(choice(["auto", "full", "lanczos"]), "auto"),
    seed: seedOption(),
  });
}

export function incrementalPcaOptions() {
  return v.strictObject({
    nComponents: componentsOption(),
    whiten: v.optional(flag(), false),
    batchSize: v.optional(integer({ min: 1 })),
  });
}

export function isShare(nComponents: number | undefined): nComponents is number {
  return nComponents !== undefined && nComponents < 1;
}

export function checkShape(kind: string, { rows, cols }: { rows: number; cols: number }, nComponents = 0): void {
  if (rows < 2) throw new DataError(`${kind} needs at least 2 rows to measure variance, but X has ${rows}.`);
  if (nComponents <= Math.min(rows, cols)) return;
  const limit = rows < cols ? `${rows} rows` : `${cols} columns`;
  throw new OptionError(`${kind}: nComponents is ${nComponents}, but X has only ${limit}. Lower it.`, "nComponents");
}
