import { readFileSync } from "node:fs";
import { linearSvm, matrix, svm, svmRegressor, takeRows, toRows } from "orebody";
import { classification, documents, holdOut, publicFile, regression, shareEqual } from "../support/data.js";
import { fastest, python, withOneDal } from "../support/peers.js";
import { noWorseBy } from "../support/workloads.js";

const LEARNERS = { SVC: svm, SVR: svmRegressor, LinearSVC: linearSvm };
const TEST_ROWS = 1000;

const sum = (values) => values.reduce((total, value) => total + value, 0);

function rSquared(truth, predicted) {
  const mean = sum(truth) / truth.length;
  return 1 - sum(truth.map((value, row) => (value - predicted[row]) ** 2)) / sum(truth.map((v) => (v - mean) ** 2));
}

/** Our side of each function in svm_peer.py. */
const TIMED = {
  fit: (learner, { X, y, testX, testY }) => ({
    run: () => learner.fit(X, y),
    answer: (model) => (learner.task === "regression" ? rSquared : shareEqual)(testY, model.predict(testX)),
  }),
  calibrate: (learner, { X, y, testX, testY }) => ({
    run: () => learner.fit(X, y),
    answer(model) {
      const { rows, cols, data } = model.predictProba(testX);
      return sum(Array.from(testY, (label, row) => Math.log(data[row * cols + label]))) / rows;
    },
  }),
  predict(learner, { X, y, testX, testY }) {
    const model = learner.fit(X, y);
    return { run: () => model.predict(testX), answer: (labels) => shareEqual(testY, labels) };
  },
  predict_each(learner, { X, y, testX, testY }) {
    const [model, rows] = [learner.fit(X, y), toRows(testX)];
    return { run: () => rows.map((row) => model.predict([row])[0]), answer: (labels) => shareEqual(testY, labels) };
  },
};

function workload(name, input, problem, { estimator = "SVC", options = {}, timed = "fit", nested, ...rest } = {}) {
  return {
    name: `svm/${name}`,
    input,
    data: (size) => ({ estimator, options, ...problem(size) }),
    ours: (data) => TIMED[timed](LEARNERS[estimator](options), nested ? { ...data, X: toRows(data.X) } : data),
    peer: python(`${estimator === "LinearSVC" ? "LIBLINEAR" : "LIBSVM"} in scikit-learn`, `svm_peer.${timed}`),
    agree: noWorseBy(0.005),
    ...rest,
  };
}

const dense =
  (rows, cols, classes, testRows = TEST_ROWS) =>
  (size) =>
    holdOut(classification(size.of({ rows, cols, classes }, testRows)), testRows);

/** Word counts, or with `normalise` rows of length 1, as a TF-IDF vectoriser gives. */
const text = (count, cols, classes, normalise) => (size) => {
  const rows = size.rows(count);
  const { X, y } = documents({ rows: rows + TEST_ROWS, cols: size.cols(cols), classes, seed: size.seed });
  for (let row = 0; normalise && row < X.rows; row++) {
    const values = X.values.subarray(X.indptr[row], X.indptr[row + 1]);
    const length = Math.hypot(...values);
    values.set(values.map((value) => value / length));
  }
  const part = (start, length) =>
    takeRows(
      X,
      Int32Array.from({ length }, (_, at) => start + at),
    );
  return { X: part(0, rows), y: y.subarray(0, rows), testX: part(rows, TEST_ROWS), testY: y.subarray(rows) };
};

/** A comma-separated file, standardised, with every nineteenth row kept for testing. */
function standardised(path, labelAt) {
  const lines = readFileSync(path, "utf8").trim().split("\n");
  const isTest = (_, row) => row % 19 === 0;
  const cells = [...lines.filter((line, row) => !isTest(line, row)), ...lines.filter(isTest)].map((l) => l.split(","));
  const labels = cells.map((row) => row.splice(labelAt, 1)[0].trim());
  const X = matrix(cells.length, cells[0].length, Float64Array.from(cells.flat()));
  for (let column = 0; column < X.cols; column++) {
    const values = cells.map((row) => Number(row[column]));
    const mean = sum(values) / X.rows;
    const deviation = Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / X.rows);
    for (let row = 0; row < X.rows; row++) X.data[row * X.cols + column] = (values[row] - mean) / deviation;
  }
  const classes = [...new Set(labels)];
  return holdOut({ X, y: Int32Array.from(labels, (label) => classes.indexOf(label)) }, lines.filter(isTest).length);
}

const letter = publicFile("tables/letter-recognition.data");
const magic = publicFile("tables/magic04.data");
const againstOneDal = { target: 2, peer: fastest(withOneDal("svm_peer.fit")) };
const linear = { estimator: "LinearSVC" };
const friedman = (size) => holdOut(regression(size.of({ rows: 5000, cols: 10 }, TEST_ROWS)), TEST_ROWS);

export default [
  workload("rbf", "20,000 x 30, 3 classes", dense(20_000, 30, 3), againstOneDal),
  workload("two-classes", "20,000 x 30, 2 classes", dense(20_000, 30, 2), againstOneDal),
  workload("many-columns", "2,000 x 500, 2 classes", dense(2000, 500, 2, 200)),
  workload("small", "150 x 4 as nested arrays, 3 classes", dense(150, 4, 3), { nested: true }),
  workload("linear-kernel", "2,000 x 20, 2 classes", dense(2000, 20, 2), { options: { kernel: "linear" } }),
  workload("probability", "4,000 x 30, 3 classes, calibrated", dense(4000, 30, 3), {
    options: { probability: true },
    timed: "calibrate",
  }),
  workload("regression", "5,000 x 10", friedman, { estimator: "SVR" }),
  workload("predict", "5,000 queries of a model of 5,000 x 30", dense(5000, 30, 3, 5000), { timed: "predict" }),
  workload("predict-one", "1,000 calls of one row", dense(5000, 30, 3), { timed: "predict_each" }),
  workload("letter", "letter recognition, 26 classes", () => standardised(letter.path, 0), { missing: letter.missing }),
  workload("magic", "MAGIC telescope, 2 classes", () => standardised(magic.path, -1), { missing: magic.missing }),
  workload("sparse", "3,000 documents, 20,000 words, RBF", text(3000, 20_000, 2, true), { target: 2 }),
  workload("linear", "linearSvm, 200,000 x 50", dense(200_000, 50, 2), { ...linear, target: 8 }),
  workload("linear-small", "linearSvm, 150 x 4, 3 classes", dense(150, 4, 3), { ...linear, nested: true }),
  workload("linear-wide", "linearSvm, 500 x 1,500", dense(500, 1500, 2, 100), linear),
  workload("linear-letter", "linearSvm, letter recognition", () => standardised(letter.path, 0), {
    ...linear,
    missing: letter.missing,
  }),
  workload("linear-predict", "linearSvm, 200,000 queries x 50", dense(5000, 50, 3, 200_000), {
    ...linear,
    timed: "predict",
  }),
  workload("linear-sparse", "linearSvm, 50,000 documents, 50,000 words", text(50_000, 50_000, 2, true), {
    ...linear,
    target: 2,
  }),
  workload("linear-counts", "linearSvm, 10,000 documents of raw counts, 4 classes", text(10_000, 20_000, 4), linear),
];
