/** What the three neighbour models share: the remembered rows, and the two ways to ask about them. */
import * as v from "valibot";
import type { Points } from "../../compute/geometry/points.js";
import { measurable } from "../../compute/geometry/space.js";
import { findNearest, findNearestOthers, type Nearest } from "../../compute/neighbours/nearest.js";
import type { SearchSettings } from "../../compute/neighbours/options.js";
import { SearchModel, type SearchState } from "../../compute/neighbours/search-model.js";
import { findWithin, type RadiusNeighbors } from "../../compute/neighbours/within.js";
import type { Training } from "../../data/define-learner.js";
import { OptionError } from "../../data/errors.js";
import type { Features } from "../../data/frame.js";
import { cellsToKeep } from "../../data/input.js";
import type { Transformer } from "../../data/learner.js";
import { type Matrix, matrix } from "../../data/matrix.js";
import { parseOptions } from "../../data/options.js";
import { isSparse } from "../../data/sparse.js";
import { isSmall } from "../../data/trace.js";
import type { Step } from "../../data/working.js";
import { countOption, radiusOption } from "./options.js";
import { memoryStep, valueSteps } from "./working.js";

export interface NeighborsState extends SearchState {
  readonly nNeighbors: number;
  readonly radius?: number;
}

/** A row for each query, with its neighbours from the nearest to the farthest. */
export interface KNeighbors {
  readonly indices: Matrix;
  readonly distances: Matrix;
}

export abstract class NeighborsModel<State extends NeighborsState> extends SearchModel<State> {
  /** The nearest training rows to each row of X. With no X: to each training row, itself left out. */
  kneighbors(X?: Features, options?: { readonly nNeighbors?: number }): KNeighbors {
    let k = this.state.nNeighbors;
    if (options !== undefined)
      k = parseOptions("kneighbors", v.strictObject({ nNeighbors: countOption(k) }), options).nNeighbors;
    if (X === undefined) checkEnoughRows(k, this.state.rows.rows - 1, "other training rows");
    const { rows, distances } =
      X === undefined ? findNearestOthers(this.searchFor(this.state.rows), k) : this.nearest(X, k);
    const queries = rows.length / k;
    return { indices: matrix(queries, k, new Float64Array(rows)), distances: matrix(queries, k, distances) };
  }

  /** The training rows within `radius`, inclusive, of each row of X. With no X: of each training row, itself left out. */
  radiusNeighbors(X?: Features, options?: { readonly radius?: number }): RadiusNeighbors {
    const schema = v.strictObject({ radius: radiusOption(this.state.radius) });
    const { radius } = parseOptions("radiusNeighbors", schema, options);
    return findWithin(this.searchFor(X === undefined ? this.state.rows : this.conform(X)), radius, X === undefined);
  }

  /** A step for each row of X, with all the training rows of a small table. Sparse rows are too wide to show. */
  protected valuesBehind(X: Features, nearest: Nearest): Step[] {
    const [queries, { rows }] = [this.conform(X), this.state];
    if (isSparse(queries) || isSparse(rows)) return [];
    return valueSteps(this.schema, queries, rows, isSmall(rows.rows) ? this.nearest(X, rows.rows) : nearest);
  }

  protected nearest(X: Features, k = this.state.nNeighbors): Nearest {
    const queries = this.conform(X);
    checkEnoughRows(k, this.state.rows.rows);
    return findNearest(this.searchFor(queries), k);
  }
}

/** Rows that are ready to be searched for neighbours. */
export class NearestNeighborsModel extends NeighborsModel<NeighborsState> implements Transformer {
  readonly kind = "nearestNeighbors";

  /** The distances from each row to its nearest training rows. The last column is a classic outlier score. */
  transform(X: Features): Matrix {
    return this.kneighbors(X).distances;
  }
}

/** All the fitting that there is: a checked copy of the rows. */
export function remember<Options extends SearchSettings & { nNeighbors: number }>(
  { X, trace }: Training,
  options: Options,
) {
  const rows = copyOf(measurable(options.metric, X));
  trace.step(() => memoryStep(X.rows, X.cols, options.nNeighbors, options.metric));
  return { schema: X.schema, rows, ...options };
}

export function checkEnoughRows(k: number, available: number, noun = "training rows"): void {
  if (k <= available) return;
  throw new OptionError(`nNeighbors is ${k}, but there are only ${available} ${noun}. Ask for fewer.`, "nNeighbors");
}

function copyOf(source: Points): Points {
  const { rows, cols } = source;
  if (!isSparse(source)) return matrix(rows, cols, cellsToKeep(source.data));
  return { rows, cols, indptr: source.indptr.slice(), indices: source.indices.slice(), values: source.values.slice() };
}
