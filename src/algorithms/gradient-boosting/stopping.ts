/** When to stop. Every round lowers the loss on the training rows, so only other rows can show that it has begun to fit noise. */
import { indices } from "../../data/vector.js";
import { DEFAULT_FOLDS, type Fold } from "../../evaluation/splits.js";
import { setAside, setAsideInTurn } from "../../evaluation/stopping-rows.js";
import type { Examples } from "./examples.js";
import type { Settings } from "./options.js";

const HELD_OUT_SHARE = 0.1;
/** A tenth of a smaller table is too few rows to judge by, and too many to lose. */
const SMALL_TABLE = 2000;

export interface Trial {
  /** The rows that the model learns from, and any that it is judged on. */
  readonly own: Fold;
  /** For a small table: folds that are boosted in step with the model, and judged in its place. */
  readonly folds: readonly Fold[];
  readonly stopsEarly: boolean;
}

/** Rows of weight 0 take no part. */
export function trialFor({ X, targets, weights, loss }: Examples, settings: Settings): Trial {
  const { earlyStopping, validationFraction, seed } = settings;
  const weighty = (rows: Int32Array) => (weights ? rows.filter((row) => weights[row] > 0) : rows);
  const usable = (folds: Fold[]) =>
    folds
      .map(({ train, test }) => ({ train: weighty(train), test: weighty(test) }))
      .filter(({ train, test }) => train.length > 0 && test.length > 0);
  const all = { train: weighty(indices(X.rows)), test: new Int32Array(0) };
  if (earlyStopping === false || all.train.length < 2) return { own: all, folds: [], stopsEarly: false };
  const codes = "classCount" in loss ? Int32Array.from(targets) : new Int32Array(X.rows);
  if (validationFraction === undefined && all.train.length < SMALL_TABLE) {
    const folds = usable(setAsideInTurn(X, codes, DEFAULT_FOLDS, seed));
    return { own: all, folds, stopsEarly: folds.length > 0 };
  }
  const [own = all] = usable([setAside(X, codes, validationFraction ?? HELD_OUT_SHARE, seed)]);
  return { own, folds: [], stopsEarly: own !== all };
}

/** The round with the lowest loss, counting only falls of more than `tol`. `losses[0]` is from before any tree. */
export function bestRound(losses: readonly number[], tol: number): number {
  let best = 1;
  for (let round = 2; round < losses.length; round++) if (losses[round] < losses[best] - tol * losses[0]) best = round;
  return best;
}
