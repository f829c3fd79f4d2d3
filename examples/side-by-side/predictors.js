// The plain versions that learn from a target.
import * as orebody from "orebody";
import { examples, randomFrom } from "./inputs.js";

const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const likeliest = (classes, scores) => classes[scores.indexOf(Math.max(...scores))];

/** `learner` makes the library's, and `fit` makes the plain function from a row to its prediction. */
function predictor({ learner, fit, ...trial }) {
  const run = (plain, input, options) => {
    const { X, y, test } = input;
    const library = learner(options, input).fit(X, y).predict(test.X);
    const predict = fit(plain, input, options);
    const answers = { plain: test.rows.map((row) => predict(row)), library, truth: test.y };
    return { title: "Predictions", heading: "row", names: test.names, ...answers };
  };
  return { ...trial, run };
}

/** For a plain version that knows only two classes: the last against any others. */
const twoClasses = (read) => async (file, flags) => {
  const input = await read(file, flags);
  if (!(input.classes?.length > 2)) return input;
  const last = input.classes.at(-1);
  const classes = [`not ${last}`, last];
  flags.note(`The plain version takes two classes, so both tell "${last}" from the rest.`);
  const merged = (labels) => labels.map((label) => classes[Number(label === last)]);
  const codes = input.y.map((label) => Number(label === last));
  return { ...input, classes, codes, y: merged(input.y), test: { ...input.test, y: merged(input.test.y) } };
};

const asExamples = ({ rows, y }) => rows.map((row, at) => ({ row, label: y[at] }));

export const predictors = {
  adaboost: predictor({
    read: examples("numbers", "classification"),
    options: { nEstimators: 20 },
    learner: orebody.adaBoost,
    fit({ adaBoost }, { rows, codes, classes }, { nEstimators }) {
      const { predict } = adaBoost(rows, codes, nEstimators);
      return (row) => classes[predict(row)];
    },
  }),
  c45: predictor({
    read: examples("mixed", "classification"),
    differs: "the library, though unpruned here, keeps a least size for branches, and answers for unseen categories.",
    learner: () => orebody.c45({ prune: false, minSamplesLeaf: 1 }),
    fit({ c45, classify }, input) {
      const tree = c45(asExamples(input));
      return (row) => classify(tree, row);
    },
  }),
  cart: predictor({
    read: examples("numbers"),
    learner: (_, { classes }) => (classes ? orebody.cart() : orebody.cartRegressor()),
    fit({ cart, gini, variance, leafTargets }, { rows, codes, classes }) {
      const tree = cart(rows, codes, classes ? gini : variance);
      const counts = (targets) => classes.map((_, code) => targets.filter((target) => target === code).length);
      return (row) => (classes ? likeliest(classes, counts(leafTargets(tree, row))) : mean(leafTargets(tree, row)));
    },
  }),
  "gradient-boosting": predictor({
    read: twoClasses(examples("numbers")),
    options: { maxIter: 10, maxDepth: 2, minSamplesLeaf: 2, learningRate: 0.3, l2Regularization: 0 },
    learner: (options, { classes }) =>
      (classes ? orebody.gradientBoosting : orebody.gradientBoostingRegressor)({ ...options, earlyStopping: false }),
    fit({ gradientBoosting }, { rows, codes, classes }, options) {
      const { maxIter: rounds, maxDepth: depth, minSamplesLeaf: leastRows, learningRate: rate } = options;
      const settings = { rounds, depth, leastRows, rate, l2: options.l2Regularization, isLogLoss: Boolean(classes) };
      const score = gradientBoosting(rows, codes, settings);
      return classes ? (row) => classes[Number(score(row) > 0)] : score;
    },
  }),
  id3: predictor({
    read: examples("categories", "classification"),
    learner: orebody.id3,
    fit({ id3, classify }, input) {
      const tree = id3(asExamples(input));
      return (row) => classify(tree, row);
    },
  }),
  knn: predictor({
    read: examples("scaled", "classification"),
    options: { nNeighbors: 5 },
    learner: orebody.knn,
    fit:
      ({ knn }, { rows, y }, { nNeighbors }) =>
      (row) =>
        knn(rows, y, row, nNeighbors),
  }),
  "linear-regression": predictor({
    read: examples("scaled", "regression"),
    options: { alpha: 0.01, l1Ratio: 0.5 },
    learner: (options) => orebody.elasticNet({ ...options, tol: 1e-10, maxIter: 100_000 }),
    fit({ linearRegression }, { rows, y }, { alpha, l1Ratio }) {
      // The plain loop stops at a fixed tolerance, which rounding would keep large targets from ever reaching.
      const unit = Math.max(...y.map(Math.abs));
      const targets = y.map((target) => target / unit);
      const { coef, intercept } = linearRegression(rows, targets, (alpha * l1Ratio) / unit, alpha * (1 - l1Ratio));
      return (row) => unit * row.reduce((sum, value, at) => sum + value * coef[at], intercept);
    },
  }),
  "logistic-regression": predictor({
    read: examples("scaled", "classification"),
    options: { C: 0.1, l1Ratio: 0 },
    learner: (options) => orebody.logisticRegression({ ...options, tol: 1e-8 }),
    fit({ logisticRegression }, { rows, codes, classes, note }, { C, l1Ratio }) {
      note("Gradient descent is slow with a large C, and may take hours on unscaled columns. Ctrl+C stops it.");
      const { predictProba } = logisticRegression(rows, codes, classes.length, C, l1Ratio);
      return (row) => likeliest(classes, predictProba(row));
    },
  }),
  "naive-bayes": predictor({
    read: examples("mixed", "classification"),
    options: { alpha: 1 },
    learner: orebody.naiveBayes,
    fit({ naiveBayes }, { rows, y, classes }, { alpha }) {
      const probabilities = naiveBayes(rows, y, alpha);
      return (row) => likeliest(classes, probabilities(row));
    },
  }),
  "random-forest": predictor({
    read: examples("numbers", "classification"),
    options: { nEstimators: 25 },
    differs: "each draws its own random samples.",
    learner: (options, { seed }) => orebody.randomForest({ ...options, seed }),
    fit({ randomForest, probability }, { rows, codes, classes, seed }, { nEstimators }) {
      const forest = randomForest(rows, codes, nEstimators, randomFrom(seed));
      return (row) =>
        likeliest(
          classes,
          classes.map((_, code) => probability(forest, row, code)),
        );
    },
  }),
  svm: predictor({
    read: twoClasses(examples("scaled", "classification")),
    options: { kernel: "rbf", gamma: 0.1, C: 1 },
    learner: (options) => orebody.svm({ ...options, tol: 1e-6 }),
    fit({ svm, linear, rbf }, { rows, codes, classes }, { kernel, gamma, C }) {
      const formula = { linear, rbf: rbf(gamma) }[kernel];
      if (!formula) throw new orebody.OptionError("The plain svm's kernel is linear or rbf.");
      const { score } = svm(
        rows,
        codes.map((code) => 2 * code - 1),
        formula,
        C,
      );
      return (row) => classes[Number(score(row) > 0)];
    },
  }),

  decisions: {
    read: twoClasses(examples("scaled", "classification")),
    run({ sigmoid }, { X, y, test }) {
      const model = orebody.linearSvm().fit(X, y);
      const scores = Array.from(model.decisionFunction(test.X));
      const hits = test.y.map((label) => label === model.classes[1]);
      // The library calibrates a learner, so this one only repeats the scores.
      const repeater = orebody.defineLearner({
        kind: "repeater",
        task: "classification",
        summary: "Scores a row by its only column.",
        fit: () => ({}),
        model: {
          predict: (_, { data }) => Array.from(data, (score) => Number(score > 0)),
          decisionFunction: (_, { data }) => data,
        },
      });
      const column = scores.map((score) => [score]);
      const library = orebody.columnOf(orebody.calibrated(repeater()).fit(column, hits).predictProba(column), 1);
      const title = `A linear SVM's scores, as probabilities of "${model.classes[1]}" by the sigmoid`;
      return { title, heading: "row", names: test.names, plain: scores.map(sigmoid(scores, hits)), library };
    },
  },
  shapley: {
    read: twoClasses(examples("numbers")),
    options: { maxDepth: 3 },
    run({ output, shapleyValues }, { X, codes, classes, test }, options) {
      const model = orebody.cartRegressor(options).fit(X, codes);
      const { firstChild, columns, thresholds, weights, values: leaves } = model.state.tree;
      const treeAt = (node) => {
        const child = firstChild[node];
        if (child === firstChild[node + 1]) return { value: leaves[node] };
        const branches = [child, child + 1].map((below) => ({ weight: weights[below], tree: treeAt(below) }));
        const branchOf = (row) => Number(row[columns[node]] > thresholds[node]);
        return { column: X.names[columns[node]], branchOf, branches };
      };
      const [tree, used] = [treeAt(0), [...new Set(model.nodes().flatMap(({ column }) => column ?? []))]];
      const { values, features } = model.contributions(test.X.take([0]));
      return {
        title: `What each column adds to a tree's ${classes ? `probability of "${classes[1]}"` : "prediction"} for row ${test.names[0]}`,
        heading: "column",
        names: used,
        plain: shapleyValues(used, (known) => output(tree, test.rows[0], known)),
        library: used.map((column) => values.data[features.indexOf(column)]),
      };
    },
  },
};

/** A file with no trial needs only to export `fit(rows, targets)`, which returns a function from a row to its answer. */
export function ownPredictor({ fit }, name) {
  if (typeof fit !== "function") {
    const how = "export fit(rows, targets), or add a trial for it in examples/side-by-side";
    throw new orebody.OptionError(`To run ${name} on a file, ${how}.`);
  }
  return predictor({
    read: examples("scaled"),
    differs: "the library has no such algorithm, so it answers by k nearest neighbours.",
    learner: (_, { classes }) => (classes ? orebody.knn() : orebody.knnRegressor()),
    fit: (_, { rows, y }) => fit(rows, y),
  });
}
