export type { DistanceFunction, Metric } from "../../compute/distances/metrics.js";
export type { RadiusNeighbors } from "../../compute/neighbours/within.js";
export { KnnModel, KnnRegressorModel, knn, knnRegressor } from "./knn.js";
export { NearestNeighborsModel, nearestNeighbors } from "./nearest-neighbors.js";
export type { KNeighbors } from "./neighbors-model.js";
export type { KnnOptions, NearestNeighborsOptions } from "./options.js";
export { parts } from "./parts.js";
