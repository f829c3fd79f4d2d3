// The best way to part a column's categories in two; gaps count as one more category.
//
// For regression or two classes, the best subset is a cut in the order of the categories' means (Breiman et al.,
// 1984). For more classes no order is sure to hold it: a few categories are tried in every combination, and many are
// ordered along the first principal component of their class shares (Coppersmith, Hong and Hosking, 1999).
import {
  bucketCounts,
  bucketSums,
  directions,
  isListed,
  leftSums,
  mayFitNoise,
  presentLevels,
  subset,
  totals,
} from "./arrays";
import {
  accept,
  BEST_COST,
  CONSTANT,
  costOf,
  costsOf,
  GAP_BRANCH,
  LEFT_WEIGHT,
  LOST,
  NODE_COST,
  NODE_WEIGHT,
  OPTIMISM,
  tolerance,
  WON,
} from "./best-split";
import { clear, isRegression, sumBytes, width } from "./cases";
import { heldOutShare } from "./held-out-gain";
import { forgetLevels, keyOf, levelAt, present, setKey, sortLevels, sumOf, tally } from "./levels";
import { GAP } from "./ranks";

/** These have 511 ways to part. */
const MAX_EXHAUSTIVE_LEVELS = 10;
const POWER_ITERATIONS = 12;

let isExhaustive = false;
/** The subsets are numbered from 1. */
let step = 0;
let bestStep = 0;
let leftRows = 0;
let rivalCost: f64 = 0;
let rivalLeftWeight: f64 = 0;

export function trySubsets(column: i32, codes: usize, levels: i32): i32 {
  tally(codes, levels);
  bestStep = 0;
  // Joining rows never lowers a cost, so no subset can beat a branch for each level.
  let least: f64 = 0;
  for (let place = 0; place < present; place++) {
    least += f64x2.extract_lane(costsOf(bucketSums + levelAt(place) * sumBytes), 0);
  }
  if (present > 1 && least < load<f64>(BEST_COST)) {
    orderLevels();
    while (nextSubset()) offerSubset(costOf(leftSums));
  }
  return endSubsets(column, codes);
}

/** Starts on the subsets of the levels that were tallied. */
export function orderLevels(): void {
  inline.always(clear(leftSums, leftSums + sumBytes));
  step = bestStep = leftRows = 0;
  rivalCost = load<f64>(BEST_COST);
  rivalLeftWeight = load<f64>(LEFT_WEIGHT);
  const hasMeans = isRegression || width <= 2;
  isExhaustive = !hasMeans && present <= MAX_EXHAUSTIVE_LEVELS;
  for (let place = 0; hasMeans && place < present; place++) {
    const level = levelAt(place);
    const first = sumOf(level, 0);
    setKey(level, isRegression ? sumOf(level, 1) / first : first / (first + sumOf(level, 1)));
  }
  if (!hasMeans) sortLevels(presentLevels, present, false);
  if (isExhaustive) return;
  if (!hasMeans) scoreByPrincipalComponent();
  sortLevels(presentLevels, present, true);
}

/** Puts the next subset's sums in `leftSums`. In the order of the Gray code, each differs from the last by one level. */
export function nextSubset(): bool {
  if (++step >= (isExhaustive ? 1 << (present - 1) : present)) return false;
  const place = isExhaustive ? ctz(step) : step - 1;
  const direction = isLeft(step, place) ? 1 : -1;
  const level = levelAt(place);
  for (let slot: usize = 0; slot < width; slot++) {
    store<f64>(leftSums + slot * 8, load<f64>(leftSums + slot * 8) + <f64>direction * sumOf(level, slot));
  }
  leftRows += direction * load<i32>(bucketCounts + level * 4);
  return true;
}

export function offerSubset(cost: f64): void {
  if (cost < load<f64>(BEST_COST) && accept(cost, leftSums, leftRows, false)) bestStep = step;
}

function isLeft(number: i32, place: i32): bool {
  return isExhaustive ? (((number ^ (number >> 1)) >> place) & 1) !== 0 : place < number;
}

/** Says what came of the column. If it won, `subset` has the count and the levels of branch 0. */
export function endSubsets(column: i32, codes: usize): i32 {
  const outcome = bestStep > 0 && keepsSubset(column, codes) ? WON : present === 1 ? CONSTANT : LOST;
  forgetLevels();
  return outcome;
}

function keepsSubset(column: i32, codes: usize): bool {
  // The side without the gaps is listed, or else the lighter one. Every category that the node lacks joins the other.
  const hasGaps = load<i32>(bucketCounts) > 0;
  let listsLeft = 2 * load<f64>(LEFT_WEIGHT) <= load<f64>(NODE_WEIGHT);
  for (let place = 0; hasGaps && place < present; place++)
    if (levelAt(place) === 0) listsLeft = !isLeft(bestStep, place);
  for (let place = 0; place < present; place++)
    store<u8>(isListed + levelAt(place), <i32>(isLeft(bestStep, place) === listsLeft));
  let optimism: f64 = 0;
  if (load<u8>(mayFitNoise + column)) {
    optimism = (load<f64>(NODE_COST) - load<f64>(BEST_COST)) * (1 - heldOutShare(codes));
    store<f64>(BEST_COST, load<f64>(BEST_COST) + optimism);
    if (!(load<f64>(BEST_COST) < min(rivalCost, load<f64>(NODE_COST)) - tolerance)) {
      store<f64>(BEST_COST, rivalCost);
      store<f64>(LEFT_WEIGHT, rivalLeftWeight);
      return false;
    }
  }
  let count = 0;
  for (let place = 0; place < present; place++) {
    store<usize>(subset + count * 4, levelAt(place), 4);
    count += load<u8>(isListed + levelAt(place));
  }
  store<i32>(subset, count);
  store<f64>(OPTIMISM, optimism);
  store<f64>(GAP_BRANCH, hasGaps ? 1 : GAP);
  return true;
}

/** Keys each level by where its class shares lie along the direction in which they vary most, by power iteration. */
function scoreByPrincipalComponent(): void {
  const direction = directions;
  const next = direction + sumBytes;
  // Until the end, a level's key is its weight. The search starts from the level that pulls hardest.
  let hardest: f64 = -1;
  for (let place = 0; place < present; place++) {
    const level = levelAt(place);
    let weight: f64 = 0;
    for (let slot: usize = 0; slot < width; slot++) weight += sumOf(level, slot);
    setKey(level, weight);
    clear(next, next + sumBytes);
    addDeviation(next, level, 1);
    const pull = weight * deviationAlong(level, next);
    for (let at: usize = 0; pull > hardest && at < sumBytes; at += 8) store<f64>(direction + at, load<f64>(next + at));
    hardest = max(hardest, pull);
  }
  for (let round = 0; round < POWER_ITERATIONS; round++) {
    let squares: f64 = 0;
    for (let at = direction; at < next; at += 8) squares += load<f64>(at) * load<f64>(at);
    clear(next, next + sumBytes);
    for (let place = 0; squares > 0 && place < present; place++) {
      const level = levelAt(place);
      addDeviation(next, level, (keyOf(level) * deviationAlong(level, direction)) / sqrt(squares));
    }
    for (let at: usize = 0; at < sumBytes; at += 8) store<f64>(direction + at, load<f64>(next + at));
  }
  for (let place = 0; place < present; place++) setKey(levelAt(place), deviationAlong(levelAt(place), direction));
}

/** A class's share in the level, less its share in the node. */
function deviationOf(level: usize, slot: usize): f64 {
  return sumOf(level, slot) / keyOf(level) - load<f64>(totals + slot * 16, 8) / load<f64>(NODE_WEIGHT);
}

function deviationAlong(level: usize, direction: usize): f64 {
  let total: f64 = 0;
  for (let slot: usize = 0; slot < width; slot++) total += deviationOf(level, slot) * load<f64>(direction + slot * 8);
  return total;
}

function addDeviation(to: usize, level: usize, times: f64): void {
  for (let slot: usize = 0; slot < width; slot++) {
    store<f64>(to + slot * 8, load<f64>(to + slot * 8) + times * deviationOf(level, slot));
  }
}
