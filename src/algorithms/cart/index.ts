export type { TextOptions, TreeNode, TreeRule } from "../../compute/trees/describe.js";
export { cart, cartRegressor } from "./learners.js";
export type { CartModel, CartRegressorModel } from "./models.js";
export type { CartOptions, CartRegressorOptions } from "./options.js";
export { parts } from "./parts.js";
export type { PruningPath } from "./pruning.js";
