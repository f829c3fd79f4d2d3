/** Two ways to follow a quadratic's slopes as single weights move. Both start from the `slopes` that they are given. */
import { addRow, dotRow, type Points } from "../../../compute/geometry/points.js";
import { transposeShifted } from "../../../compute/linalg/shifted.js";
import type { Matrix } from "../../../data/matrix.js";
import { indices } from "../../../data/vector.js";
import type { Quadratic } from "../problem.js";
import { type Curved, ownCurvatures } from "../problem.js";
import type { LinearRows } from "./rows.js";

/** For few columns: all the second derivatives are at hand, and a move costs nothing for each row. */
export function matrixQuadratic(hessian: Matrix, start: Float64Array): Quadratic {
  const { cols, data } = hessian;
  const slopes = start.slice();
  return {
    curvatures: slopes.map((_, at) => data[at * cols + at]),
    slope: (at) => slopes[at],
    move: (at, by) => addRow(hessian, at, by, slopes),
    times(among, vector) {
      const spread = new Float64Array(cols);
      for (let at = 0; at < among.length; at++) spread[among[at]] = vector[at];
      return vector.map((_, at) => dotRow(hessian, among[at], spread));
    },
  };
}

/** For many: it follows the rows' scores instead, and a slope or a move costs as much as its column holds. */
export function columnQuadratics(rows: LinearRows): (loss: Curved, start: Float64Array) => Quadratic {
  const { count, cols } = rows;
  const columns = new Columns(rows);
  return (loss, start) => {
    const { planes, curvatures, isRelative } = loss;
    const totals = new Float64Array(isRelative ? count : 0);
    for (let at = 0; isRelative && at < curvatures.length; at++) totals[at % count] += curvatures[at];
    const shares = isRelative
      ? curvatures.map((curvature, at) => curvature && curvature / totals[at % count])
      : undefined;
    /** How far each score has moved, and for a relative loss each row's mean of that. */
    const follower = () => {
      const [moved, means] = [new Float64Array(curvatures.length), new Float64Array(count)];
      return {
        slope(at: number) {
          const plane = Math.floor(at / (cols + 1));
          return columns.slope(at - plane * (cols + 1), plane * count, curvatures, moved, shares && means);
        },
        move(at: number, by: number) {
          const plane = Math.floor(at / (cols + 1));
          columns.move(at - plane * (cols + 1), plane * count, by, moved, means, shares);
        },
      };
    };
    const { slope, move } = follower();
    const diagonal = new Float64Array(planes * (cols + 1));
    for (const [plane, own] of ownCurvatures(loss).entries()) diagonal.set(rows.squares(own), plane * (cols + 1));
    return {
      curvatures: diagonal,
      slope: (at) => start[at] + slope(at),
      move,
      times(among, vector) {
        const trial = follower();
        for (let at = 0; at < among.length; at++) trial.move(among[at], vector[at]);
        return vector.map((_, at) => trial.slope(among[at]));
      },
    };
  };
}

/** The rows' transpose, with the constant as its last column. `first` is where a plane's rows start. */
class Columns {
  readonly #points: Points;
  readonly #everyRow: Int32Array;
  readonly #constants: Float64Array;
  /** The column in hand: its values from `#start` up to `#end`, whose rows lie `#lag` earlier in `#rows`. */
  #values: Float64Array;
  #rows: Int32Array;
  #start = 0;
  #end = 0;
  #lag = 0;

  constructor({ points, origin, count, cols, constant }: LinearRows) {
    this.#points = transposeShifted({ points, centre: origin ?? new Float64Array(cols) }).points;
    this.#rows = this.#everyRow = indices(count);
    this.#values = this.#constants = new Float64Array(count).fill(constant);
  }

  #open(column: number): void {
    const points = this.#points;
    const isStored = column < points.rows;
    if (isStored && "indptr" in points) {
      this.#values = points.values;
      this.#rows = points.indices;
      this.#start = points.indptr[column];
      this.#end = points.indptr[column + 1];
      this.#lag = 0;
    } else {
      this.#values = isStored ? (points as Matrix).data : this.#constants;
      this.#rows = this.#everyRow;
      this.#start = this.#lag = isStored ? column * points.cols : 0;
      this.#end = this.#start + points.cols;
    }
  }

  slope(column: number, first: number, curvatures: Float64Array, moved: Float64Array, means?: Float64Array): number {
    this.#open(column);
    const values = this.#values;
    const rows = this.#rows;
    let total = 0;
    for (let at = this.#start, end = this.#end, lag = this.#lag; at < end; at++) {
      const row = rows[at - lag];
      total += values[at] * curvatures[first + row] * (moved[first + row] - (means ? means[row] : 0));
    }
    return total;
  }

  move(
    column: number,
    first: number,
    by: number,
    moved: Float64Array,
    means: Float64Array,
    shares?: Float64Array,
  ): void {
    this.#open(column);
    const values = this.#values;
    const rows = this.#rows;
    for (let at = this.#start, end = this.#end, lag = this.#lag; at < end; at++) {
      const row = rows[at - lag];
      moved[first + row] += by * values[at];
      if (shares) means[row] += by * values[at] * shares[first + row];
    }
  }
}
