/** For Prim's algorithm: the rows outside the spanning tree, each with its distance to the nearest row inside. */
import type { Points } from "../../../compute/geometry/points.js";
import { keyFunction, keyToDistance, type Space } from "../../../compute/geometry/space.js";
import type { Matrix } from "../../../data/matrix.js";
import { isSparse } from "../../../data/sparse.js";
import { indices } from "../../../data/vector.js";
import type { Outsiders } from "../linkages.js";
import { BoxTree } from "./box-tree.js";

export function outsidersOf(space: Space, points: Points): Outsiders {
  if (space.norm === undefined || isSparse(points)) return measuredOutsiders(space, points);
  if (points.cols === 1) return outsidersOnLine(space, points);
  const tree = new BoxTree("single", space.norm, points, Infinity);
  const distanceOf = keyToDistance(space);
  return {
    admit: (row) => tree.approach(row),
    distance: (row) => distanceOf(tree.valueAt(row)),
  };
}

/**
 * In one column the tree is an interval, and only the next row on either side can be nearest. Updating the others
 * would cost n², since each new member is nearer to all the rows beyond it.
 */
function outsidersOnLine(space: Space, points: Matrix): Outsiders {
  const [key, distanceOf] = [keyFunction(space, points, points), keyToDistance(space)];
  const { data } = points;
  const others = Array.from(indices(points.rows).subarray(1));
  // Each side is a stack with its nearest row on top, the lowest of equal ones.
  const sides = [
    others.filter((row) => data[row] < data[0]).sort((a, b) => data[a] - data[b] || b - a),
    others.filter((row) => data[row] >= data[0]).sort((a, b) => data[b] - data[a] || b - a),
  ].map((rows) => ({ rows, end: 0 }));
  const gapOf = ({ rows, end }: (typeof sides)[0]) => distanceOf(key(end, rows[rows.length - 1]));
  let distance = 0;
  return {
    admit() {
      const [side] = sides
        .filter(({ rows }) => rows.length > 0)
        .sort((a, b) => gapOf(a) - gapOf(b) || a.rows[a.rows.length - 1] - b.rows[b.rows.length - 1]);
      distance = gapOf(side);
      side.end = side.rows.pop() as number;
      return side.end;
    },
    distance: () => distance,
  };
}

/** Any metric: each new member is measured against every row that is still outside. */
function measuredOutsiders(space: Space, points: Points): Outsiders {
  const [key, distanceOf] = [keyFunction(space, points, points), keyToDistance(space)];
  const distances = new Float64Array(points.rows).fill(Infinity);
  const outside = indices(points.rows);
  let count = points.rows;
  return {
    admit(row) {
      const place = outside.indexOf(row);
      outside.copyWithin(place, place + 1, count--);
      let nearest = outside[0];
      for (let at = 0; at < count; at++) {
        const other = outside[at];
        const distance = distanceOf(key(row, other));
        if (distance < distances[other]) distances[other] = distance;
        if (distances[other] < distances[nearest]) nearest = other;
      }
      return nearest;
    },
    distance: (row) => distances[row],
  };
}
