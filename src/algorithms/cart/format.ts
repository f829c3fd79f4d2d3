import * as v from "valibot";
import type { ModelFormat } from "../../data/model.js";
import { savedClasses, savedNumber, savedSchema } from "../../data/saved-parts.js";
import { checkedFormat, isSoundBinaryTree, savedTree } from "../trees/format.js";
import { CartModel, CartRegressorModel } from "./model.js";

export function formats(): ModelFormat[] {
  const shared = { schema: savedSchema, tree: savedTree(), ccpAlpha: savedNumber };
  return [
    checkedFormat("cart", v.strictObject({ ...shared, classes: savedClasses }), isSoundBinaryTree, CartModel),
    checkedFormat("cartRegressor", v.strictObject(shared), isSoundBinaryTree, CartRegressorModel),
  ];
}
