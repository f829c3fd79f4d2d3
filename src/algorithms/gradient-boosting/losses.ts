/**
 * What boosting lowers. A row has a score F, or one for each class, and a loss gives the first and second derivatives
 * by F: the gradient g and the hessian h. Each loss has a loop of its own, which lets the compiler specialise it.
 */
import { FloatOrder } from "../../compute/float-order.js";
import { mean, sum } from "../../data/vector.js";
import { weightedMean } from "../../evaluation/regression.js";

/** With several outputs, each has a run of `rows` scores. */
export interface Scored {
  readonly rows: number;
  /** Numbers, or classes' codes. */
  readonly targets: Float64Array;
  readonly scores: Float64Array;
}

/** The same for one output, whose tree is about to grow. */
export interface Output extends Omit<Scored, "rows"> {
  readonly output: number;
  readonly outputs: number;
  /** If the loss needs them: each e^F, and each row's sum of those over the outputs as the round began. */
  readonly powers: Float64Array;
  readonly totals: Float64Array;
  /** To be written: g at `2 * row`, and h after it. */
  readonly pairs: Float64Array;
}

export interface Loss {
  /** The best constant score for each output. */
  baseline(targets: Float64Array, weights: Float64Array, outputs: number): number[];
  /** Whether `derivatives` reads `powers`, which are far quicker than `Math.exp`. Such a loss has a `longestStep`. */
  readonly needsPowers?: boolean;
  readonly needsTotals?: boolean;
  derivatives(output: Output, start: number, end: number): void;
  ofRow(scored: Scored, row: number): number;
  /** For a loss with no curvature to go by: a leaf's value, from its rows' residuals. */
  leafValue?(residuals: Float64Array, weights: Float64Array): number;
  /** The size of a usual hessian, if that depends on the targets' units. */
  hessianUnit?(targets: Float64Array): number;
  /** The most that one tree may move a score. */
  readonly longestStep?: number;
}

/** Where the score is a logarithm, h can be nearly 0, and a step of g / h would overshoot beyond recovery. */
const LONGEST_LOG_STEP = 3;
/** Keeps the logarithm finite for a class, or a count, that has no weight. */
const logOf = (amount: number) => Math.log(amount > 0 ? amount : Number.EPSILON ** 2);

/** ½(F − y)² */
const squaredError: Loss = {
  baseline: (targets, weights) => [weightedMean(targets, weights)],
  derivatives({ targets, scores, pairs }, start, end) {
    for (let row = start; row < end; row++) {
      pairs[2 * row] = scores[row] - targets[row];
      pairs[2 * row + 1] = 1;
    }
  },
  ofRow: ({ targets, scores }, row) => (scores[row] - targets[row]) ** 2 / 2,
};

/** The pinball loss: a unit too low costs q, and a unit too high 1 − q. Absolute error is twice that of q = ½. */
const pinball = (q: number, scale = 1): Loss => ({
  baseline: (targets, weights) => [weightedQuantile(targets, weights, q)],
  derivatives({ targets, scores, pairs }, start, end) {
    for (let row = start; row < end; row++) {
      // An exact fit pulls neither way. Otherwise a target that is mostly one value would never split.
      pairs[2 * row] = scale * ((1 - q) * +(scores[row] > targets[row]) - q * +(scores[row] < targets[row]));
      pairs[2 * row + 1] = 1;
    }
  },
  ofRow: ({ targets, scores }, row) => scale * (targets[row] - scores[row]) * (q - +(targets[row] < scores[row])),
  leafValue: (residuals, weights) => weightedQuantile(residuals, weights, q),
});

/** Half the Poisson deviance, for counts whose mean is e^F. */
const poisson: Loss = {
  baseline: (targets, weights) => [logOf(weightedMean(targets, weights))],
  needsPowers: true,
  derivatives({ targets, powers, pairs }, start, end) {
    for (let row = start; row < end; row++) {
      pairs[2 * row] = powers[row] - targets[row];
      pairs[2 * row + 1] = powers[row];
    }
  },
  ofRow: ({ targets, scores }, row) => Math.exp(scores[row]) + targets[row] * (logOf(targets[row]) - scores[row] - 1),
  hessianUnit: mean,
  longestStep: LONGEST_LOG_STEP,
};

/** −ln of the true class's probability, where the second class has odds of e^F. */
const binomial: Loss = {
  baseline(targets, weights) {
    const share = weightedMean(targets, weights);
    return [logOf(share) - logOf(1 - share)];
  },
  needsPowers: true,
  derivatives({ targets, powers, pairs }, start, end) {
    for (let row = start; row < end; row++) {
      const odds = powers[row];
      const p = odds / (1 + odds);
      pairs[2 * row] = p - targets[row];
      pairs[2 * row + 1] = p * (1 - p);
    }
  },
  ofRow({ targets, scores }, row) {
    const against = scores[row] * (1 - 2 * targets[row]);
    return Math.max(against, 0) + Math.log1p(Math.exp(-Math.abs(against)));
  },
  longestStep: LONGEST_LOG_STEP,
};

/**
 * The same for more classes, each with p in proportion to its e^F. The K trees of a round each step as if the other
 * scores stood still, and together they overshoot by K / (K − 1), so h is raised by that (Friedman's Algorithm 6).
 */
const multinomial: Loss = {
  baseline(targets, weights, outputs) {
    const totals = new Float64Array(outputs);
    for (let row = 0; row < targets.length; row++) totals[targets[row]] += weights[row];
    const total = sum(totals);
    return Array.from(totals, (weight) => logOf(weight / total));
  },
  needsPowers: true,
  needsTotals: true,
  derivatives({ output, outputs, targets, powers, totals, pairs }, start, end) {
    const overshoot = outputs / Math.max(outputs - 1, 1);
    for (let row = start; row < end; row++) {
      const p = powers[row] / totals[row];
      pairs[2 * row] = p - +(targets[row] === output);
      pairs[2 * row + 1] = overshoot * p * (1 - p);
    }
  },
  ofRow({ rows, targets, scores }, row) {
    const own = scores[targets[row] * rows + row];
    let [top, total] = [own, 0];
    for (let at = row; at < scores.length; at += rows) if (scores[at] > top) top = scores[at];
    for (let at = row; at < scores.length; at += rows) total += Math.exp(scores[at] - top);
    return top + Math.log(total) - own;
  },
  longestStep: LONGEST_LOG_STEP,
};

/** By the name that the option `loss` takes. */
export const REGRESSION_LOSSES = {
  squared_error: () => squaredError,
  absolute_error: () => pinball(0.5, 2),
  quantile: pinball,
  poisson: () => poisson,
} satisfies Record<string, (quantile: number) => Loss>;

export type RegressionLoss = keyof typeof REGRESSION_LOSSES;

/** A loss as plain data, which can cross threads. A classifier's is the number of its classes. */
export type LossChoice = { readonly classCount: number } | { readonly name: RegressionLoss; readonly quantile: number };

export function lossOf(choice: LossChoice): Loss {
  if ("name" in choice) return REGRESSION_LOSSES[choice.name](choice.quantile);
  return choice.classCount === 2 ? binomial : multinomial;
}

/** Two classes need only one score between them. */
export function outputsFor(classCount = 1): number {
  return classCount === 2 ? 1 : classCount;
}

/** The least value with this share of the weight at or below it; with exactly that share, midway to the next. */
function weightedQuantile(values: Float64Array, weights: Float64Array, share: number): number {
  const order = new FloatOrder(values.length).of(values);
  const wanted = share * sum(weights);
  let [at, below] = [0, weights[order[0]]];
  while (below < wanted && at + 1 < order.length) below += weights[order[++at]];
  return below === wanted && at + 1 < order.length
    ? values[order[at]] / 2 + values[order[at + 1]] / 2
    : values[order[at]];
}
