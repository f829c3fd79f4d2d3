export {
  type AsyncOptions,
  compareLearnersAsync,
  crossValidateAsync,
  crossValPredictAsync,
  fitAsync,
  gridSearchAsync,
  learningCurveAsync,
  randomSearchAsync,
  repeatExperimentAsync,
  validationCurveAsync,
} from "./async.js";
export { type Compared, type Comparison, compareLearners } from "./compare-learners.js";
export {
  type CrossValidateOptions,
  type CrossValidation,
  type CrossValPredictOptions,
  crossValidate,
  crossValPredict,
} from "./cross-validate.js";
export {
  type Curve,
  type LearningCurveOptions,
  learningCurve,
  type ValidationCurveOptions,
  validationCurve,
} from "./curves.js";
export { experimentNote, type RepeatedSearch, type RepeatOptions, repeatExperiment } from "./experiment.js";
export { findLeaks, type Leak } from "./find-leaks.js";
export type { FoldScores } from "./fold-scores.js";
export { type OutOfFold, outOfFoldRoc } from "./out-of-fold.js";
export { type ImportanceOptions, type PermutationImportance, permutationImportance } from "./permutation-importance.js";
export { gridSearch, type RandomSearchOptions, randomSearch, type SearchOptions, type SearchResult } from "./search.js";
export type { Grid, NumberRange, Params, SearchSpace } from "./search-space.js";
export type { ValidationOptions } from "./settings.js";
export { withParams } from "./with-params.js";
