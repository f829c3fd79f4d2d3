/** What the saved neighbour models must hold. */
import * as v from "valibot";
import { savedSearch } from "../../compute/neighbours/search-model.js";
import { type ModelFormat, modelFormat } from "../../data/model.js";
import { integer, real } from "../../data/options.js";
import { allWithin, savedClasses, savedFloats, savedInts } from "../../data/saved-parts.js";
import { KnnModel, KnnRegressorModel } from "./knn.js";
import { NearestNeighborsModel } from "./model.js";
import { WEIGHTINGS } from "./options.js";

export function formats(): ModelFormat[] {
  const nNeighbors = integer({ min: 1 });
  const weights = v.picklist(WEIGHTINGS);
  const search = v.pipe(
    savedSearch({ nNeighbors, radius: real({ min: 0 }) }),
    v.check(({ rows }) => rows.rows > 0, "there are no rows"),
  );
  const classifier = v.pipe(
    savedSearch({ nNeighbors, weights, classes: savedClasses, codes: savedInts }),
    v.check(({ nNeighbors, rows }) => nNeighbors <= rows.rows, "there are fewer rows than neighbours"),
    v.check(
      ({ rows, classes, codes }) => codes.length === rows.rows && allWithin(codes, 0, classes.length),
      "each row needs a class",
    ),
  );
  const regressor = v.pipe(
    savedSearch({ nNeighbors, weights, targets: savedFloats }),
    v.check(({ nNeighbors, rows }) => nNeighbors <= rows.rows, "there are fewer rows than neighbours"),
    v.check(({ rows, targets }) => targets.length === rows.rows, "each row needs a target"),
  );
  return [
    modelFormat("nearestNeighbors", search, (state) => new NearestNeighborsModel(state)),
    modelFormat("knn", classifier, (state) => new KnnModel(state)),
    modelFormat("knnRegressor", regressor, (state) => new KnnRegressorModel(state)),
  ];
}
