export { formats } from "./format.js";
export { elasticNet, lasso } from "./lasso.js";
export { linearRegression, ridge } from "./linear-regression.js";
export type { LinearRegressorModel } from "./model.js";
export type { ElasticNetOptions, LassoOptions, LinearRegressionOptions, RidgeOptions } from "./options.js";
