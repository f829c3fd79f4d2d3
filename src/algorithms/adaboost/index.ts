export { adaBoost } from "./learner.js";
export type { AdaBoostModel } from "./model.js";
export { parts } from "./parts.js";
