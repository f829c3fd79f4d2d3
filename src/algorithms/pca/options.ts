import type { Settings, Situation } from "../../data/abilities.js";
import type { Door } from "../../data/define-learner.js";
import { DataError, OptionError } from "../../data/errors.js";
import { type Consumer, trainingRows } from "../../data/input.js";
import { say, setting } from "../../data/message.js";
import { choice, either, flag, type Given, integer, option, real, seedOption } from "../../data/options.js";
import { isSparse } from "../../data/sparse.js";

export const commonOptions = () => ({
  nComponents: option(
    "How many components to keep or, below 1, the share of the variance that they must exceed. All by default.",
    either(integer({ min: 1 }), real({ above: 0, below: 1 })),
  ),
  whiten: option("Scales each component's scores to a variance of 1.", flag(), false),
});

export const pcaOptions = () => ({
  ...commonOptions(),
  svdSolver: option("The solvers agree, and auto picks the quicker.", choice(["auto", "full", "lanczos"]), "auto"),
  seed: seedOption(),
});

export const incrementalPcaOptions = () => ({
  ...commonOptions(),
  batchSize: option("How many rows fit takes at a time. About 16 MB of them by default.", integer({ min: 1 })),
});

export type PcaOptions = Given<ReturnType<typeof pcaOptions>>;
export type IncrementalPcaOptions = Given<ReturnType<typeof incrementalPcaOptions>>;

export const TRAITS = { sparse: true, needsScaling: true };

export function consumerOf(kind: string): Consumer {
  return { kind, traits: TRAITS, checksCellsItself: true };
}

/** Components beyond the data's rank may lie along empty columns, so narrowed rows keep one for each component. */
export function doorOf(kind: string, nComponents: number | undefined): Door {
  const narrowing = (rows: number) => ({ extra: isShare(nComponents) ? 0 : (nComponents ?? rows) });
  return {
    checksCellsItself: true,
    read: (X) => (isSparse(X) ? trainingRows(X, { ...consumerOf(kind), narrowing: narrowing(X.rows) }) : X),
  };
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

const SUGGESTED_SHARE = 0.95;
/** Of wide rows, a share of the variance could take thousands of components. */
const SUGGESTED_COUNT = 10;

export function suggestComponents({ given, isWide, rows, note }: Situation): Settings {
  if (given.nComponents !== undefined) return {};
  const nComponents = isWide ? Math.min(SUGGESTED_COUNT, rows - 1) : SUGGESTED_SHARE;
  const kept = isWide ? `${nComponents} components` : `${100 * SUGGESTED_SHARE}% of the variance`;
  note(say`Keeping ${kept}. To choose, add ${setting("nComponents")}.`);
  return { nComponents };
}
