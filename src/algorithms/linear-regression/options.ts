import { OptionError } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { type Given, integer, option, type Parsed, real } from "../../data/options.js";
import { interceptOption } from "../linear/fitting.js";

export const linearRegressionOptions = () => ({
  fitIntercept: interceptOption(),
  tol: option(
    "How near the optimum it must come, on large sparse data. The rest is solved exactly.",
    real({ above: 0 }),
    1e-6,
  ),
  maxIter: option("The most rounds, on large sparse data.", integer({ min: 1 }), 2000),
});

export const ridgeOptions = () => ({
  alpha: option("The price of the squared coefficients. A larger one shrinks them more.", real({ min: 0 }), 1),
  ...linearRegressionOptions(),
});

/** `alpha` stays undefined unless given, which is how `forAnyScale` knows that the user left it alone. */
export const lassoOptions = () => ({
  alpha: option(
    "The price of the coefficients, in the target's units: 1 unless relativeAlpha is given.",
    real({ min: 0 }),
  ),
  relativeAlpha: option("That price as a share of the one at which the lasso keeps no column.", real({ min: 0 })),
  fitIntercept: interceptOption(),
  tol: option("How near the optimum it must come.", real({ above: 0 }), 1e-4),
  maxIter: option("The most rounds.", integer({ min: 1 }), 1000),
});

export const elasticNetOptions = () => ({
  l1Ratio: option("The lasso's share of the penalty. The rest is the ridge's.", real({ min: 0, max: 1 }), 0.5),
  ...lassoOptions(),
});

export function withOneAlpha<Options extends LassoOptions>(options: Options): Options {
  if (options.alpha === undefined || options.relativeAlpha === undefined) return options;
  const remedy = say`To search for the penalty, leave out ${setting("alpha", options.alpha)}.`;
  throw new OptionError(say`Give alpha or relativeAlpha, not both. ${remedy}`, "alpha");
}

export type RidgeSettings = Parsed<ReturnType<typeof ridgeOptions>>;
export type ElasticNetSettings = Parsed<ReturnType<typeof elasticNetOptions>>;
export type LinearRegressionOptions = Given<ReturnType<typeof linearRegressionOptions>>;
export type RidgeOptions = Given<ReturnType<typeof ridgeOptions>>;
export type LassoOptions = Given<ReturnType<typeof lassoOptions>>;
export type ElasticNetOptions = Given<ReturnType<typeof elasticNetOptions>>;
