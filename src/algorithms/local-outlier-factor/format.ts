import * as v from "valibot";
import { savedSearch } from "../../compute/neighbours/search-model.js";
import { type ModelFormat, modelFormat } from "../../data/model.js";
import { integer } from "../../data/options.js";
import { savedAnyFloats, savedFloats, savedNumber } from "../../data/saved-parts.js";
import type { DensityState } from "./densities.js";
import { LocalOutlierFactorModel } from "./model.js";

export function formats(): ModelFormat[] {
  const byRow = { kDistances: savedAnyFloats, densities: savedFloats, scores: savedFloats };
  const state = v.pipe(
    savedSearch({ nNeighbors: integer({ min: 1 }), offset: savedNumber, ...byRow }),
    v.check(({ nNeighbors, rows }) => nNeighbors < rows.rows, "there are too few rows for the neighbours"),
    v.check((saved) => hasDensities(saved), "each row needs a positive k-distance and density, and a score"),
  );
  return [modelFormat("localOutlierFactor", state, (saved) => new LocalOutlierFactorModel(saved))];
}

function hasDensities({ rows, kDistances, densities, scores }: DensityState): boolean {
  const isSound = (values: Float64Array) => values.length === rows.rows && values.every((value) => value > 0);
  return isSound(kDistances) && isSound(densities) && scores.length === rows.rows;
}
