import * as v from "valibot";
import { squaredGap, squaredNorm } from "../../compute/linalg/rows.js";
import { type ModelFormat, modelFormat } from "../../data/model.js";
import { savedNarrowable } from "../../data/saved-narrowing.js";
import { allWithin, savedCount, savedFloats, savedInts, savedMatrix, savedNumber } from "../../data/saved-parts.js";
import { MiniBatchKMeansModel } from "./mini-batch.js";
import { type CentresState, KMeansModel } from "./model.js";
import { METRICS } from "./options.js";

const MISMATCH = "the centres do not match the columns, the labels or the metric";
const UNIT_TOLERANCE = 1e-6;

export function kMeansFormats(): ModelFormat[] {
  const shared = {
    schema: savedNarrowable({ withRest: true }),
    metric: v.picklist(METRICS),
    centers: savedMatrix,
    labels: savedInts,
    inertia: v.pipe(savedNumber, v.minValue(0)),
    nIter: savedCount,
    converged: v.boolean(),
  };
  const whole = v.pipe(
    v.strictObject(shared),
    v.check((state) => centresAddUp(state), MISMATCH),
  );
  const batched = v.pipe(
    v.strictObject({ ...shared, masses: savedFloats, seed: savedCount }),
    v.check((state) => centresAddUp(state), MISMATCH),
    v.check(
      ({ masses, centers }) => masses.length === centers.rows && allWithin(masses, 0, Infinity),
      "each centre needs a mass that is not negative",
    ),
  );
  return [
    modelFormat("kMeans", whole, (state) => new KMeansModel(state)),
    modelFormat("miniBatchKMeans", batched, (state) => new MiniBatchKMeansModel(state)),
  ];
}

function centresAddUp({ schema, metric, centers, labels }: CentresState): boolean {
  const { rows, cols, data } = centers;
  if (rows === 0 || cols === 0 || cols !== schema.width || !allWithin(labels, 0, rows)) return false;
  for (let start = 0; start < data.length; start += cols) {
    if (!Number.isFinite(squaredGap(data, 0, data, start, cols))) return false;
    if (metric === "cosine" && Math.abs(squaredNorm(data, start, start + cols) - 1) > UNIT_TOLERANCE) return false;
  }
  return true;
}
