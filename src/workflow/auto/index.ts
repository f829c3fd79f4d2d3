export { type Assessment, assess, type RareClass } from "./assessment.js";
export { chooseFeatures, type FeatureChoice, type LeftOutColumn } from "./choose-features.js";
export { type ClusterSummary, clusterProfiles } from "./cluster-profile.js";
export { type ColumnSummary, describeColumns } from "./column-summary.js";
export { type Exploration, type ExplorationOptions, explore } from "./exploration.js";
export { type FindRulesOptions, type FoundRules, findRules } from "./find-rules.js";
export { type HitRate, type HitRateOptions, hitRate } from "./hit-rate.js";
export { type Problem, type ProblemOptions, poseProblem } from "./problem.js";
