/** What a saved k-medoids model must hold. */
import * as v from "valibot";
import { hasRanges, savedSearch } from "../../compute/neighbours/search-model.js";
import { type ModelFormat, modelFormat } from "../../data/model.js";
import { real } from "../../data/options.js";
import { allWithin, savedCount, savedFloats, savedInts } from "../../data/saved-parts.js";
import { KMedoidsModel, type KMedoidsState } from "./model.js";

export function formats(): ModelFormat[] {
  const figures = { inertia: real({ min: 0 }), nIter: savedCount, converged: v.boolean() };
  const state = v.pipe(
    savedSearch({ ...figures, ranges: v.optional(savedFloats), medoids: savedInts, labels: savedInts }),
    v.check((saved) => hasRanges(saved), "the columns' ranges do not suit the metric"),
    v.check((saved) => hasClusters(saved), "the labels do not match the medoids"),
  );
  return [modelFormat("kMedoids", state, (saved) => new KMedoidsModel(saved))];
}

function hasClusters({ medoids, labels, rows }: KMedoidsState): boolean {
  const count = medoids.length;
  return count > 0 && count === rows.rows && allWithin(medoids, 0, labels.length) && allWithin(labels, 0, count);
}
