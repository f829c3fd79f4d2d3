/** What a saved PCA must hold. */
import * as v from "valibot";
import { METHODS } from "../../compute/linalg/svd.js";
import { type ModelFormat, modelFormat } from "../../data/model.js";
import { savedNarrowable } from "../../data/saved-narrowing.js";
import { allWithin, savedCount, savedFloats, savedMatrix, savedNumber } from "../../data/saved-parts.js";
import { IncrementalPcaModel, type IncrementalState } from "./incremental.js";
import { PcaModel } from "./model.js";
import { commonOptions } from "./options.js";

const MISMATCH = "the components do not match the columns or the variances";

export function formats(): ModelFormat[] {
  const projection = {
    schema: savedNarrowable({ withRest: false }),
    mean: savedFloats,
    axes: savedMatrix,
    variances: savedFloats,
    totalVariance: v.pipe(savedNumber, v.minValue(0)),
    nSamples: v.pipe(savedCount, v.minValue(1)),
    whiten: v.boolean(),
  };
  const whole = v.strictObject({ ...projection, solver: v.picklist(METHODS) });
  const incremental = v.strictObject({ ...projection, nComponents: commonOptions().nComponents });
  const check = <State extends IncrementalState>() => v.check<State, string>(addsUp, MISMATCH);
  return [
    modelFormat("pca", v.pipe(whole, check()), (state) => new PcaModel(state)),
    modelFormat("incrementalPca", v.pipe(incremental, check()), (state) => new IncrementalPcaModel(state)),
  ];
}

/** Room for rounding in a loading, which is at most 1, and in a variance, which is at most the total. */
const SLACK = 1.001;

function addsUp({ schema, mean, axes, variances, totalVariance, nComponents = 1 }: IncrementalState): boolean {
  const sized = axes.cols === schema.width && mean.length === schema.width && variances.length === axes.rows;
  const bounded = variances.every((variance) => variance >= 0 && variance <= SLACK * totalVariance);
  return sized && axes.rows >= nComponents && axes.rows <= axes.cols && bounded && allWithin(axes.data, -SLACK, SLACK);
}
