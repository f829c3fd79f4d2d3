export * from "./algorithms/adaboost/index.js";
export * from "./algorithms/c45/index.js";
export * from "./algorithms/cart/index.js";
export * from "./algorithms/dbscan/index.js";
export * from "./algorithms/em/index.js";
export * from "./algorithms/itemsets/index.js";
export * from "./algorithms/k-means/index.js";
export * from "./algorithms/knn/index.js";
export * from "./algorithms/naive-bayes/index.js";
export * from "./algorithms/pagerank/index.js";
export * from "./algorithms/pca/index.js";
export * from "./algorithms/random-forest/index.js";
export * from "./algorithms/svm/index.js";
export { threadStats } from "./compute/threads/pool.js";
export { type Configuration, configure } from "./compute/threads/settings.js";
export * from "./data/index.js";
export * from "./evaluation/index.js";
export * from "./workflow/auto/index.js";
export * from "./workflow/baseline/index.js";
export { buildLearner, learnerKinds } from "./workflow/catalogue.js";
export {
  type LoadedModel,
  type LoadOptions,
  loadModel,
} from "./workflow/load-model.js";
export * from "./workflow/preprocessing/index.js";
export * from "./workflow/text/index.js";
export * from "./workflow/validation/index.js";
