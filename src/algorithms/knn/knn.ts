/**
 * k nearest neighbours (Fix and Hodges, 1951; Cover and Hart, 1967): a row is like the rows around it.
 *
 * Fitting only remembers the training rows. To predict, find the k of them nearest to the query and let them vote,
 *
 *     P(class c) = Σ wᵢ [yᵢ = c] / Σ wᵢ        or, for a number,        ŷ = Σ wᵢ yᵢ / Σ wᵢ,
 *
 * where each weight wᵢ is 1, or 1 / distance. A query costs rows × columns by brute force, and about log(rows) with a
 * tree when the columns are few.
 *
 * It fails when distance is not likeness: one wide column drowns the others unless they are scaled, and among many
 * irrelevant columns every row is about equally far.
 */
import { metricTraits } from "../../compute/geometry/metrics.js";
import type { Nearest } from "../../compute/neighbours/nearest.js";
import { checkAlgorithm } from "../../compute/neighbours/options.js";
import { defineLearner } from "../../data/define-learner.js";
import type { Features } from "../../data/frame.js";
import type { Label } from "../../data/labels.js";
import type { Classifier, Regressor } from "../../data/learner.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { bestClasses } from "../../data/model.js";
import type { Explanation } from "../../data/working.js";
import { checkEnoughRows, NearestNeighborsModel, NeighborsModel, type NeighborsState, remember } from "./model.js";
import { knnOptions, nearestNeighborsOptions, type Weighting } from "./options.js";
import { meanStep, neighbourSteps, voteStep } from "./working.js";

type Voters = Nearest & { readonly weights: Float64Array };

/** Gives each neighbour the weight wᵢ of its vote. */
function weigh(nearest: Nearest, weighting: Weighting): Voters {
  const { k, distances } = nearest;
  const weights = new Float64Array(distances.length).fill(1);
  if (weighting === "uniform") return { ...nearest, weights };
  for (let first = 0; first < distances.length; first += k) {
    // 1 / distance, relative to the nearest. That cannot overflow, and it leaves exact matches the whole vote.
    const least = distances[first];
    for (let at = first; at < first + k; at++) if (distances[at] > least) weights[at] = least / distances[at];
  }
  return { ...nearest, weights };
}

/** Each query's share of the vote for each class. */
function vote({ k, rows, weights }: Voters, { classes, codes }: KnnState<Label>): Matrix {
  const votes = matrix(rows.length / k, classes.length);
  for (let query = 0; query < votes.rows; query++) {
    const tally = query * votes.cols;
    let total = 0;
    for (let at = query * k; at < (query + 1) * k; at++) {
      votes.data[tally + codes[rows[at]]] += weights[at];
      total += weights[at];
    }
    for (let code = 0; code < votes.cols; code++) votes.data[tally + code] /= total;
  }
  return votes;
}

function average({ k, rows, weights }: Voters, targets: Float64Array): Float64Array {
  const means = new Float64Array(rows.length / k);
  for (let query = 0; query < means.length; query++) {
    let total = 0;
    for (let at = query * k; at < (query + 1) * k; at++) {
      means[query] += weights[at] * targets[rows[at]];
      total += weights[at];
    }
    means[query] /= total;
  }
  return means;
}

const VOTING = {
  name: "knn",
  options: knnOptions,
  traits: metricTraits,
  grid: { nNeighbors: [1, 3, 5, 9, 15, 25], weights: ["uniform", "distance"] },
  comparedUpTo: 200_000, // Its time grows with the square of the rows.
};

/** Classifies a row by the vote of its nearest training rows. */
export const knn = /* @__PURE__ */ defineLearner({
  ...VOTING,
  kind: "knn",
  task: "classification",
  summary: "Remembers every row, and answers a question with the vote of the nearest few.",
  settle: (options) => checkAlgorithm("knn", options),
  fit(training, options) {
    checkEnoughRows(options.nNeighbors, training.X.rows);
    return new KnnModel({ ...remember(training, options), classes: training.classes, codes: training.codes });
  },
});

/** Predicts the mean target of a row's nearest training rows. */
export const knnRegressor = /* @__PURE__ */ defineLearner({
  ...VOTING,
  kind: "knnRegressor",
  task: "regression",
  summary: "Remembers every row, and answers a question with the mean of the nearest few.",
  settle: (options) => checkAlgorithm("knnRegressor", options),
  fit(training, options) {
    checkEnoughRows(options.nNeighbors, training.X.rows);
    return new KnnRegressorModel({ ...remember(training, options), targets: training.targets });
  },
});

/** Neighbour search alone, with no labels. */
export const nearestNeighbors = /* @__PURE__ */ defineLearner({
  kind: "nearestNeighbors",
  task: "transform",
  summary: "Remembers every row, and finds those nearest to a query.",
  options: nearestNeighborsOptions,
  settle: (options) => checkAlgorithm("nearestNeighbors", options),
  traits: metricTraits,
  fit: (training, options) => new NearestNeighborsModel(remember(training, options)),
});

interface KnnState<L extends Label> extends NeighborsState {
  readonly weights: Weighting;
  readonly classes: readonly L[];
  /** Each training row's position in `classes`. */
  readonly codes: Int32Array;
}

/** The training rows and their classes, ready to be searched. */
export class KnnModel<L extends Label = Label> extends NeighborsModel<KnnState<L>> implements Classifier<L> {
  readonly kind = "knn";

  get classes(): readonly L[] {
    return this.state.classes;
  }

  /** The class with the most votes, and the first of `classes` in a tie. */
  predict(X: Features): L[] {
    return bestClasses(this.classes, this.predictProba(X));
  }

  predictProba(X: Features): Matrix {
    return vote(weigh(this.nearest(X), this.state.weights), this.state);
  }

  /** Each row's neighbours, and their votes. */
  explain(X: Features): Explanation[] {
    const { weights, classes, codes } = this.state;
    const voters = weigh(this.nearest(X), weights);
    const votes = vote(voters, this.state);
    const found = neighbourSteps(this.state, voters, "class", (row) => classes[codes[row]]);
    const values = this.valuesBehind(X, voters);
    return bestClasses(classes, votes).map((prediction, query) => ({
      prediction,
      steps: [found[query], voteStep(classes, rowOf(votes, query)), ...values.slice(query, query + 1)],
    }));
  }
}

interface KnnRegressorState extends NeighborsState {
  readonly weights: Weighting;
  readonly targets: Float64Array;
}

/** The training rows and their targets, ready to be searched. */
export class KnnRegressorModel extends NeighborsModel<KnnRegressorState> implements Regressor {
  readonly kind = "knnRegressor";

  predict(X: Features): Float64Array {
    return average(weigh(this.nearest(X), this.state.weights), this.state.targets);
  }

  /** Each row's neighbours, and their part in its mean. */
  explain(X: Features): Explanation[] {
    const { weights, targets } = this.state;
    const voters = weigh(this.nearest(X), weights);
    const found = neighbourSteps(this.state, voters, "target", (row) => targets[row]);
    const values = this.valuesBehind(X, voters);
    return Array.from(average(voters, targets), (prediction, query) => ({
      prediction,
      steps: [found[query], meanStep(weights, prediction), ...values.slice(query, query + 1)],
    }));
  }
}
