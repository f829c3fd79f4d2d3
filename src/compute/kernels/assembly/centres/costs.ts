// What a new centre would save, for k-means++.
import { costs, lowered, rowNorms, weights } from "./arrays";
import { listFailures, scoresOf } from "./lanes";

/** Lists the rows whose score for one centre is not above `share` of their squared norm, and returns how many. */
export function listSmall(centre: i32, rows: i32, width: i32, share: f32): i32 {
  let found = 0;
  for (let row = 0; row < rows; row += 4) {
    const score = v128.load(inline.always(scoresOf(row, centre, width)));
    const limit = f32x4.mul(f32x4.splat(share), v128.load(rowNorms + <usize>row * 4));
    found = inline.always(listFailures(f32x4.gt(score, limit), row, rows, found));
  }
  return found;
}

/** Writes min(cost, weight × score) for one centre, and returns the sum. Costs past the last row must be 0. */
export function lowerCosts(centre: i32, rows: i32, width: i32): f64 {
  const zero = f32x4.splat(0);
  let sums = zero;
  for (let row: usize = 0; row < <usize>rows; row += 4) {
    const score = v128.load(inline.always(scoresOf(<i32>row, centre, width)));
    const offer = f32x4.pmax(f32x4.mul(score, v128.load(weights + row * 4)), zero);
    const cost = f32x4.pmin(v128.load(costs + row * 4), offer);
    v128.store(lowered + row * 4, cost);
    sums = f32x4.add(sums, cost);
  }
  const low = <f64>f32x4.extract_lane(sums, 0) + f32x4.extract_lane(sums, 1);
  return low + f32x4.extract_lane(sums, 2) + f32x4.extract_lane(sums, 3);
}
