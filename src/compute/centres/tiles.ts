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
 * and an upper bound likewise. Float64 decides among the centres that these do not rule out. rivals.ts adds a bound for
 * each centre, where the rows are long.
 */
import type { Matrix } from "../../data/matrix.js";
import { argMax } from "../../data/vector.js";
import { copyInto } from "../kernels/copy.js";
import { centresKernel } from "../kernels/generated/centres.js";
import { scratch } from "../kernels/workspace.js";
import { roundUpToFour } from "../linalg/multiply.js";
import type { SquaredDistance } from "./exact-distances.js";
import { type CentresSpace, layoutOf, type Shape, shapeOf } from "./layout.js";
import type { PointSet } from "./point-set.js";
import { rivalsOf } from "./rivals.js";
import { formOf, type RowForm } from "./row-forms.js";

export const UNASSIGNED = -1;
/** A centre with a larger squared norm could overflow float32. */
const MAX_NORM = 1e36;
/** A smaller one may have lost digits to the scale. */
const MIN_SQUARE = 1e-250;
/** As in the kernel: added to a squared norm, it covers whatever has underflowed. */
const UNDERFLOW = 1e-24;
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

export function tilesOf(space: CentresSpace, form: RowForm, shape: Shape) {
  const { clusters, capacity } = shape;
  const { kernel, source, norms, squares, drifts, list, rowNorms, scores, places, highest, nearest } = space;
  const width = roundUpToFour(clusters);
  const shrink = (Math.sqrt(Math.max(0, 1 - 2 * form.error)) * (1 - form.rounding)) / ROUND_UP ** 3;
  const skew = ((1 + form.rounding) ** 2 - 1) / (1 - form.rounding) ** 2;
  const rivals = shape.hasRivals ? rivalsOf(space, form, shape) : undefined;

  /** The listed rows are read eight at a time. */
  const pad = (count: number) => list.fill(list[count - 1], count, count + 8);

  /**
   * How far a score may be from the truth, apart from the error in |x|², which all of a row's scores share. Narrowing
   * moves |c|² and x·c by at most `skew` times |c|² and |x| |c|. That is little for centres near the origin, which is
   * where they lie when the rows have no clear clusters and close calls abound.
   */
  function doubtOf(at: number, centre: number): number {
    const [ofRow, ofCentre] = [rowNorms[at] + UNDERFLOW, norms[centre] + UNDERFLOW];
    return skew * (ofCentre + 2 * Math.sqrt(ofRow * ofCentre)) + 2 * form.error * (ofRow + ofCentre);
  }

  /** Of the centres that score nearly as well as the row's best, the nearest, or the first in a tie. */
  function settleCloseCall(at: number, exact: SquaredDistance): number {
    const best = nearest[at];
    const bar = scores[scoreAt(at, best, width)] + doubtOf(at, best);
    let winner = best;
    let least: number | undefined;
    for (let centre = 0; centre < clusters; centre++) {
      const score = scores[scoreAt(at, centre, width)];
      if (centre === best || score > highest[at] || score - doubtOf(at, centre) > bar) continue;
      least ??= exact(list[at], best);
      const distance = exact(list[at], centre);
      if (distance < least || (distance === least && centre < winner)) [least, winner] = [distance, centre];
    }
    return winner;
  }

  return {
    space,
    form,
    capacity,

    /** Scores the first rows of `list` against all of `width` centres. */
    scoreListed(count: number, width: number): void {
      pad(count);
      form.score(space, count, width);
    },

    placeCentres({ rows, cols, data }: Matrix): void {
      for (let first = 0; first < rows; first += 4) {
        copyInto(source, data.subarray(first * cols, (first + 4) * cols));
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
      if (rows === clusters) rivals?.takeCentres();
    },

    forgetLabels(): void {
      space.labels.fill(UNASSIGNED);
      space.expiry.fill(0);
      drifts.fill(0);
      rivals?.forget();
    },

    /** For a row that is given to a centre which may not be its nearest. */
    distrust(row: number): void {
      space.expiry[row] = 0;
      if (rivals) space.ceilings[row] = Infinity;
    },

    /** To be called whenever the centres have moved, with the square of each one's shift. */
    addDrifts(squaredShifts: Float64Array): void {
      const shifts = squaredShifts.map((square) => Math.sqrt(square) * form.scale);
      const fastest = argMax(shifts);
      const runnerUp = shifts.reduce((most, shift, centre) => (centre === fastest ? most : Math.max(most, shift)), 0);
      for (const [centre, shift] of shifts.entries()) {
        drifts[centre + 1] =
          (drifts[centre + 1] + shift + (centre === fastest ? runnerUp : shifts[fastest])) * ROUND_UP;
        if (rivals) space.travel[centre] = (space.travel[centre] + shift / shrink) * ROUND_UP;
      }
    },

    /** Lists the rows of a tile that are due, each with its `nearest` centre, the first in a tie. Returns how many. */
    findNearest(start: number, end: number, exact: SquaredDistance): number {
      const due = kernel.listDue(start, end);
      const count = rivals?.keepContested(due) ?? due;
      pad(count);
      if (!rivals?.score(count)) form.score(space, count, width);
      const closeCalls = kernel.nearestTwo(count, clusters, form.error, form.rounding, shrink, 1 / shrink);
      for (let call = 0; call < closeCalls; call++) nearest[places[call]] = settleCloseCall(places[call], exact);
      rivals?.keepBounds(count);
      return count;
    },
  };
}
