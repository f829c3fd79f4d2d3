// The node's rows summed by category. A category's level is its code less GAP, so that gaps are one more, and its sums
// are in the bucket of that number.
import { bucketCounts, bucketSums, isListed, levelKeys, presentLevels, spareCases, spareRanks, totals } from "./arrays";
import { dealRows, emptyBits } from "./buckets";
import { cases, clear, isRegression, rowCount, sumBytes, width } from "./cases";
import { GAP, isCrowded, pickOut } from "./ranks";

/** How many are listed in `presentLevels`. */
export let present = 0;

export function levelAt(place: i32): usize {
  return load<usize>(presentLevels + place * 4);
}

export function sumOf(level: usize, slot: usize): f64 {
  return load<f64>(bucketSums + level * sumBytes + slot * 8);
}

export function keyOf(level: usize): f64 {
  return load<f64>(levelKeys + level * 8);
}

export function setKey(level: usize, key: f64): void {
  store<f64>(levelKeys + level * 8, key);
}

/** For a column that has so many `levels`. */
export function tally(codes: usize, levels: i32): void {
  // Additions to one level wait for each other, so a crowded one is found by subtraction.
  const first = load<i32>(codes);
  const others = inline.always(isCrowded(codes, first)) ? pickOut(codes, rowCount, first + 1, -2) : rowCount;
  if (others === rowCount) dealRows(codes, cases, rowCount, GAP, 0);
  else dealRows(spareRanks, spareCases, others, GAP, 0);
  const crowd = <usize>(first - GAP);
  if (others < rowCount) store<i32>(bucketCounts + crowd * 4, rowCount - others);
  inline.always(listPresent(codes, levels));
  for (let slot: usize = 0; others < rowCount && slot < width; slot++) {
    let rest = load<f64>(totals + slot * 16, 8);
    for (let place = 0; place < present; place++) rest -= sumOf(levelAt(place), slot);
    store<f64>(bucketSums + crowd * sumBytes + slot * 8, isRegression ? rest : max(rest, 0));
  }
}

/** From the counts, sixteen at a time, or from the rows if that is shorter. */
function listPresent(codes: usize, levels: i32): void {
  let end = presentLevels;
  if (levels < 32 * rowCount) {
    for (let first = 0; first < levels; first += 16) {
      let bits = <i32>inline.always(emptyBits(bucketCounts + first * 4)) ^ 0xffff;
      for (; bits !== 0; bits &= bits - 1, end += 4) store<i32>(end, first + ctz(bits));
    }
  } else {
    for (let at = 0; at < rowCount; at++) {
      const level = load<i32>(codes + at * 4) - GAP;
      store<i32>(end, level);
      end += 4 - 4 * <usize>load<u8>(isListed + level);
      store<u8>(isListed + level, 1);
    }
    for (let at = presentLevels; at < end; at += 4) store<u8>(isListed + load<usize>(at), 0);
  }
  present = <i32>(end - presentLevels) >> 2;
}

/** Leaves all zeros, as the next search expects. */
export function forgetLevels(): void {
  for (let place = 0; place < present; place++) {
    const level = levelAt(place);
    store<i32>(bucketCounts + level * 4, 0);
    store<u8>(isListed + level, 0);
    inline.always(clear(bucketSums + level * sumBytes, bucketSums + (level + 1) * sumBytes));
  }
}

/** Shell's sort: by key if `byKey`, and then by level. */
export function sortLevels(list: usize, count: i32, byKey: bool): void {
  for (let step = count; step > 1; ) {
    step = step < 16 ? 1 : (step / 3) | 1;
    for (let next = step; next < count; next++) {
      const level = load<usize>(list + next * 4);
      const key = keyOf(level);
      let at = next;
      for (; at >= step; at -= step) {
        const other = load<usize>(list + (at - step) * 4);
        if (byKey && keyOf(other) !== key ? !(keyOf(other) > key) : other < level) break;
        store<usize>(list + at * 4, other);
      }
      store<usize>(list + at * 4, level);
    }
  }
}
