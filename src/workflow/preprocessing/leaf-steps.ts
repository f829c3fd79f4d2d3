/** The steps that hold no other learner, as the catalogue reads them. */
import type { ModelFormat } from "../../data/model.js";
import { selectionFormat } from "./column-selection.js";
import { datePartsFormat } from "./date-parts.js";
import { discretizerFormat } from "./discretizer.js";
import { oneHotFormat } from "./one-hot-encoder.js";
import { ordinalFormat } from "./ordinal-encoder.js";
import { scalerFormat } from "./scaler-model.js";
import { imputerFormat } from "./simple-imputer.js";
import { targetEncoderFormat } from "./target-encoder.js";

export { selectColumns } from "./column-selection.js";
export { dateParts } from "./date-parts.js";
export { kBinsDiscretizer } from "./discretizer.js";
export { selectKBest, varianceThreshold } from "./feature-selection.js";
export { oneHotEncoder } from "./one-hot-encoder.js";
export { ordinalEncoder } from "./ordinal-encoder.js";
export { maxAbsScaler, minMaxScaler, robustScaler, standardScaler } from "./scalers.js";
export { simpleImputer } from "./simple-imputer.js";
export { targetEncoder } from "./target-encoder.js";

export function formats(): ModelFormat[] {
  return [
    scalerFormat(),
    imputerFormat(),
    oneHotFormat(),
    ordinalFormat(),
    targetEncoderFormat(),
    datePartsFormat(),
    discretizerFormat(),
    selectionFormat(),
  ];
}
