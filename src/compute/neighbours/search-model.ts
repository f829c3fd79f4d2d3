/** A model that searches among rows of its own, and what a saved one must hold. */
import * as v from "valibot";
import type { Features } from "../../data/frame.js";
import { predictionRows } from "../../data/input.js";
import { FeatureModel } from "../../data/model.js";
import { allWithin, savedAnyFloats, savedMatrixOf, savedSchema, savedSparse } from "../../data/saved-parts.js";
import { isAllNumeric, type Schema } from "../../data/schema.js";
import { isSparse, toSparse } from "../../data/sparse.js";
import { allFinite } from "../../data/vector.js";
import { definitionOf, metricTraits } from "../geometry/metrics.js";
import type { Points } from "../geometry/points.js";
import { measurable, pointsOf, spaceOf } from "../geometry/space.js";
import { type SearchJob, searchJob } from "./batches.js";
import { buildIndex, type NeighbourIndex } from "./neighbour-index.js";
import { algorithmFault, type SearchSettings, searchOptions } from "./options.js";

export interface SearchState extends SearchSettings {
  readonly schema: Schema;
  readonly rows: Points;
  /** What the metric learnt from the training rows, if `rows` are only some of them. */
  readonly ranges?: Float64Array;
}

export abstract class SearchModel<State extends SearchState> extends FeatureModel<State> {
  /** Each is built at the first query that needs it, and then kept. */
  readonly #indexes: { dense?: NeighbourIndex; sparse?: NeighbourIndex } = {};

  protected conform(X: Features): Points {
    const consumer = { kind: this.kind, traits: metricTraits(this.state) };
    return measurable(this.state.metric, predictionRows(X, this.schema, consumer));
  }

  /** If the queries or the model's rows are sparse, both become so: nothing is made dense. */
  protected searchFor(queries: Points): SearchJob {
    const { metric, rows, schema, ranges } = this.state;
    const form = isSparse(queries) || isSparse(rows) ? "sparse" : "dense";
    const inForm = (points: Points) => (form === "dense" || isSparse(points) ? points : toSparse(points));
    let index = this.#indexes[form];
    if (!index) {
      const space = spaceOf(metric, { ...rows, schema }, ranges);
      index = this.#indexes[form] = buildIndex(space, pointsOf(space, inForm(rows)), this.state);
    }
    return searchJob(index, pointsOf(index.space, inForm(queries)));
  }
}

type Saved<Own extends v.ObjectEntries> = SearchState & v.InferOutput<v.StrictObjectSchema<Own, undefined>>;

/** The saved state of a SearchModel that has these fields too. */
export function savedSearch<const Own extends v.ObjectEntries>(own: Own): v.GenericSchema<unknown, Saved<Own>> {
  const { metric, algorithm, leafSize } = searchOptions();
  const options = { metric: metric.wrapped, algorithm: algorithm.wrapped, leafSize: leafSize.wrapped };
  const rows = v.union([savedMatrixOf(savedAnyFloats), savedSparse]);
  const state: v.GenericSchema = v.strictObject({ schema: savedSchema, rows, ...options, ...own });
  const suits = v.check((saved: Saved<Own>) => isSearchable(saved), "the rows do not suit the metric and the columns");
  return v.pipe(state as v.GenericSchema<unknown, Saved<Own>>, suits);
}

/** For a model that keeps only some of the training rows. */
export function hasRanges({ metric, ranges, schema }: SearchState): boolean {
  if (!definitionOf(metric).ranges) return ranges === undefined;
  return ranges?.length === schema.width && allWithin(ranges, 0, Infinity);
}

function isSearchable(state: SearchState): boolean {
  const { schema, rows, metric } = state;
  const { sparse = false, categories, gaps } = metricTraits(state);
  if (rows.cols === 0 || rows.cols !== schema.width || algorithmFault(state)) return false;
  if (!categories && !isAllNumeric(schema)) return false;
  if (isSparse(rows)) return sparse;
  const hasValidCells = gaps ? !rows.data.includes(Infinity) && !rows.data.includes(-Infinity) : allFinite(rows.data);
  return hasValidCells && !definitionOf(metric).fault?.(rows, schema);
}
