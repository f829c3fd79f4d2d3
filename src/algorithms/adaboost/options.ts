import * as v from "valibot";
import { isLearner, type Learner } from "../../data/learner.js";
import { described, integer, option, type Parsed, real, seedOption } from "../../data/options.js";
import { cart } from "../cart/cart.js";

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
