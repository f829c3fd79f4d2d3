/** For Prim's algorithm: the rows outside the spanning tree, each with its distance to the nearest row inside. */
import type { Points } from "../../../compute/geometry/points.js";
import { keyFunction, keyToDistance, type Space } from "../../../compute/geometry/space.js";
import { isSparse } from "../../../data/sparse.js";
import { indices } from "../../../data/vector.js";
import type { Outsiders } from "../linkages.js";
import { BoxTree } from "./box-tree.js";

export function outsidersOf(space: Space, points: Points): Outsiders {
  if (space.norm === undefined || isSparse(points)) return measuredOutsiders(space, points);
  const tree = new BoxTree("single", space.norm, points, Infinity);
  const distanceOf = keyToDistance(space);
  return {
    admit: (row) => tree.approach(row),
    distance: (row) => distanceOf(tree.valueAt(row)),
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
