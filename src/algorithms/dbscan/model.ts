import { takePoints } from "../../compute/geometry/points.js";
import { lastKeyWithin } from "../../compute/geometry/space.js";
import { findNearest } from "../../compute/neighbours/nearest.js";
import { SearchModel } from "../../compute/neighbours/search-model.js";
import { findWithin } from "../../compute/neighbours/within.js";
import type { Features } from "../../data/frame.js";
import { gather } from "../../data/vector.js";
import type { Explanation } from "../../data/working.js";
import { lowestLabels } from "./fast/index-neighbourhoods.js";
import { type DbscanState, NOISE } from "./neighbourhoods.js";
import { explainMember, explainNoise } from "./working.js";

export type PointType = "core" | "border" | "noise";

/** The clusters, and the core points that hold them together. */
export class DbscanModel extends SearchModel<DbscanState> {
  readonly kind = "dbscan";
  #coreLabels: Int32Array | undefined;
  #pointTypes: readonly PointType[] | undefined;

  /** Each training row's cluster, or -1 for noise. */
  get labels(): Int32Array {
    return this.state.labels;
  }

  /** The positions of the core points among the training rows, counted from 0. */
  get coreSampleIndices(): Int32Array {
    return this.state.cores;
  }

  /** The radius that was used: with `eps: "auto"`, the one that was chosen. */
  get eps(): number {
    return this.state.eps;
  }

  /** The number of clusters, not counting noise. */
  get nClusters(): number {
    return this.labels.reduce((highest, label) => Math.max(highest, label), NOISE) + 1;
  }

  /** What each training row is. */
  get pointTypes(): readonly PointType[] {
    if (!this.#pointTypes) {
      const types = Array.from(this.labels, (label): PointType => (label === NOISE ? "noise" : "border"));
      for (const core of this.state.cores) types[core] = "core";
      this.#pointTypes = Object.freeze(types);
    }
    return this.#pointTypes;
  }

  /** Treats each row as a border point: the lowest-numbered cluster with a core point within eps, or else -1. */
  predict(X: Features): Int32Array {
    const rows = this.conform(X);
    if (this.state.cores.length === 0) return new Int32Array(rows.rows).fill(NOISE);
    const job = this.searchFor(rows);
    this.#coreLabels ??= gather(this.labels, this.state.cores);
    return lowestLabels(job, lastKeyWithin(job.index.space, this.eps), this.#coreLabels);
  }

  /** The core points that each row is near, or for noise the nearest that it misses. */
  explain(X: Features): Explanation[] {
    const rows = this.conform(X);
    return Array.from({ length: rows.rows }, (_, row) => {
      if (this.state.cores.length === 0) return explainNoise(this.state);
      const job = this.searchFor(takePoints(rows, [row]));
      const { indices, distances } = findWithin(job, this.eps, false);
      if (indices[0].length > 0) return explainMember(this.state, indices[0], distances[0]);
      return explainNoise(this.state, findNearest(job, 1));
    });
  }
}
