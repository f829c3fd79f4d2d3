import { gradientBoosting, gradientBoostingRegressor } from "orebody";

export default [
  { learner: gradientBoosting({ maxIter: 10 }), input: "mixed" },
  { learner: gradientBoostingRegressor({ maxIter: 10 }), input: "mixed" },
  { learner: gradientBoostingRegressor({ maxIter: 5, loss: "absolute_error", maxFeatures: 0.5 }), name: "absolute" },
];
