import { gradientBoosting, gradientBoostingRegressor, logLoss, meanSquaredError } from "orebody";
import { classification, holdOut } from "../support/data.js";
import { accelerated, fastest, python } from "../support/peers.js";
import { fileProblem, queries } from "../support/trees.js";

/** Held-out losses differ by about this share between the peers themselves. */
const LOSS_MARGIN = 0.05;

function workload(name, input, { data, missing }, { step = "fit", regression = false, target } = {}) {
  return {
    name: `gradient-boosting/${name}`,
    input,
    target,
    missing,
    data(size) {
      const problem = data(size);
      const categories = problem.X.schema?.columns?.flatMap(({ levels }, column) => (levels ? column : [])) ?? [];
      return { ...problem, step, regression, categories };
    },
    ours({ X, y, testX, testY }) {
      const learner = (regression ? gradientBoostingRegressor : gradientBoosting)({ earlyStopping: false });
      const predict = (model) => (regression ? model.predict(testX) : model.predictProba(testX));
      const loss = (predicted) => (regression ? meanSquaredError : logLoss)(testY, predicted);
      if (step === "fit") return { run: () => learner.fit(X, y), answer: (model) => loss(predict(model)) };
      const model = learner.fit(X, y);
      return { run: () => predict(model), answer: loss };
    },
    peer: fastest([
      accelerated("LightGBM", "gradient-boosting_peer.with_lightgbm"),
      accelerated("XGBoost", "gradient-boosting_peer.with_xgboost"),
      python("scikit-learn", "gradient-boosting_peer.with_scikit_learn"),
    ]),
    agree: (ours, theirs) => ours <= theirs * (1 + LOSS_MARGIN),
  };
}

const drawn = (rows, cols, classes, held = 20_000) => ({
  data: (size) => holdOut(classification(size.of({ rows, cols, classes }, held)), held),
});

export default [
  workload("fit", "200,000 x 30, 100 trees of 31 leaves", drawn(200_000, 30, 2), { target: 2 }),
  workload("spambase", "spambase: 3,700 x 57, mostly zeros", fileProblem("spambase.data", { target: 57 }), {
    target: 2,
  }),
  workload("magic", "magic04: 15,000 x 10", fileProblem("magic04.data", { target: 10 }), { target: 2 }),
  workload(
    "adult",
    "adult: 26,000 x 14, with categories and missing values",
    fileProblem("adult.data", { target: 14 }),
    {
      target: 2,
    },
  ),
  workload(
    "letter",
    "letter recognition: 16,000 x 16, 26 classes",
    fileProblem("letter-recognition.data", { target: 0 }),
    { target: 2 },
  ),
  workload(
    "housing",
    "California housing: 16,500 x 9, regression",
    fileProblem("california-housing.csv", { target: 8, header: true }),
    { regression: true },
  ),
  workload("small", "500 x 8, 3 classes", drawn(500, 8, 3)),
  workload(
    "predict",
    "200,000 x 30, 100 trees",
    { data: queries(20_000, 30, 200_000, 2) },
    { step: "predict", target: 2 },
  ),
];
