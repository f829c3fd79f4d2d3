import type { Parts } from "../../compute/parts.js";
import { OptionError } from "../../data/errors.js";
import type { Learner } from "../../data/learner.js";
import { autoPipeline } from "./auto-pipeline.js";
import { type ColumnGroup, columnTransformer, columnTransformerFormat } from "./column-transformer.js";
import { pipeline, pipelineFormat } from "./pipeline.js";

function pipelineOf({ steps, ...others }: { steps: [...Learner[], Learner] }): Learner {
  if (Array.isArray(steps) && Object.keys(others).length === 0) return pipeline(...steps);
  throw new OptionError("A pipeline's only option is its list of steps.");
}

export const parts: Parts = {
  learners: {
    pipeline: pipelineOf,
    autoPipeline: ({ learner, ...options }: { learner: Learner }) => autoPipeline(learner, options),
    columnTransformer: ({ groups, ...options }: { groups: ColumnGroup[] }) => columnTransformer(groups, options),
  },
  get formats() {
    return [pipelineFormat(), columnTransformerFormat()];
  },
};
