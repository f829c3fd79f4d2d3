import { countLabels } from "../../compute/grouping.js";
import type { Features } from "../../data/frame.js";
import { predictionRows } from "../../data/input.js";
import type { Matrix } from "../../data/matrix.js";
import { FeatureModel } from "../../data/model.js";
import { widen } from "../../data/narrowing.js";
import type { Schema } from "../../data/schema.js";
import type { Explanation } from "../../data/working.js";
import { explainRows } from "./explain.js";
import { distancesToCentres, nearestCentres } from "./fast/queries.js";
import type { Settings } from "./options.js";
import { consumerOf, type MetricRows, metricRows } from "./rows.js";

export interface Grouping {
  readonly centers: Matrix;
  readonly labels: Int32Array;
  readonly inertia: number;
}

export interface Clustering extends Grouping {
  readonly nIter: number;
  readonly converged: boolean;
}

export interface CentresState extends Clustering {
  readonly schema: Schema;
  readonly metric: Settings["metric"];
}

/** A model that gives each row to its nearest centre. */
export abstract class CentresModel<State extends CentresState = CentresState> extends FeatureModel<State> {
  #centers?: Matrix;

  /** A row for each cluster. */
  get centers(): Matrix {
    this.#centers ??= widen(this.state.centers, this.state.schema);
    return this.#centers;
  }

  /** Each training row's cluster. */
  get labels(): Int32Array {
    return this.state.labels;
  }

  /** The training rows' weighted sum of squared distances to their centres, or of cosine distances. */
  get inertia(): number {
    return this.state.inertia;
  }

  /** The rounds that were run. */
  get nIter(): number {
    return this.state.nIter;
  }

  /** False if it stopped only because it reached `maxIter`. */
  get converged(): boolean {
    return this.state.converged;
  }

  /** How many training rows each cluster has. */
  get sizes(): Int32Array {
    return countLabels(this.labels, this.state.centers.rows);
  }

  /** How many clusters have rows. It is less than `nClusters` if there are too few distinct rows. */
  get nDistinctClusters(): number {
    return this.sizes.filter((size) => size > 0).length;
  }

  /** Each row's nearest centre, the first in a tie. */
  predict(X: Features): Int32Array {
    return nearestCentres(this.#rowsOf(X), this.state.centers).labels;
  }

  /** Each row's distance from each centre. */
  transform(X: Features): Matrix {
    return distancesToCentres(this.#rowsOf(X), this.state.centers);
  }

  explain(X: Features): Explanation[] {
    return explainRows(this.#rowsOf(X), this.state.centers);
  }

  #rowsOf(X: Features): MetricRows {
    return metricRows(this.kind, this.state.metric, predictionRows(X, this.state.schema, consumerOf(this.kind)));
  }
}

/** Centres, each of which stands for the rows that are nearest to it. */
export class KMeansModel extends CentresModel {
  readonly kind = "kMeans";
}
