// How much of a subset's gain would hold for new rows.
//
// A category joins the side that its own rows' targets are nearer to, so with few rows to a category each row chooses
// its own side, and the best of 2ᵏ subsets gains a lot even on noise. So leave each row out in turn: it goes where the
// rest of its category would, or with the unseen categories if it was the only one. With a and b the sides' means and
// μ the node's, the fall in squared error is
//
//     Σ w (a − b)·(y − μ) over the rows on side a,
//
// and the same sum over the rows that would go there when left out is about 0 for noise. The share that is left is the
// share of the gain that holds. A class is a 0/1 vector, whose squared error is the Gini impurity.
import { directions, isListed, levelKeys } from "./arrays";
import { isBoosted, NODE_WEIGHT } from "./best-split";
import { CASE_BYTES, cases, deviationOf, isRegression, rowCount, slotOf, sumBytes, width } from "./cases";
import { levelAt, present, setKey, sumOf } from "./levels";
import { GAP } from "./ranks";

/** On noise, the share for k categories strays from 0 by about 1 / √k. It counts beyond this many times that. */
const CHANCE_DEVIATIONS: f64 = 2;
/** This much always counts, or a node with few categories left could never be split. */
const CLEAR_SHARE = 0.5;
/** A margin below this share of |a − b|² is only rounding: the rest of the category is undecided, or there is none. */
const ROUNDING = 1e-9;

/** That share, from 0 to 1, where side a has the levels that are listed. `codes` has each row's category. */
export function heldOutShare(codes: usize): f64 {
  const slots: usize = isRegression ? 1 : width;
  // This holds a, and then a − b.
  const apart = directions;
  const b = apart + sumBytes;
  const weightOfA = average(1, slots, apart);
  const shareOfB = average(0, slots, b) / load<f64>(NODE_WEIGHT);
  let squaredDistance: f64 = 0;
  let middle: f64 = 0;
  for (let at: usize = 0; at < slots * 8; at += 8) {
    const difference = load<f64>(apart + at) - load<f64>(b + at);
    squaredDistance += difference * difference;
    middle += (difference * (load<f64>(apart + at) + load<f64>(b + at))) / 2;
    store<f64>(apart + at, difference);
  }
  // A level's key becomes Σ w (a − b)·(y − (a + b) / 2), which is positive if its rows are nearer to a.
  for (let place = 0; place < present; place++) {
    const level = levelAt(place);
    let margin: f64 = 0;
    for (let slot: usize = 0; slot < slots; slot++) {
      margin += load<f64>(apart + slot * 8) * targetOf(level, slot) - middle * sumOf(level, slot);
    }
    setKey(level, margin);
  }

  const meanMargin = squaredDistance * (0.5 - shareOfB);
  const margins = levelKeys - GAP * 8;
  let heldOutGain: f64 = 0;
  for (let row = cases, end = codes + rowCount * 4; codes < end; row += CASE_BYTES, codes += 4) {
    const weight = load<f64>(row);
    const margin =
      (isRegression ? load<f64>(apart) * deviationOf(row) : load<f64>(apart + slotOf(false, row))) - middle;
    const wouldBeListed = load<f64>(margins + load<i32>(codes) * 8) > weight * (margin + ROUNDING * squaredDistance);
    heldOutGain += <f64>(<i32>wouldBeListed) * weight * (margin - meanMargin);
  }
  const share = min(heldOutGain / (squaredDistance * weightOfA * shareOfB), 1);
  // Boosting trusts a tree as far as it fits the training rows, so the part that does not hold also does harm.
  if (isBoosted) return share > 0.5 ? 2 * share - 1 : 0;
  return share > min(CHANCE_DEVIATIONS / sqrt(<f64>present), CLEAR_SHARE) ? share : 0;
}

/** A level's sum of w y. For a class, that is its sum of w. */
function targetOf(level: usize, slot: usize): f64 {
  return sumOf(level, isRegression ? 1 : slot);
}

/** Fills in the mean of one side's rows, and returns their weight. */
function average(listed: i32, slots: usize, mean: usize): f64 {
  let weight: f64 = 0;
  for (let slot: usize = 0; slot < slots; slot++) {
    let sum: f64 = 0;
    for (let place = 0; place < present; place++) {
      if (<i32>load<u8>(isListed + levelAt(place)) !== listed) continue;
      sum += targetOf(levelAt(place), slot);
      weight += sumOf(levelAt(place), slot);
    }
    store<f64>(mean + slot * 8, sum);
  }
  for (let at = mean; at < mean + slots * 8; at += 8) store<f64>(at, load<f64>(at) / weight);
  return weight;
}
