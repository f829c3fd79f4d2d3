import * as v from "valibot";
import { type Features, takeRows } from "../../data/frame.js";
import { type Rows, trainingLabels, trainingRows, trainingWeights } from "../../data/input.js";
import type { EncodedLabels, Label, Labels } from "../../data/labels.js";
import { type FitOptions, isLearner, type Learner, learner } from "../../data/learner.js";
import { matrix } from "../../data/matrix.js";
import { described, integer, type OptionsOf, parseOptions, real, seedOption } from "../../data/options.js";
import { argMax, gather, sum } from "../../data/vector.js";
import { holdOutRows } from "../../evaluation/train-test-split.js";
import { cart } from "../cart/learners.js";
import { boost, type Round, weightOfMistakes } from "./adaboost.js";
import { votesOf, weakLearner } from "./members.js";
import { AdaBoostModel, addVotes, KIND } from "./model.js";
import { roundStep } from "./working.js";

const adaBoostOptions = () => {
  const takesWeights = (value: unknown) =>
    isLearner(value) && value.task === "classification" && value.traits?.weights === true;
  return v.strictObject({
    nEstimators: v.optional(integer({ min: 1 }), 50),
    learningRate: v.optional(real({ min: 1e-9, max: 1000 }), 1),
    estimator: v.optional(
      described(
        v.custom<Learner>(takesWeights),
        "a classifier that takes weights, such as cart, c45, svm or naive Bayes",
      ),
      () => cart({ maxDepth: 1 }),
    ),
    nIterNoChange: v.optional(integer({ min: 1 })),
    validationFraction: v.optional(real({ above: 0, below: 1 }), 0.1),
    seed: seedOption(),
  });
};

interface Examples<L extends Label> extends EncodedLabels<L> {
  readonly X: Rows;
  readonly weights: Float64Array;
}

/** Boosts stumps, or any classifier that takes weights. */
export function adaBoost(given?: OptionsOf<typeof adaBoostOptions>) {
  const options = parseOptions(KIND, adaBoostOptions(), given);
  const { estimator, nEstimators, learningRate, nIterNoChange } = options;
  const consumer = { kind: KIND, traits: { ...estimator.traits } };

  function fit<L extends Label>(features: Features, y: Labels<L>, fitOptions?: FitOptions): AdaBoostModel<L> {
    const X = trainingRows(features, consumer);
    const labels = trainingLabels(y, X.rows);
    const all = {
      X,
      ...labels,
      weights: trainingWeights(fitOptions, X.rows, consumer) ?? new Float64Array(X.rows).fill(1),
    };
    const fold =
      nIterNoChange &&
      holdOutRows(X.rows, y, { testSize: options.validationFraction, seed: options.seed, stratify: true });
    const training = fold ? take(all, fold.train) : all;
    const scoreAfter = fold && runningAccuracy(take(all, fold.test));
    const problem = {
      truth: training.codes,
      classCount: labels.classes.length,
      sampleWeights: training.weights,
      learningRate,
    };
    const names = { schema: X.schema, classes: labels.classes };

    const rounds: Pick<Round, "member" | "alpha" | "error">[] = [];
    const scores: number[] = [];
    const modelOf = (count: number) => {
      const kept = rounds.slice(0, count);
      const [alphas, errors] = [
        Float64Array.from(kept, ({ alpha }) => alpha),
        Float64Array.from(kept, ({ error }) => error),
      ];
      const validationScores = scoreAfter ? Float64Array.from(scores) : undefined;
      return new AdaBoostModel({
        ...names,
        members: kept.map(({ member }) => member),
        alphas,
        errors,
        validationScores,
      });
    };
    for (const round of boost(weakLearner(estimator, training.X, training, sum(training.weights)), problem)) {
      const count = rounds.push({ member: round.member, alpha: round.alpha, error: round.error });
      if (scoreAfter) scores.push(scoreAfter(round));
      fitOptions?.onStep?.(
        roundStep(count, round, { ...names, truth: training.codes, rows: fold ? fold.train : undefined }, () =>
          modelOf(count),
        ),
      );
      fitOptions?.onProgress?.(count / nEstimators);
      if (count === nEstimators || (nIterNoChange && count - argMax(scores) > nIterNoChange)) break;
    }
    return modelOf(scoreAfter ? argMax(scores) + 1 : rounds.length);
  }

  return learner({ ...consumer, task: "classification", options, fit });
}

function take<L extends Label>({ X, classes, codes, weights }: Examples<L>, rows: Int32Array): Examples<L> {
  return { X: takeRows(X, rows), classes, codes: gather(codes, rows), weights: gather(weights, rows) };
}

/** Adds a round to the vote on these rows, and gives the vote's accuracy so far. */
function runningAccuracy({ X, classes, codes, weights }: Examples<Label>): (round: Round) => number {
  const tally = matrix(X.rows, classes.length);
  return ({ member, alpha }) => {
    addVotes(tally, votesOf(member, X, classes), alpha);
    const leading = codes.map((_, row) => argMax(tally.data, row * tally.cols, (row + 1) * tally.cols));
    return 1 - (weightOfMistakes(leading, codes, weights) / sum(weights) || 0);
  };
}
