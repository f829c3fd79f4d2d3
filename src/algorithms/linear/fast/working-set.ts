/** Among many columns, most that could leave 0 now would only return to it. So the keenest few are let in first. */
import { largest } from "../../../compute/largest.js";
import { indices, sum } from "../../../data/vector.js";
import { type Descent, positivePart } from "../problem.js";

/** At least this many may join in a round, and otherwise as many as are in use. */
const MIN_JOINING = 100;

/** The weights that a round visits, and the progress that the others could have made. */
export function workingSet({ quadratic, weights, ridges, lassos }: Descent): { active: Int32Array; forgone: number } {
  if (weights.length <= MIN_JOINING) return { active: indices(weights.length), forgone: 0 };
  const slopes = quadratic.slopes();
  const gains = new Float64Array(weights.length);
  const active: number[] = [];
  let keen = 0;
  for (let at = 0; at < weights.length; at++) {
    const excess = positivePart(Math.abs(slopes[at]) - lassos[at]);
    const curvature = quadratic.curvatures[at] + ridges[at];
    if (weights[at] !== 0 || lassos[at] === 0) active.push(at);
    else if (excess > 0 && curvature > 0) {
      gains[at] = (excess * excess) / curvature;
      keen++;
    }
  }
  for (const at of largest(gains, Math.min(keen, Math.max(MIN_JOINING, active.length)))) {
    active.push(at);
    gains[at] = 0;
  }
  return { active: Int32Array.from(active).sort(), forgone: sum(gains) };
}
