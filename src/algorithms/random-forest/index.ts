export { randomForest, randomForestRegressor } from "./learners.js";
export type { RandomForestModel, RandomForestRegressorModel } from "./models.js";
export type { RandomForestOptions, RandomForestRegressorOptions } from "./options.js";
export { parts } from "./parts.js";
