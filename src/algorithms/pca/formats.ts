/** What a saved PCA must hold. */
import * as v from "valibot";
import { METHODS } from "../../compute/linalg/svd.js";
import { type ModelFormat, modelFormat } from "../../data/model.js";
import { savedNarrowable } from "../../data/saved-narrowing.js";
import { allWithin, savedCount, savedFloats, savedMatrix, savedNumber } from "../../data/saved-parts.js";
import { IncrementalPcaModel } from "./incremental.js";
import { PcaModel, type ProjectionState } from "./model.js";
import { componentsOption } from "./options.js";

const MISMATCH = "the components do not match the columns or the variances";

export function pcaFormats(): ModelFormat[] {
  const whole = v.pipe(
    v.strictObject({ ...savedProjection(), solver: v.picklist(METHODS) }),
    v.check((state) => projectionAddsUp(state), MISMATCH),
  );
  const incremental = v.pipe(
    v.strictObject({ ...savedProjection(), nComponents: componentsOption() }),
    v.check((state) => projectionAddsUp(state) && (state.nComponents ?? 0) <= state.axes.rows, MISMATCH),
  );
  return [
    modelFormat("pca", whole, (state) => new PcaModel(state)),
    modelFormat("incrementalPca", incremental, (state) => new IncrementalPcaModel(state)),
  ];
}

function savedProjection() {
  return {
    schema: savedNarrowable({ withRest: false }),
    mean: savedFloats,
    axes: savedMatrix,
    variances: savedFloats,
    totalVariance: v.pipe(savedNumber, v.minValue(0)),
    nSamples: v.pipe(savedCount, v.minValue(1)),
    whiten: v.boolean(),
  };
}

/** Room for rounding in a loading, which is at most 1, and in a variance, which is at most the total. */
const SLACK = 1.001;

function projectionAddsUp({ schema, mean, axes, variances, totalVariance }: ProjectionState): boolean {
  const sized = axes.cols === schema.width && mean.length === schema.width && variances.length === axes.rows;
  const bounded = variances.every((variance) => variance >= 0 && variance <= SLACK * totalVariance);
  return sized && axes.rows > 0 && axes.rows <= axes.cols && bounded && allWithin(axes.data, -SLACK, SLACK);
}
