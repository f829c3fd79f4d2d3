// What trees/fast/split-finder.ts asks of a node: sum it up, try a column, and part its rows. split-workspace.ts, beside
// it, lays out the memory, and shared/cut-search.ts finds the thresholds.
import { costsOf, HIGHEST, LOWEST, OCCUPIED, RANK_ABOVE } from "./shared/best-split";
import { addCase, CASE_BYTES, cases, isRegression, rowCount, totals, width } from "./shared/cases";
import { searchColumn } from "./shared/cut-search";
import { isCrowded, listed, listOthers } from "./shared/narrow-search";
import { clear, greatest, leastUnsigned, replace } from "./shared/ranks";

export { accept, begin, useCriterion } from "./shared/best-split";
export { addRow, enter, gather, gatherBins, nodeMean, partition, useCases } from "./shared/cases";
export { useLists } from "./shared/cut-search";
export { useTallies } from "./shared/narrow-search";

const GAP = -1;

/**
 * Sums the rows by level, which is a category's code less GAP, and returns how many levels are present. It lists those,
 * and for each writes its rows to `counts`, which must hold zeros, and where its sums start to `starts`.
 */
export function tally(codes: usize, levels: usize, counts: usize, starts: usize, sums: usize): i32 {
  const rows = cases;
  const bytes = width * 8;
  // Additions to one level wait for each other, so a crowded one is found by subtraction.
  const crowded = load<i32>(codes);
  const list = inline.always(isCrowded(codes, crowded)) ? listed : 0;
  const count = list ? (listOthers(codes, crowded) - list) >> 2 : <usize>rowCount;
  let present: usize = 0;
  if (list) {
    inline.always(openLevel(crowded - GAP, present++, levels, starts, sums));
    store<i32>(counts + (crowded - GAP) * 4, rowCount - <i32>count);
  }
  for (let entry: usize = 0; entry < count; entry++) {
    const at = list ? load<usize>(list + entry * 4) : entry * 4;
    const level = load<i32>(codes + at) - GAP;
    const before = load<i32>(counts + level * 4);
    if (before === 0) inline.always(openLevel(level, present++, levels, starts, sums));
    store<i32>(counts + level * 4, before + 1);
    inline.always(addCase(isRegression, rows + at * (CASE_BYTES / 4), sums + load<usize>(starts + level * 4) * 8));
  }
  for (let at: usize = 0; list && at < bytes; at += 8) {
    let rest = load<f64>(totals + 2 * at, 8);
    for (let other: usize = 1; other < present; other++) rest -= load<f64>(sums + other * bytes + at);
    store<f64>(sums + at, isRegression ? rest : max(rest, 0));
  }
  store<f64>(OCCUPIED, <i32>present);
  return <i32>present;
}

function openLevel(level: i32, place: usize, levels: usize, starts: usize, sums: usize): void {
  inline.always(clear(sums + place * width * 8, sums + (place + 1) * width * 8));
  store<usize>(starts + level * 4, place * width);
  store<i32>(levels + place * 4, level);
}

/** With each of these levels in a branch of its own. Joining rows never lowers a cost, so no subset can do better. */
export function costApart(sums: usize, levels: i32): f64 {
  let cost: f64 = 0;
  for (let at = sums; levels > 0; levels--, at += width * 8) cost += f64x2.extract_lane(costsOf(at), 0);
  return cost;
}

/** Lists the positions that have this rank, and counts them. */
export function positionsOf(ranks: usize, rank: i32, list: usize): i32 {
  const sought = i32x4.splat(rank);
  let end = list;
  v128.store(ranks + rowCount * 4, i32x4.splat(GAP));
  for (let position = 0; position < rowCount; position += 4) {
    let bits = i32x4.bitmask(i32x4.eq(v128.load(ranks + position * 4), sought));
    for (; bits !== 0; bits &= bits - 1, end += 4) store<i32>(end, position + ctz(bits));
  }
  return <i32>(end - list) >> 2;
}

/** Of both sides of the split that has these sums on its left. */
export function costOf(sums: usize): f64 {
  const costs = costsOf(sums);
  return f64x2.extract_lane(costs, 0) + f64x2.extract_lane(costs, 1);
}

/**
 * Whether a cut of these ranks is the new best. Gaps are ranked above everything, which includes having them on the
 * right alone, and then below everything. The three entries after the ranks are overwritten.
 */
export function offerCuts(ranks: usize): bool {
  const end = ranks + rowCount * 4;
  for (let at = end; at < end + 12; at += 4) store<i32>(at, load<i32>(ranks));
  let lows = v128.load(ranks);
  let highs = lows;
  let gaps = lows;
  for (let at = ranks; at < end; at += 16) {
    lows = i32x4.min_u(lows, v128.load(at));
    highs = i32x4.max_s(highs, v128.load(at));
    gaps = v128.or(gaps, v128.load(at));
  }
  const low = inline.always(leastUnsigned(lows));
  const high = inline.always(greatest(highs));
  store<f64>(LOWEST, low);
  store<f64>(HIGHEST, high);
  store<f64>(OCCUPIED, 1 + <i32>(low < high));
  if (i32x4.bitmask(gaps) === 0) return low < high && searchColumn(ranks, low, high, GAP);
  if (high === GAP) return false;
  replace(ranks, end, GAP, high + 1);
  const wonOnRight = searchColumn(ranks, low, high + 1, 1);
  if (wonOnRight && load<f64>(RANK_ABOVE) > high) store<f64>(RANK_ABOVE, Infinity);
  replace(ranks, end, high + 1, low - 1);
  return searchColumn(ranks, low - 1, high, 0) || wonOnRight;
}
