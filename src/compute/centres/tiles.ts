/**
 * Keeps rows with their nearest centres as those move, a tile of rows at a time, while scoring few rows.
 *
 * When a row is scored, its nearest centre wins by some margin. By the triangle inequality, a round takes no more from
 * that margin than its own centre's shift plus the largest other shift (Hamerly, 2010). Each cluster adds these losses
 * up as its drift, and a row is not scored again until the drift has used its margin up.
 *
 * Scores are in low precision. Since |c| ≤ |x| + d, a score s and the form's `error` and `rounding` give
 *
 *     d ≥ √((s - 3 error |x|²) / (1 + 2 error)) / (1 + rounding) - 2 rounding |x|,
 *
 * and an upper bound likewise. Float64 decides among the centres that these do not rule out.
 */
import type { Matrix } from "../../data/matrix.js";
import { argMax } from "../../data/vector.js";
import { centresKernel } from "../kernels/generated/centres.js";
import { scratch } from "../kernels/workspace.js";
import { roundUpToFour } from "../linalg/multiply.js";
import type { SquaredDistance } from "./exact-distances.js";
import { type CentresSpace, layoutOf, type Shape, shapeOf } from "./layout.js";
import type { PointSet } from "./point-set.js";
import { formOf, type RowForm } from "./row-forms.js";

export const UNASSIGNED = -1;
/** A centre with a larger squared norm could overflow float32. */
const MAX_NORM = 1e36;
/** A smaller one may have lost digits to the scale. */
const MIN_SQUARE = 1e-250;
/** Covers a few roundings to float32, as of a shift and a drift. */
const ROUND_UP = 1 + 2 ** -22;

export type Tiles = ReturnType<typeof tilesOf>;

/** The position in `scores` of a listed row and one of `width` centres. */
export const scoreAt = (at: number, centre: number, width: number) => (at & ~7) * width + centre * 8 + (at & 7);

/** For a tile of rows at a time. It lasts until this thread makes another. */
export function passingTiles(set: PointSet, clusters: number): Tiles {
  const form = formOf(set);
  const shape = shapeOf(form.sizes, clusters);
  const space = scratch(centresKernel, layoutOf(shape));
  space.origin.set(set.origin);
  return tilesOf(space, form, shape);
}

export function tilesOf(space: CentresSpace, form: RowForm, { clusters, capacity }: Shape) {
  const { kernel, source, norms, squares, drifts, list, scores, places, highest, nearest } = space;
  const width = roundUpToFour(clusters);
  const shrink = (Math.sqrt(Math.max(0, 1 - 2 * form.error)) * (1 - form.rounding)) / ROUND_UP ** 3;

  /** Scores the first rows of `list` against all of `width` centres. */
  function scoreListed(count: number, width: number): void {
    list.fill(list[count - 1], count, count + 8); // They are read eight at a time.
    form.score(space, count, width);
  }

  return {
    space,
    form,
    capacity,
    scoreListed,

    placeCentres({ rows, cols, data }: Matrix): void {
      for (let first = 0; first < rows; first += 4) {
        source.set(data.subarray(first * cols, (first + 4) * cols));
        form.place(space, first, roundUpToFour(rows));
        for (let centre = first; centre < Math.min(first + 4, rows); centre++) {
          // Minus infinity makes every row a close call, for float64 to decide.
          norms[centre] = squares[centre] < MAX_NORM ? squares[centre] : -Infinity;
          if (norms[centre] > -Infinity) continue;
          source.set(space.origin, (centre - first) * cols);
          form.place(space, first, roundUpToFour(rows));
        }
      }
      for (let centre = 0; centre < rows; centre++) {
        const isSound = norms[centre] > -Infinity && squares[centre] > MIN_SQUARE;
        squares[centre] = isSound ? squares[centre] / form.scale ** 2 : Number.NaN;
      }
    },

    forgetLabels(): void {
      space.labels.fill(UNASSIGNED);
      space.expiry.fill(0);
      drifts.fill(0);
    },

    /** To be called whenever the centres have moved, with the square of each one's shift. */
    addDrifts(squaredShifts: Float64Array): void {
      const shifts = squaredShifts.map((square) => Math.sqrt(square) * form.scale);
      const fastest = argMax(shifts);
      const runnerUp = shifts.reduce((most, shift, centre) => (centre === fastest ? most : Math.max(most, shift)), 0);
      for (const [centre, shift] of shifts.entries()) {
        drifts[centre + 1] =
          (drifts[centre + 1] + shift + (centre === fastest ? runnerUp : shifts[fastest])) * ROUND_UP;
      }
    },

    /** Lists the rows of a tile that are due, each with its `nearest` centre, the first in a tie. Returns how many. */
    findNearest(start: number, end: number, exact: SquaredDistance): number {
      const count = kernel.listDue(start, end);
      scoreListed(count, width);
      const closeCalls = kernel.nearestTwo(count, clusters, form.error, form.rounding, shrink, 1 / shrink);
      for (let call = closeCalls - 1; call >= 0; call--) {
        const at = places[call];
        nearest[at] = 0;
        for (let centre = 0, least = Infinity; centre < clusters; centre++) {
          const distance = scores[scoreAt(at, centre, width)] > highest[at] ? Infinity : exact(list[at], centre);
          if (distance < least) [least, nearest[at]] = [distance, centre];
        }
      }
      return count;
    },
  };
}
