import { denseRows } from "../../compute/geometry/points.js";
import { countLabels } from "../../compute/grouping.js";
import { findNearest } from "../../compute/neighbours/nearest.js";
import { SearchModel, type SearchState } from "../../compute/neighbours/search-model.js";
import type { Features } from "../../data/frame.js";
import type { Matrix } from "../../data/matrix.js";
import { indices } from "../../data/vector.js";
import type { Explanation } from "../../data/working.js";
import { explainRow } from "./working.js";

/** `rows` are the medoids. */
export interface KMedoidsState extends SearchState {
  readonly medoids: Int32Array;
  readonly labels: Int32Array;
  readonly inertia: number;
  readonly nIter: number;
  readonly converged: boolean;
}

/** Training rows, the medoids, each of which stands for the rows that are nearest to it. */
export class KMedoidsModel extends SearchModel<KMedoidsState> {
  readonly kind = "kMedoids";

  /** Each cluster's medoid, as the index of a training row. They rise. */
  get medoidIndices(): Int32Array {
    return this.state.medoids;
  }

  /** Those rows, as the model saw them. */
  get centers(): Matrix {
    return denseRows(this.state.rows, indices(this.nClusters));
  }

  /** Each training row's cluster. */
  get labels(): Int32Array {
    return this.state.labels;
  }

  /** The number of medoids. */
  get nClusters(): number {
    return this.state.medoids.length;
  }

  /** The number of training rows in each cluster. */
  get sizes(): Int32Array {
    return countLabels(this.labels, this.nClusters);
  }

  /** The sum of the training rows' distances to their medoids. They are not squared. */
  get inertia(): number {
    return this.state.inertia;
  }

  /** The passes that the kept start took. */
  get nIter(): number {
    return this.state.nIter;
  }

  /** False if `maxIter` stopped it while a swap might still have helped. */
  get converged(): boolean {
    return this.state.converged;
  }

  /** The cluster of the nearest medoid, the lowest in a tie. */
  predict(X: Features): Int32Array {
    return findNearest(this.searchFor(this.conform(X)), 1).rows;
  }

  /** Each row's distance to every medoid. */
  explain(X: Features): Explanation[] {
    const queries = this.conform(X);
    const { k, rows, distances } = findNearest(this.searchFor(queries), this.nClusters);
    return Array.from({ length: queries.rows }, (_, row) =>
      explainRow(this.medoidIndices, rows.subarray(row * k, (row + 1) * k), distances.subarray(row * k)),
    );
  }
}
