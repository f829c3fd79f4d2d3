import { type Points, takePoints } from "../../compute/geometry/points.js";
import { findNearest } from "../../compute/neighbours/nearest.js";
import { SearchModel } from "../../compute/neighbours/search-model.js";
import { type Detector, decisionsOf, verdictsOf } from "../../data/detector.js";
import type { Features } from "../../data/frame.js";
import { indices } from "../../data/vector.js";
import type { Explanation } from "../../data/working.js";
import { type DensityState, densitiesOf, scoresOf } from "./densities.js";
import { explainRow } from "./working.js";

/** New rows are scored this many at a time, so that their neighbours are never all held. */
const BLOCK_ROWS = 65_536;

/** The training rows, with how crowded each one's surroundings are. */
export class LocalOutlierFactorModel extends SearchModel<DensityState> implements Detector {
  readonly kind = "localOutlierFactor";

  /** Each training row's factor, negated: near -1 for an ordinary row, and lower for an outlier. */
  get negativeOutlierFactor(): Float64Array {
    return this.state.scores;
  }

  /** `negativeOutlierFactor`, by the name that any detector may give it. */
  get trainingScores(): Float64Array {
    return this.state.scores;
  }

  /** -1 for each training row that is an outlier, and 1 for the others. */
  get labels(): Int32Array {
    return verdictsOf(this.state.scores, this.offset);
  }

  /** The neighbours that were used, which are fewer than the rows. */
  get nNeighbors(): number {
    return this.state.nNeighbors;
  }

  /** A row that scores below this is an outlier. */
  get offset(): number {
    return this.state.offset;
  }

  /** New rows' factors, negated. A training row would be its own neighbour: see `negativeOutlierFactor` for those. */
  scoreSamples(X: Features): Float64Array {
    const rows = this.conform(X);
    if (rows.rows <= BLOCK_ROWS) return this.#measure(rows).scores;
    const [all, scores] = [indices(rows.rows), new Float64Array(rows.rows)];
    for (let start = 0; start < rows.rows; start += BLOCK_ROWS) {
      scores.set(this.#measure(takePoints(rows, all.subarray(start, start + BLOCK_ROWS))).scores, start);
    }
    return scores;
  }

  /** The scores less `offset`, so negative for outliers. */
  decisionFunction(X: Features): Float64Array {
    return decisionsOf(this.scoreSamples(X), this.offset);
  }

  /** -1 for a new row that is an outlier, and 1 for any other. */
  predict(X: Features): Int32Array {
    return verdictsOf(this.scoreSamples(X), this.offset);
  }

  /** Each new row's neighbours, and its density beside theirs. */
  explain(X: Features): Explanation[] {
    const { neighbours, densities, scores } = this.#measure(this.conform(X));
    return Array.from(verdictsOf(scores, this.offset), (prediction, row) => ({
      prediction,
      steps: explainRow(this.state, neighbours, row, densities[row], scores[row]),
    }));
  }

  #measure(rows: Points) {
    const neighbours = findNearest(this.searchFor(rows), this.nNeighbors);
    const densities = densitiesOf(neighbours, this.state.kDistances);
    return { neighbours, densities, scores: scoresOf(neighbours, densities, this.state.densities) };
  }
}
