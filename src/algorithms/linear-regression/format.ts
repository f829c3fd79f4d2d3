import * as v from "valibot";
import { type ModelFormat, modelFormat } from "../../data/model.js";
import { savedFloats, savedNumber } from "../../data/saved-parts.js";
import { hasPlanes, linearEntries } from "../linear/format.js";
import { LinearRegressorModel, REGRESSOR_KINDS } from "./model.js";

export function formats(): ModelFormat[] {
  const state = v.pipe(
    v.strictObject({ ...linearEntries(), intercept: savedFloats, alpha: savedNumber, l1Ratio: savedNumber }),
    v.check((saved) => hasPlanes(saved, 1), "the coefficients do not match the columns"),
  );
  return REGRESSOR_KINDS.map((kind) => modelFormat(kind, state, (checked) => new LinearRegressorModel(kind, checked)));
}
