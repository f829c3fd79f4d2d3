// What trees/fast/split-finder.ts asks of a node: sum it up, try a column, and part its rows. split-workspace.ts, beside
// it, lays out the memory, and splits/cut-search.ts finds the thresholds.
import { levelCounts, levelStarts, levelSums, presentLevels, spareCases, spareRanks, totals } from "./splits/arrays";
import { CUT, costsOf, RANK_ABOVE, RANK_BELOW } from "./splits/best-split";
import { addCase, CASE_BYTES, cases, clear, gather, isRegression, rowCount, width } from "./splits/cases";
import { offerCuts } from "./splits/cut-search";
import { GAP, highest, isCrowded, lowest, measure, measureAround, pickOut } from "./splits/ranks";

export * from "./splits/arrays";
export { accept, begin, useCriterion } from "./splits/best-split";
export { addRow, enter, gather, nodeMean, partition, useClasses } from "./splits/cases";

// These match trees/fast/split-workspace.ts.
const WON = 1;
const CONSTANT = 2;

/** Tries the thresholds of the node's ranks, which are gathered first if their `column` is given. */
export function tryCuts(column: usize, ranks: usize): i32 {
  if (column) inline.always(gather(column, ranks));
  const hasGaps = inline.always(measure(ranks, rowCount));
  if (hasGaps ? highest === GAP : lowest === highest) return CONSTANT;
  return inline.always(offerCuts(ranks, hasGaps)) ? WON : 0;
}

/** Finds the node's ranks on either side of the best cut. */
export function findNeighbours(ranks: usize): void {
  inline.always(measureAround(ranks, <i32>load<f64>(CUT)));
  store<f64>(RANK_BELOW, lowest);
  store<f64>(RANK_ABOVE, highest);
}

/**
 * Sums the rows by level, which is a category's code less GAP, and returns how many levels are present. It lists those,
 * and for each writes its rows to `counts`, which must hold zeros, and where its sums start to `starts`.
 */
export function tally(codes: usize): i32 {
  const counts = levelCounts;
  const starts = levelStarts;
  const sums = levelSums;
  let rows = cases;
  const bytes = width * 8;
  // Additions to one level wait for each other, so a crowded one is found by subtraction.
  const crowded = load<i32>(codes);
  const list = inline.always(isCrowded(codes, crowded));
  const count = list ? pickOut(codes, rowCount, crowded + 1, -2) : rowCount;
  let present: usize = 0;
  if (list) {
    inline.always(openLevel(crowded - GAP, present++));
    store<i32>(counts + (crowded - GAP) * 4, rowCount - count);
    codes = spareRanks;
    rows = spareCases;
  }
  for (let at: usize = 0; at < <usize>count * 4; at += 4) {
    const level = load<i32>(codes + at) - GAP;
    const before = load<i32>(counts + level * 4);
    if (before === 0) inline.always(openLevel(level, present++));
    store<i32>(counts + level * 4, before + 1);
    inline.always(addCase(isRegression, rows + at * (CASE_BYTES / 4), sums + load<usize>(starts + level * 4) * 8));
  }
  for (let at: usize = 0; list && at < bytes; at += 8) {
    let rest = load<f64>(totals + 2 * at, 8);
    for (let other: usize = 1; other < present; other++) rest -= load<f64>(sums + other * bytes + at);
    store<f64>(sums + at, isRegression ? rest : max(rest, 0));
  }
  return <i32>present;
}

function openLevel(level: i32, place: usize): void {
  inline.always(clear(levelSums + place * width * 8, levelSums + (place + 1) * width * 8));
  store<usize>(levelStarts + level * 4, place * width);
  store<i32>(presentLevels + place * 4, level);
}

/** With each of these levels in a branch of its own. Joining rows never lowers a cost, so no subset can do better. */
export function costApart(sums: usize, levels: i32): f64 {
  let cost: f64 = 0;
  for (let at = sums; levels > 0; levels--, at += width * 8) cost += f64x2.extract_lane(costsOf(at), 0);
  return cost;
}

/** Of both sides of the split that has these sums on its left. */
export function costOf(sums: usize): f64 {
  const costs = costsOf(sums);
  return f64x2.extract_lane(costs, 0) + f64x2.extract_lane(costs, 1);
}
