// What the scores say: each row's nearest centre, or what a new centre would save.
import { costs, labels, list, lowered, margins, norms, rowNorms, scores, uppers, weights } from "./arrays";
import { sumOfLanes } from "./lanes";

function scoresOf(row: i32, centre: i32, width: i32): usize {
  return scores + <usize>((row & ~7) * width + centre * 8 + (row & 7)) * 4;
}

/**
 * From scores that are lower bounds, each row's best centre, an upper bound on its squared distance to that centre,
 * and how much farther every other centre is at least. `slack` times the two squared norms spans a score's error.
 * A row with no positive margin gets 0 and goes in `list`; the number of those is returned.
 */
export function nearestTwo(rows: i32, count: i32, width: i32, slack: f32): i32 {
  let found = 0;
  const zero = f32x4.splat(0);
  const underflow = f32x4.splat(1e-30);
  for (let row: usize = 0; row < <usize>rows; row += 4) {
    let best = f32x4.splat(f32.MAX_VALUE);
    let second = best;
    let label = zero;
    let centre = zero;
    const first = inline.always(scoresOf(<i32>row, 0, width));
    for (let at = first; at < first + <usize>count * 32; at += 32) {
      const score = v128.load(at);
      label = i32x4.max_s(label, v128.and(centre, f32x4.lt(score, best)));
      second = f32x4.pmin(second, f32x4.pmax(score, best));
      best = f32x4.pmin(best, score);
      centre = i32x4.add(centre, i32x4.splat(1));
    }
    let norm = v128.load32_splat(norms + <usize>i32x4.extract_lane(label, 0) * 4);
    norm = v128.load32_lane(norms + <usize>i32x4.extract_lane(label, 1) * 4, norm, 1);
    norm = v128.load32_lane(norms + <usize>i32x4.extract_lane(label, 2) * 4, norm, 2);
    norm = v128.load32_lane(norms + <usize>i32x4.extract_lane(label, 3) * 4, norm, 3);
    const error = f32x4.mul(f32x4.splat(slack), f32x4.add(f32x4.abs(norm), v128.load(rowNorms + row * 4)));
    const upper = f32x4.add(f32x4.add(best, error), underflow);
    v128.store(labels + row * 4, label);
    v128.store(uppers + row * 4, upper);
    const margin = f32x4.sub(f32x4.sqrt(second), f32x4.sqrt(upper));
    const clear = f32x4.gt(margin, zero);
    v128.store(margins + row * 4, v128.and(margin, clear));
    found = inline.always(listFailures(clear, <i32>row, rows, found));
  }
  return found;
}

/** Appends the rows, of the four from `row`, whose lane is not set. Returns the list's new length. */
function listFailures(passed: v128, row: i32, rows: i32, length: i32): i32 {
  for (let lanes = i32x4.bitmask(passed) ^ 15; lanes !== 0; lanes &= lanes - 1) {
    if (row + ctz(lanes) < rows) store<i32>(list + <usize>(4 * length++), row + ctz(lanes));
  }
  return length;
}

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
  return inline.always(sumOfLanes(sums));
}
