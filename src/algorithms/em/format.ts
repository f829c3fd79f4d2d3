/** What a saved mixture must hold. */
import * as v from "valibot";
import { type ModelFormat, modelFormat } from "../../data/model.js";
import { allWithin, savedFloats, savedInts, savedMatrix, savedSchema } from "../../data/saved-parts.js";
import { sum } from "../../data/vector.js";
import { COVARIANCE_TYPES, densitiesOf, spreadShape } from "./mixture.js";
import { GaussianMixtureModel, type MixtureState, NOT_DEFINITE } from "./model.js";

const SUM_TOLERANCE = 1e-9;

export function formats(): ModelFormat[] {
  const state = v.pipe(
    v.strictObject({
      schema: savedSchema,
      covarianceType: v.picklist(COVARIANCE_TYPES),
      weights: savedFloats,
      means: savedMatrix,
      spreads: savedMatrix,
      labels: savedInts,
      logLikelihoods: v.pipe(
        savedFloats,
        v.check(({ length }) => length > 0, "there is no round"),
      ),
      converged: v.boolean(),
    }),
    v.check((saved) => addsUp(saved), "the components do not match each other or the columns"),
    v.check((saved) => !addsUp(saved) || densitiesOf(saved) !== undefined, NOT_DEFINITE),
  );
  return [modelFormat("gaussianMixture", state, (saved) => new GaussianMixtureModel(saved))];
}

function addsUp({ schema, covarianceType, weights, means, spreads, labels }: MixtureState): boolean {
  const [rows, cols] = spreadShape(covarianceType, means.rows, means.cols);
  const sized = means.cols > 0 && means.cols === schema.width && spreads.rows === rows && spreads.cols === cols;
  const weighted = weights.length === means.rows && Math.abs(sum(weights) - 1) < SUM_TOLERANCE;
  return sized && weighted && allWithin(labels, 0, means.rows);
}
