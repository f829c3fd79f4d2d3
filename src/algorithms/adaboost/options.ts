import * as v from "valibot";
import { OptionError } from "../../data/errors.js";
import { isLearner, type Learner } from "../../data/learner.js";
import { say, setting } from "../../data/message.js";
import { described, integer, option, type Parsed, real, seedOption } from "../../data/options.js";
import { cart } from "../cart/cart.js";

/** Far beyond any gain. Even a stump takes 3 KB, and a full heap ends the process without an error. */
const MAX_ROUNDS = 100_000;

const takesWeights = (value: unknown) =>
  isLearner(value) && value.task === "classification" && value.traits?.weights === true;

export const adaBoostOptions = () => ({
  nEstimators: option("The most rounds.", integer({ min: 1 }), 50),
  learningRate: option("Shrinks each round's say.", real({ min: 1e-9, max: 1000 }), 1),
  estimator: option(
    "The weak classifier: a tree of one question, unless another is given.",
    described(
      v.custom<Learner>(takesWeights),
      "a classifier that takes weights, such as cart, c45, svm or naive Bayes",
    ),
    () => cart({ maxDepth: 1 }),
  ),
  nIterNoChange: option("Stops after this many rounds with no better held-out accuracy.", integer({ min: 1 })),
  validationFraction: option("The share of the rows that nIterNoChange holds out.", real({ above: 0, below: 1 }), 0.1),
  seed: seedOption(),
});

export type Settings = Parsed<ReturnType<typeof adaBoostOptions>>;

/** With early stopping, a vast `nEstimators` only means "until it stops". */
export function checkRounds(settings: Settings): Settings {
  const { nEstimators, nIterNoChange = Infinity } = settings;
  if (Math.min(nEstimators, nIterNoChange) <= MAX_ROUNDS) return settings;
  const remedy = say`Lower ${setting("nEstimators")}, or stop early with ${setting("nIterNoChange", 50)}.`;
  throw new OptionError(
    say`adaBoost: ${nEstimators} rounds are over the limit of ${MAX_ROUNDS}. ${remedy}`,
    "nEstimators",
  );
}
