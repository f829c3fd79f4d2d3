/** Two ways to follow a quadratic's slopes as single weights move. Both start from the `slopes` that they are given. */
import { addRow, dotRow } from "../../../compute/geometry/points.js";
import { addMultiple } from "../../../compute/linalg/rows.js";
import type { Matrix } from "../../../data/matrix.js";
import { bend, type Curved, ownCurvatures, type Quadratic } from "../problem.js";
import { addProducts, columnsOf, dotColumn, dotProducts } from "./columns.js";
import type { LinearRows } from "./rows.js";

/** For few columns: all the second derivatives are at hand, and a move costs nothing for each row. */
export function matrixQuadratic(hessian: Matrix, start: Float64Array): Quadratic {
  const { cols, data } = hessian;
  const slopes = start.slice();
  return {
    curvatures: slopes.map((_, at) => data[at * cols + at]),
    slope: (at) => slopes[at],
    slopes: () => slopes,
    move: (at, by) => addRow(hessian, at, by, slopes),
    times(among, vector) {
      const spread = new Float64Array(cols);
      for (let at = 0; at < among.length; at++) spread[among[at]] = vector[at];
      return vector.map((_, at) => dotRow(hessian, among[at], spread));
    },
  };
}

/** For many: it follows the rows' slopes instead, and a slope or a move costs as much as its column holds. */
export function columnQuadratics(rows: LinearRows) {
  const { count, cols } = rows;
  const size = cols + 1;
  const columnAt = columnsOf(rows);
  return (
    loss: Curved,
    start: Float64Array,
    squares = ownCurvatures(loss).map((own) => rows.squares(own)),
  ): Quadratic => {
    const { planes, curvatures, isRelative } = loss;
    const byPlane = (all: Float64Array) =>
      Array.from({ length: planes }, (_, plane) => all.subarray(plane * count, (plane + 1) * count));
    const curves = byPlane(curvatures);
    const totals = new Float64Array(isRelative ? count : 0);
    for (const curve of curves) addMultiple(totals, 1, curve);
    const shares = isRelative ? curves.map((curve) => curve.map((own, row) => own && own / totals[row])) : undefined;
    /** Each curvature times its score's move; and for a relative loss each row's sum of those, which all planes share. */
    const follower = () => {
      const [bent, sums] = [byPlane(new Float64Array(curvatures.length)), new Float64Array(count)];
      return {
        slope(at: number) {
          const plane = Math.floor(at / size);
          const column = columnAt(at - plane * size);
          return dotColumn(column, bent[plane]) - (shares ? dotProducts(column, shares[plane], sums) : 0);
        },
        move(at: number, by: number) {
          const plane = Math.floor(at / size);
          const column = columnAt(at - plane * size);
          addProducts(column, by, curves[plane], bent[plane]);
          if (shares) addProducts(column, by, curves[plane], sums);
        },
      };
    };
    const { slope, move } = follower();
    const moves = new Float64Array(start.length);
    const diagonal = new Float64Array(start.length);
    for (const [plane, own] of squares.entries()) diagonal.set(own, plane * size);
    return {
      curvatures: diagonal,
      slope: (at) => start[at] + slope(at),
      slopes() {
        const slopes = moves.some(Boolean) ? rows.pass(moves, (tile) => bend(loss, tile)) : moves.slice();
        addMultiple(slopes, 1, start);
        return slopes;
      },
      move(at, by) {
        moves[at] += by;
        move(at, by);
      },
      times(among, vector) {
        const trial = follower();
        for (let at = 0; at < among.length; at++) trial.move(among[at], vector[at]);
        return vector.map((_, at) => trial.slope(among[at]));
      },
    };
  };
}
