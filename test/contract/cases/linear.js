import { elasticNet, lasso, linearRegression, logisticRegression, ridge } from "orebody";

export default [
  { learner: logisticRegression({ tol: 1e-9 }) },
  { learner: logisticRegression({ tol: 1e-9, l1Ratio: 0.5 }), name: "l1Ratio" },
  { learner: linearRegression() },
  { learner: ridge() },
  { learner: lasso({ alpha: 0.05, tol: 1e-10 }) },
  { learner: elasticNet({ relativeAlpha: 0.05, tol: 1e-10 }) },
];
