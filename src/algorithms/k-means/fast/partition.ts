/** The two steps of Lloyd's algorithm, over rows that are divided among clusters. */
import { exactDistances } from "../../../compute/centres/exact-distances.js";
import { squaredGap, squaredNorm } from "../../../compute/linalg/rows.js";
import { type Team, withTeam } from "../../../compute/threads/team.js";
import { type Matrix, matrix, rowOf } from "../../../data/matrix.js";
import { argMax, sum } from "../../../data/vector.js";
import type { Grouping } from "../model.js";
import { inertiaOf, type MetricRows, settleBlanks } from "../rows.js";
import { type Assignment, addDrift, assignmentOf, assignmentTask, inertiaTask, UNASSIGNED } from "./assignment.js";
import { ClusterSums } from "./cluster-sums.js";
import { type SeedingCosts, seedingCosts } from "./seeding-costs.js";
import { passesOf, passMs, trainingSet } from "./training-set.js";

/** The squared relative errors of a long sum, and of the few operations that make it a mean. */
const SUM_ROUNDING = 1e-22;
const MEAN_ROUNDING = 1e-30;

/** Typical of seeding and rounds together, for judging whether threads will pay. */
const PASSES_PER_START = 60;

export function withPartition<Result>(
  data: MetricRows,
  clusters: number,
  starts: number,
  body: (partition: Partition) => Result,
): Result {
  const ms = starts * PASSES_PER_START * passMs(data.X, clusters);
  return withTeam(ms, (team) => body(new Partition(team, data, clusters)));
}

export class Partition {
  readonly seedingCosts: (trials: number) => SeedingCosts;
  readonly #data: MetricRows;
  readonly #assignment: Assignment;
  readonly #sums: ClusterSums;
  readonly #assign: () => void;
  readonly #measure: () => number[];
  #meanVariance?: number;
  /** Whether the centres have moved since the rows were assigned. */
  #stale = false;

  constructor(team: Team, data: MetricRows, clusters: number) {
    const set = trainingSet(team, data);
    this.seedingCosts = (trials) => seedingCosts(team, set, trials);
    this.#data = data;
    this.#assignment = assignmentOf(team, set, clusters);
    this.#sums = new ClusterSums(team, this.#assignment, data.metric === "cosine");
    this.#assign = passesOf(team, assignmentTask, this.#assignment);
    this.#measure = passesOf(team, inertiaTask, this.#assignment);
  }

  startFrom(start: Matrix): void {
    const { centres, labels, drift, expiry } = this.#assignment;
    centres.data.set(start.data);
    labels.fill(UNASSIGNED);
    drift.fill(0);
    expiry.fill(0);
    this.#sums.clear();
  }

  /** Gives every row to its nearest centre, and returns how many changed cluster. */
  assignRows(): number {
    this.#assign();
    const moved = sum(this.#assignment.moverCounts);
    this.#stale = false;
    if (moved > 0) this.#sums.followMovers();
    return moved;
  }

  /** Moves each centre to the mean of its rows, and returns the sum of the squared shifts. */
  moveCentresToMeans(): number {
    const squares = this.#sums.moveCentres();
    addDrift(this.#assignment, squares);
    this.#stale = true;
    return sum(squares);
  }

  /** Gives each empty cluster the row farthest from its centre, of those that can be spared. Returns how many. */
  refillEmptyClusters(): number {
    const { centres, labels, expiry } = this.#assignment;
    const sizes = Array.from({ length: centres.rows }, (_, cluster) => this.#sums.size(cluster));
    if (!sizes.includes(0)) return 0;
    const distances = this.#distancesFromCentres();
    let refilled = 0;
    for (let empty = sizes.indexOf(0); empty >= 0; empty = sizes.indexOf(0)) {
      const row = argMax(distances);
      if (distances[row] === 0) break;
      distances[row] = 0;
      if (sizes[labels[row]] === 1) continue;
      sizes[labels[row]]--;
      sizes[empty]++;
      labels[row] = empty;
      expiry[row] = 0; // That may not be its nearest, so the next pass must look.
      refilled++;
    }
    if (refilled > 0) this.#sums.recount();
    return refilled;
  }

  /** Of the columns. It is known once rows have been assigned. */
  meanVariance(): number {
    this.#meanVariance ??= this.#sums.meanVariance();
    return this.#meanVariance;
  }

  copyCentres(): Matrix {
    const { rows, cols, data } = this.#assignment.centres;
    return matrix(rows, cols, data.slice());
  }

  /** The centres and labels as they stand, and their inertia. */
  copy(): Grouping {
    return {
      centers: this.copyCentres(),
      labels: settleBlanks(this.#data, this.#assignment.labels.slice()),
      inertia: inertiaOf(this.#data, sum(this.#measure())),
    };
  }

  /** Ends a start, with labels that belong to the final centres. */
  result(): Grouping {
    if (this.#stale) this.#assign();
    return this.copy();
  }

  /** Squared, and 0 for a row that has no weight or that only the rounding of a mean keeps from its centre. */
  #distancesFromCentres(): Float64Array {
    const { set, centres, labels } = this.#assignment;
    const { X, origin, weights } = set;
    const exact = exactDistances(X, centres);
    const rounding = Array.from({ length: centres.rows }, (_, cluster) => {
      const centre = rowOf(centres, cluster);
      return SUM_ROUNDING * squaredGap(centre, 0, origin, 0, X.cols) + MEAN_ROUNDING * squaredNorm(centre, 0, X.cols);
    });
    return Float64Array.from(labels, (label, row) => {
      const distance = weights?.[row] === 0 ? 0 : exact(row, label);
      return distance > rounding[label] ? distance : 0;
    });
  }
}
