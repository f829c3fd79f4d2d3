import * as v from "valibot";
import { type ModelFormat, modelFormat } from "../../data/model.js";
import { classifierEntries, withPlanes } from "../linear/format.js";
import { LogisticRegressionModel } from "./model.js";

export function formats(): ModelFormat[] {
  const state = withPlanes(v.strictObject(classifierEntries()));
  return [modelFormat("logisticRegression", state, (checked) => new LogisticRegressionModel(checked))];
}
