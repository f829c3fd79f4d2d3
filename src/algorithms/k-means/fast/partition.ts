/** The two steps of Lloyd's algorithm, over rows that are divided among clusters. */
import { exactDistances } from "../../../compute/centres/exact-distances.js";
import { squaredGap, squaredNorm } from "../../../compute/linalg/rows.js";
import { type Team, withTeam } from "../../../compute/threads/team.js";
import { type Matrix, matrix, rowOf } from "../../../data/matrix.js";
import { argMax, sum } from "../../../data/vector.js";
import type { Grouping } from "../model.js";
import { inertiaOf, type MetricRows, settleBlanks } from "../rows.js";
import { type Assignment, assignmentOf, assignmentTask, inertiaTask } from "./assignment.js";
import { clusterSums } from "./cluster-sums.js";
import { seedingCosts } from "./seeding-costs.js";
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
  return withTeam(ms, (team) => body(partitionOf(team, data, clusters)));
}

export type Partition = ReturnType<typeof partitionOf>;

function partitionOf(team: Team, data: MetricRows, clusters: number) {
  const { set, tiles } = trainingSet(team, data, clusters);
  const assignment = assignmentOf(team, set, tiles.space.labels);
  const { centres, labels } = assignment;
  const sums = clusterSums(team, assignment, data.metric === "cosine");
  const assign = passesOf(team, assignmentTask, assignment);
  const measure = passesOf(team, inertiaTask, assignment);
  let variance: number | undefined;
  /** Whether the centres have moved since the rows were assigned. */
  let stale = false;
  let assigned = false;

  return {
    seedingCosts: (trials: number) => seedingCosts(team, set, tiles, trials),

    startFrom(start: Matrix): void {
      centres.data.set(start.data);
      tiles.placeCentres(centres);
      tiles.forgetLabels();
      assigned = false;
    },

    /** Gives every row to its nearest centre, and returns how many changed cluster. */
    assignRows(): number {
      assign();
      stale = false;
      const moved = assigned ? sum(assignment.moverCounts) : labels.length;
      if (!assigned) sums.recount();
      else if (moved > 0) sums.followMovers();
      assigned = true;
      return moved;
    },

    /** Moves each centre to the mean of its rows, and returns the sum of the squared shifts. */
    moveCentresToMeans(): number {
      const squares = sums.moveCentres();
      tiles.placeCentres(centres);
      tiles.addDrifts(squares);
      stale = true;
      return sum(squares);
    },

    /** Gives each empty cluster the row farthest from its centre, of those that can be spared. Returns how many. */
    refillEmptyClusters(): number {
      const sizes = sums.sizes();
      if (!sizes.includes(0)) return 0;
      const distances = distancesFromCentres(assignment);
      let refilled = 0;
      for (let empty = sizes.indexOf(0); empty >= 0; empty = sizes.indexOf(0)) {
        const row = argMax(distances);
        if (distances[row] === 0) break;
        distances[row] = 0;
        if (sizes[labels[row]] === 1) continue;
        sizes[labels[row]]--;
        sizes[empty]++;
        labels[row] = empty;
        tiles.distrust(row);
        refilled++;
      }
      if (refilled > 0) sums.recount();
      return refilled;
    },

    /** Of the columns. It is known once rows have been assigned. */
    meanVariance: () => (variance ??= sums.meanVariance()),

    copyCentres: () => matrix(clusters, centres.cols, centres.data.slice()),

    /** The centres and labels as they stand, and their inertia. */
    copy(): Grouping {
      const inertia = inertiaOf(data, sum(measure()));
      return { centers: this.copyCentres(), labels: settleBlanks(data, labels.slice()), inertia };
    },

    /** Ends a start, with labels that belong to the final centres. */
    result(): Grouping {
      if (stale) assign();
      return this.copy();
    },
  };
}

/** Squared, and 0 for a row that has no weight or that only the rounding of a mean keeps from its centre. */
function distancesFromCentres({ set, centres, labels }: Assignment): Float64Array {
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
