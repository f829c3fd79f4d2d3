export { adjustedRandScore } from "./adjusted-rand.js";
export { type ClassesToClusters, classesToClusters } from "./classes-to-clusters.js";
export * from "./classification.js";
export { type Copies, findCopies } from "./copies.js";
export type { ClassDetail, Detail, ErrorDetail } from "./detail.js";
export { normalizedMutualInfoScore, purityScore } from "./information.js";
export { choosePositive, type PositiveClass } from "./positive-class.js";
export * from "./probability.js";
export {
  averagePrecisionScore,
  type ClassScoresInput,
  type CurveOptions,
  type PrecisionRecallCurve,
  precisionRecallCurve,
  type RocAucOptions,
  type RocCurve,
  rocAucScore,
  rocCurve,
} from "./ranking.js";
export {
  explainedVarianceScore,
  maxError,
  meanAbsoluteError,
  meanAbsolutePercentageError,
  meanSquaredError,
  medianAbsoluteError,
  r2Score,
  rootMeanSquaredError,
} from "./regression.js";
export type { ScoreOptions } from "./score-input.js";
export { type ScoreFunction, type ScorerName, type Scoring, scorerNames } from "./scorers.js";
export { correctedTTest, type TTest } from "./significance.js";
export {
  type Fold,
  type FoldOptions,
  groupKFold,
  kFold,
  type Splitter,
  stratifiedGroupKFold,
  stratifiedKFold,
  type TimeSeriesOptions,
  timeSeriesSplit,
} from "./splits.js";
export { type TrainTestOptions, type TrainTestSplit, trainTestSplit } from "./train-test-split.js";
