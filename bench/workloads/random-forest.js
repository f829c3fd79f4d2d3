import { randomForest, randomForestRegressor, toRows } from "orebody";
import { classification, holdOut, shareEqual } from "../support/data.js";
import { fastest, python, withOneDal } from "../support/peers.js";
import { fileProblem, fitting, queries } from "../support/trees.js";
import { noWorseBy } from "../support/workloads.js";

const classes =
  (rows, cols, heldOut = 20_000) =>
  (size) =>
    holdOut(classification(size.of({ rows, cols, classes: 3 }, heldOut)), heldOut);

const againstOneDal = (workload) => ({ ...fitting(workload), peer: fastest(withOneDal("random-forest_peer.fit")) });
const headline = (workload) => againstOneDal({ target: 2, ...workload });

export default [
  headline({
    name: "random-forest/fit",
    input: "100,000 x 30, 20 trees",
    factory: randomForest,
    options: { nEstimators: 20 },
    data: classes(100_000, 30),
  }),
  headline({
    name: "random-forest/wide",
    input: "20,000 x 200, 50 trees",
    factory: randomForest,
    options: { nEstimators: 50 },
    data: classes(20_000, 200),
  }),
  {
    name: "random-forest/one-row",
    input: "100 trees of 10,000 x 30, 500 calls of one row",
    target: 200,
    apart: true,
    data: (size) => ({ ...classes(10_000, 30)(size), calls: 500 }),
    ours({ X, y, testX, testY, calls }) {
      const [model, rows] = [randomForest().fit(X, y), toRows(testX).slice(0, calls)];
      // The timed rows are too few to compare accuracy on.
      return {
        run: () => rows.map((row) => model.predict([row])[0]),
        answer: () => shareEqual(testY, model.predict(testX)),
      };
    },
    peer: python("scikit-learn", "random-forest_peer.predict_singly"),
    agree: noWorseBy(0.01),
  },
  {
    name: "random-forest/predict",
    input: "100 trees of 10,000 x 30, 50,000 rows in one call",
    data: queries(10_000, 30, 50_000),
    ours({ X, y, testX, testY }) {
      const model = randomForest().fit(X, y);
      return { run: () => model.predict(testX), answer: (labels) => shareEqual(testY, labels) };
    },
    peer: fastest(withOneDal("random-forest_peer.predict")),
    agree: noWorseBy(0.01),
  },
  fitting({
    name: "random-forest/small",
    input: "150 x 4 as number[][], 100 trees",
    factory: randomForest,
    peerOptions: { n_jobs: 1 },
    data: classes(150, 4),
    reshape: toRows,
    margin: 0.03,
  }),
  headline({
    name: "random-forest/letter",
    input: "letter recognition: 16,000 x 16, 26 classes, 50 trees",
    factory: randomForest,
    options: { nEstimators: 50 },
    ...fileProblem("letter-recognition.data", { target: 0 }),
  }),
  againstOneDal({
    name: "random-forest/out-of-bag",
    input: "letter recognition, 50 trees, with the out-of-bag score",
    factory: randomForest,
    options: { nEstimators: 50, oobScore: true },
    ...fileProblem("letter-recognition.data", { target: 0 }),
  }),
  headline({
    name: "random-forest/adult",
    input: "adult: 26,000 x 14, with categories and missing values, 50 trees",
    factory: randomForest,
    options: { nEstimators: 50 },
    ...fileProblem("adult.data", { target: 14 }),
  }),
  headline({
    name: "random-forest/spambase",
    input: "spambase: 3,700 x 57, mostly zeros, 100 trees",
    factory: randomForest,
    ...fileProblem("spambase.data", { target: 57 }),
  }),
  headline({
    name: "random-forest/magic",
    input: "MAGIC telescope: 15,200 x 10, 100 trees",
    factory: randomForest,
    ...fileProblem("magic04.data", { target: 10 }),
  }),
  headline({
    name: "random-forest/housing",
    input: "California housing: 16,500 x 9, regression, 20 trees",
    factory: randomForestRegressor,
    options: { nEstimators: 20 },
    ...fileProblem("california-housing.csv", { target: 8, header: true }),
  }),
];
