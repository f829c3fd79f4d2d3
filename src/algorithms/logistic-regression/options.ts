import { classWeightOption } from "../../data/class-weights.js";
import { type Given, integer, option, type Parsed, real } from "../../data/options.js";
import { interceptOption } from "../linear/fitting.js";

export const logisticOptions = () => ({
  C: option("The price of the log loss. A larger one fits the rows more closely.", real({ above: 0 }), 1),
  l1Ratio: option(
    "The lasso's share of the penalty. Above 0, some coefficients become exactly 0.",
    real({ min: 0, max: 1 }),
    0,
  ),
  classWeight: option("Multiplies C by class: balanced, or a weight for each label.", classWeightOption().wrapped),
  fitIntercept: interceptOption(),
  tol: option("How near the optimum it must come.", real({ above: 0 }), 1e-4),
  maxIter: option("The most Newton steps.", integer({ min: 1 }), 100),
});

export type LogisticSettings = Parsed<ReturnType<typeof logisticOptions>>;
export type LogisticRegressionOptions = Given<ReturnType<typeof logisticOptions>>;
