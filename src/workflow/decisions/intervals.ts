/**
 * Conformal intervals (Papadopoulos, Gammerman and Vovk, 2008). Divide each of n held-out errors by its row's spread,
 * the size of error that such a row is expected to have. A new row's ratio is as likely to take any rank among them as
 * any other, so it is at most the ⌈(n + 1) × coverage⌉th with that probability, whatever the errors' distribution:
 *
 *   interval = prediction ± multiplier × spread
 *
 * That is a promise about rows on average, not about each kind of row, and only while new rows are like the old. It
 * is close rather than exact, since the errors come from folds and the prediction from a fit on all the rows.
 */
import * as v from "valibot";
import { FloatOrder } from "../../compute/float-order.js";
import { DataError } from "../../data/errors.js";
import type { Features } from "../../data/frame.js";
import type { Fitted, Learner, LearnerOf } from "../../data/learner.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { say, setting } from "../../data/message.js";
import { modelFormat } from "../../data/model.js";
import { type Given, option, type Parsed, parseOptions, real } from "../../data/options.js";
import { allWithin, savedInts } from "../../data/saved-parts.js";
import { gather, sum } from "../../data/vector.js";
import type { Explanation } from "../../data/working.js";
import type { ModelOf } from "../preprocessing/pipeline.js";
import { DecisionModel, type Passed, savedInner } from "./model.js";
import { fitSpread, type Spread, spreadsOf } from "./spread.js";
import { intervalStep, multiplierStep } from "./working.js";
import { type Decision, type ForTask, foldOptions, wrap } from "./wrapper.js";

const KIND = "withIntervals";

export const coverageSchema = () => real({ above: 0, below: 1 });

const intervalOptions = () => ({
  coverage: option("The share of new rows whose target should be inside its interval.", coverageSchema(), 0.9),
  ...foldOptions(),
});

export type IntervalOptions = Given<ReturnType<typeof intervalOptions>>;
type Settings = Parsed<ReturnType<typeof intervalOptions>>;
export type WithIntervals<M extends Fitted = Fitted> = IntervalModel<M> & Passed<M, "predict">;

const INTERVALS: Decision<Settings, IntervalModel> = {
  kind: KIND,
  task: "regression",
  decide({ inner, X, heldOut, trace }, { coverage, seed }) {
    const { answers, truth, weights } = heldOut;
    const errors = Float64Array.from(truth, (target, at) => Math.abs(target - Number(answers.predictions[at])));
    const { spread, rows, spreads } = fitSpread(inner.schema, X, heldOut, errors, seed);
    const ratios = spreads.map((size, at) => errors[rows[at]] / size);
    const multiplier = conformalQuantile(ratios, gather(weights, rows), coverage);
    trace.step(() => multiplierStep(heldOut, rows, spreads, ratios, { coverage, multiplier }));
    return new IntervalModel({ inner, coverage, multiplier, ...spread });
  },
};

/** A regressor whose model also gives a range for each row, which is wider where its errors are larger. */
export function withIntervals<Inner extends Learner>(
  learner: Inner & NoInfer<ForTask<Inner, "regression">>,
  options?: IntervalOptions,
): LearnerOf<"regression", WithIntervals<ModelOf<Inner>>, Settings & { readonly learner: Inner }> {
  return wrap(INTERVALS, learner, parseOptions(KIND, v.strictObject(intervalOptions()), options)) as never;
}

/** Keeps a rank that is met exactly from being missed by rounding. */
const ALMOST_ALL = 1 - 1e-10;

/** The least ratio that covers enough of the rows, counting a new one of average weight that it might miss. */
function conformalQuantile(ratios: Float64Array, weights: Float64Array, coverage: number): number {
  const count = weights.filter(Boolean).length;
  let wanted = ALMOST_ALL * coverage * sum(weights) * (1 + 1 / count);
  for (const row of new FloatOrder(ratios.length).of(ratios)) {
    wanted -= weights[row];
    if (wanted <= 0) return ratios[row];
  }
  const needed = Math.ceil((ALMOST_ALL * coverage) / (1 - coverage));
  const problem = `A coverage of ${coverage} needs at least ${needed} held-out rows, and there are ${count}`;
  throw new DataError(say`${problem}. Use more rows, or a lower ${setting("coverage")}.`);
}

interface State<M> extends Spread {
  readonly inner: M;
  readonly coverage: number;
  readonly multiplier: number;
}

export class IntervalModel<M extends Fitted = Fitted> extends DecisionModel<M, State<M>> {
  readonly kind = KIND;

  /** The share of new rows whose target should be inside its interval. */
  get coverage(): number {
    return this.state.coverage;
  }

  predict(X: Features): Float64Array {
    return Float64Array.from(this.inner.predict?.(X) ?? [], Number);
  }

  /** Two columns: each row's low and high. */
  predictInterval(X: Features): Matrix {
    return this.#answer(X).intervals;
  }

  explain(X: Features): Explanation[] {
    const { predictions, spreads, intervals } = this.#answer(X);
    return this.explained(X, predictions, (row) =>
      intervalStep(this.state, predictions[row], spreads[row], rowOf(intervals, row)),
    );
  }

  #answer(X: Features) {
    const predictions = this.predict(X);
    const spreads = spreadsOf(this.state, this.schema, X, predictions);
    const intervals = matrix(predictions.length, 2);
    for (let row = 0; row < predictions.length; row++) {
      const reach = this.state.multiplier * spreads[row];
      intervals.data[2 * row] = predictions[row] - reach;
      intervals.data[2 * row + 1] = predictions[row] + reach;
    }
    return { predictions, spreads, intervals };
  }
}

export function intervalsFormat() {
  const state = v.pipe(
    v.strictObject({
      inner: savedInner("regression"),
      coverage: coverageSchema(),
      multiplier: real({ min: 0 }),
      forest: savedInner("regression"),
      columns: savedInts,
      floor: real({ above: 0 }),
    }),
    v.check(
      ({ inner, forest, columns }) =>
        allWithin(columns, 0, inner.schema?.width ?? 0) && forest.schema?.width === columns.length + 1,
      "the spread's columns do not suit the model",
    ),
  );
  return modelFormat(KIND, state, (checked) => new IntervalModel(checked));
}
