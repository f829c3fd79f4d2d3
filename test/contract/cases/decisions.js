import {
  autoPipeline,
  calibrated,
  cart,
  cartRegressor,
  gaussianNB,
  knnRegressor,
  linearSvm,
  withIntervals,
  withThreshold,
} from "orebody";

const weightsAreNotRepeats = "repeated rows fall into other folds";
const refuses = { oneRow: /at least 2 rows/ };
const costs = { falsePositive: 1, falseNegative: 3 };

export default [
  { learner: calibrated(linearSvm()), refuses, tolerance: 1e-3 },
  {
    learner: calibrated(autoPipeline(gaussianNB()), { method: "isotonic" }),
    name: "isotonic",
    input: "mixed",
    refuses,
  },
  {
    learner: withThreshold(calibrated(cart({ maxDepth: 3 })), { costs, posLabel: "bee" }),
    numbered: withThreshold(cart({ maxDepth: 3 }), { costs, posLabel: -1 }),
    input: "mixed",
    refuses: { oneRow: /two classes/, oneClass: /two classes/ },
  },
  { learner: withIntervals(cartRegressor({ maxDepth: 3 })), input: "mixed", refuses },
  { learner: autoPipeline(withIntervals(knnRegressor())), name: "intervals", input: "mixed", refuses },
].map((subject) => ({ ...subject, weightsAreNotRepeats }));
