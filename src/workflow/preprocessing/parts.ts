import type { Parts } from "../../compute/parts.js";
import { OptionError } from "../../data/errors.js";
import type { Learner } from "../../data/learner.js";
import { autoPipeline } from "./auto-pipeline.js";
import { selectColumns, selectionFormat } from "./column-selection.js";
import { type ColumnGroup, columnTransformer, columnTransformerFormat } from "./column-transformer.js";
import { dateParts, datePartsFormat } from "./date-parts.js";
import { discretizerFormat, kBinsDiscretizer } from "./discretizer.js";
import { selectKBest, varianceThreshold } from "./feature-selection.js";
import { oneHotEncoder, oneHotFormat } from "./one-hot-encoder.js";
import { ordinalEncoder, ordinalFormat } from "./ordinal-encoder.js";
import { pipeline, pipelineFormat } from "./pipeline.js";
import { scalerFormat } from "./scaler-model.js";
import { maxAbsScaler, minMaxScaler, robustScaler, standardScaler } from "./scalers.js";
import { imputerFormat, simpleImputer } from "./simple-imputer.js";
import { targetEncoder, targetEncoderFormat } from "./target-encoder.js";

function pipelineOf({ steps, ...others }: { steps: [...Learner[], Learner] }): Learner {
  if (Array.isArray(steps) && Object.keys(others).length === 0) return pipeline(...steps);
  throw new OptionError("A pipeline's only option is its list of steps.");
}

export const parts: Parts = {
  learners: {
    pipeline: pipelineOf,
    autoPipeline: ({ learner, ...options }: { learner: Learner }) => autoPipeline(learner, options),
    columnTransformer: ({ groups, ...options }: { groups: ColumnGroup[] }) => columnTransformer(groups, options),
    standardScaler,
    minMaxScaler,
    maxAbsScaler,
    robustScaler,
    simpleImputer,
    oneHotEncoder,
    ordinalEncoder,
    targetEncoder,
    dateParts,
    kBinsDiscretizer,
    selectColumns,
    selectKBest,
    varianceThreshold,
  },
  get formats() {
    const formats = [pipelineFormat, columnTransformerFormat, scalerFormat, imputerFormat, oneHotFormat];
    const more = [ordinalFormat, targetEncoderFormat, datePartsFormat, discretizerFormat, selectionFormat];
    return [...formats, ...more].map((format) => format());
  },
};
