import { gradientBoosting, gradientBoostingRegressor } from "orebody";

// A leaf's least size and the held-out share count rows, so weights are repeats only where neither applies.
const byWeight = { maxIter: 5, maxLeafNodes: 3, minSamplesLeaf: 1, earlyStopping: false };

export default [
  { learner: gradientBoosting({ maxIter: 10 }), input: "mixed", weightsAreNotRepeats: true },
  { learner: gradientBoostingRegressor({ maxIter: 10 }), input: "mixed", weightsAreNotRepeats: true },
  { learner: gradientBoostingRegressor(byWeight), name: "by-weight" },
];
