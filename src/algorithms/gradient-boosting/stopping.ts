/** When to stop. Every round lowers the loss on the training rows, so only other rows can show that it has begun to fit noise. */
import { indices } from "../../data/vector.js";
import { DEFAULT_FOLDS, type Fold } from "../../evaluation/splits.js";
import { StoppingRows } from "../../evaluation/stopping-rows.js";
import type { Examples } from "./examples.js";
import type { Settings } from "./options.js";

const HELD_OUT_SHARE = 0.1;
/** A tenth of a smaller table is too few rows to judge by, and too many to lose. */
const SMALL_TABLE = 2000;
/** The same goes for a tenth of fewer groups than this. */
const FEW_GROUPS = 50;

export interface Trial {
  /** The rows that the model learns from, and any that it is judged on. */
  readonly own: Fold;
  /** Where no rows can be spared: folds that are boosted in step with the model, and judged in its place. */
  readonly folds: readonly Fold[];
  readonly stopsEarly: boolean;
}

/** Rows of weight 0 take no part. */
export function trialFor({ X, targets, weights, layout = {}, loss }: Examples, settings: Settings): Trial {
  const { earlyStopping, validationFraction, seed } = settings;
  const weighty = (rows: Int32Array) => (weights ? rows.filter((row) => weights[row] > 0) : rows);
  const usable = (folds: Fold[]) =>
    folds
      .map(({ train, test }) => ({ train: weighty(train), test: weighty(test) }))
      .filter(({ train, test }) => train.length > 0 && test.length > 0);
  const all = { train: weighty(indices(X.rows)), test: new Int32Array(0) };
  if (earlyStopping === false || all.train.length < 2) return { own: all, folds: [], stopsEarly: false };
  const codes = "classCount" in loss ? Int32Array.from(targets) : new Int32Array(X.rows);
  const rows = new StoppingRows(X, codes, layout, seed);
  const share = validationFraction ?? HELD_OUT_SHARE;
  const isSmall = validationFraction === undefined && (all.train.length < SMALL_TABLE || rows.units < FEW_GROUPS);
  const judgedBy = (folds: Fold[]) => ({ own: all, folds, stopsEarly: folds.length > 0 });
  // The latest rows are the most like those to come, so the model must learn from them too.
  if (layout.timeOrdered) return judgedBy(usable(rows.latest(share, isSmall ? DEFAULT_FOLDS : 1)));
  if (isSmall) return judgedBy(usable(rows.inTurn(DEFAULT_FOLDS)));
  const [own = all] = usable([rows.once(share)]);
  return { own, folds: [], stopsEarly: own !== all };
}

/** The round with the lowest loss, counting only falls of more than `tol`. `losses[0]` is from before any tree. */
export function bestRound(losses: readonly number[], tol: number): number {
  let best = 1;
  for (let round = 2; round < losses.length; round++) if (losses[round] < losses[best] - tol * losses[0]) best = round;
  return best;
}
