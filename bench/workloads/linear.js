import { elasticNet, lasso, linearRegression, logisticRegression, logLoss, r2Score, ridge, toRows } from "orebody";
import { classification, documents, regression } from "../support/data.js";
import { fastest, withOneDal } from "../support/peers.js";
import { noWorseBy } from "../support/workloads.js";

const LEARNERS = {
  LogisticRegression: logisticRegression,
  LinearRegression: linearRegression,
  Ridge: ridge,
  Lasso: lasso,
  ElasticNet: elasticNet,
};

/** Both sides minimise the same thing, so they are compared on the rows that they fitted. */
const workload = (name, input, estimator, examples, { options = {}, theirs = options, nested, ...rest } = {}) => ({
  name: `linear/${name}`,
  input,
  data: (size) => ({ estimator, options: theirs, ...examples(size) }),
  ours({ X, y }) {
    const rows = nested ? toRows(X) : X;
    return {
      run: () => LEARNERS[estimator](options).fit(rows, y),
      answer: (model) => (model.classes ? -logLoss(y, model.predictProba(X)) : r2Score(y, model.predict(X))),
    };
  },
  peer: fastest(withOneDal("linear_peer.fit")),
  agree: noWorseBy(0.005),
  ...rest,
});

const classes = (rows, cols, count) => (size) => classification(size.of({ rows, cols, classes: count }));
const numbers = (rows, cols) => (size) => regression(size.of({ rows, cols }));
const text = (rows, cols, count) => (size) => documents(size.of({ rows, cols, classes: count }));
const ratedText = (rows, cols) => (size) => {
  const { X, y } = text(rows, cols, 2)(size);
  return { X, y: Float64Array.from(y) };
};

const LOGISTIC = "LogisticRegression";
/** scikit-learn's 100 rounds stop short on these. */
const toTheEnd = { theirs: { max_iter: 2000 } };
const sparsely = { options: { l1Ratio: 1 }, theirs: { penalty: "l1", solver: "liblinear" } };

export default [
  workload("logistic", "200,000 x 30, 2 classes", LOGISTIC, classes(200_000, 30, 2), { target: 2 }),
  workload("logistic-classes", "50,000 x 30, 10 classes", LOGISTIC, classes(50_000, 30, 10), toTheEnd),
  workload("logistic-columns", "5,000 x 500, 2 classes", LOGISTIC, classes(5000, 500, 2), toTheEnd),
  workload("logistic-l1", "50,000 x 30, l1Ratio 1", LOGISTIC, classes(50_000, 30, 2), sparsely),
  workload("logistic-text", "20,000 documents, 30,000 words", LOGISTIC, text(20_000, 30_000, 2), toTheEnd),
  workload("logistic-text-l1", "10,000 documents, l1Ratio 1", LOGISTIC, text(10_000, 20_000, 2), sparsely),
  workload("logistic-small", "150 x 4 as nested arrays, 3 classes", LOGISTIC, classes(150, 4, 3), { nested: true }),
  workload("ridge", "300,000 x 50", "Ridge", numbers(300_000, 50), { target: 1 }),
  workload("ridge-wide", "500 x 5,000", "Ridge", numbers(500, 5000)),
  workload("ridge-text", "20,000 documents, 30,000 words", "Ridge", ratedText(20_000, 30_000)),
  workload("ridge-small", "150 x 7 as nested arrays", "Ridge", numbers(150, 7), { nested: true }),
  workload("least-squares", "100,000 x 20", "LinearRegression", numbers(100_000, 20)),
  workload("lasso", "100,000 x 50", "Lasso", numbers(100_000, 50), { options: { alpha: 0.01 } }),
  workload("lasso-wide", "500 x 5,000", "Lasso", numbers(500, 5000), { options: { alpha: 0.05 } }),
  workload("lasso-text", "20,000 documents, 30,000 words", "Lasso", ratedText(20_000, 30_000), {
    options: { alpha: 1e-4 },
  }),
  workload("elastic-net", "100,000 x 50", "ElasticNet", numbers(100_000, 50), { options: { alpha: 0.01 } }),
];
