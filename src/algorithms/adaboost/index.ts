export { adaBoost } from "./adaboost.js";
export { formats } from "./format.js";
export type { AdaBoostModel } from "./model.js";
