import { cart, cartRegressor, toRows } from "orebody";
import { classification, holdOut, regression, shareEqual } from "../support/data.js";
import { python } from "../support/peers.js";
import { fileProblem, fitting, queries } from "../support/trees.js";
import { noWorseBy } from "../support/workloads.js";

const HELD_OUT = 20_000;
const classes =
  (rows, cols, heldOut = HELD_OUT) =>
  (size) =>
    holdOut(classification(size.of({ rows, cols, classes: 3 }, heldOut)), heldOut);

export default [
  fitting({
    name: "cart/full",
    input: "100,000 x 30, 3 classes, fully grown",
    target: 10,
    factory: cart,
    data: classes(100_000, 30),
  }),
  fitting({
    name: "cart/entropy",
    input: "30,000 x 20 as number[][], entropy, depth 8",
    factory: cart,
    options: { criterion: "entropy", maxDepth: 8 },
    data: classes(30_000, 20),
    reshape: toRows,
  }),
  fitting({
    name: "cart/regression",
    input: "50,000 x 10, fully grown",
    factory: cartRegressor,
    data: (size) => holdOut(regression(size.of({ rows: 50_000, cols: 10 }, HELD_OUT)), HELD_OUT),
  }),
  fitting({ name: "cart/small", input: "150 x 4", factory: cart, data: classes(150, 4), margin: 0.03 }),
  fitting({ name: "cart/wide", input: "1,000 x 500", factory: cart, data: classes(1000, 500, 2000), margin: 0.03 }),
  fitting({
    name: "cart/letter",
    input: "letter recognition: 16,000 x 16, 26 classes",
    target: 5,
    factory: cart,
    ...fileProblem("letter-recognition.data", { target: 0 }),
  }),
  fitting({
    name: "cart/adult",
    input: "adult: 26,000 x 14, with categories and missing values",
    target: 5,
    factory: cart,
    ...fileProblem("adult.data", { target: 14 }),
  }),
  fitting({
    name: "cart/spambase",
    input: "spambase: 3,700 x 57, mostly zeros",
    target: 3,
    factory: cart,
    margin: 0.02,
    ...fileProblem("spambase.data", { target: 57 }),
  }),
  {
    name: "cart/predict",
    input: "200,000 x 30 through a full tree of 20,000 rows",
    data: queries(20_000, 30, 200_000),
    ours({ X, y, testX, testY }) {
      const model = cart().fit(X, y);
      return { run: () => model.predict(testX), answer: (predicted) => shareEqual(testY, predicted) };
    },
    peer: python("scikit-learn", "cart_peer.predict"),
    agree: noWorseBy(0.01),
  },
];
