// Passes over the rows of a table of distances. See hierarchical/fast/table-rows.ts.

/** By cluster: its size, or 0 if it is gone; the address of its row; and the time at which that was written. */
export let sizes: usize;
export let rows: usize;
export let written: usize;
/** The clusters that have rows, oldest first. */
export let held: usize;
/** Points, and the distances that were measured to them. */
export let lone: usize;
export let measured: usize;

/** Copies a cluster's distances into its row from the rows written after `since`. Their waits for memory overlap. */
export function update(cluster: usize, count: usize, since: i32): void {
  const row = load<usize>(rows + cluster * 4);
  for (let at = held + count * 4; at > held; at -= 4) {
    const other = load<usize>(at - 4);
    if (load<i32>(written + other * 4) <= since) return;
    store<f64>(row + other * 8, load<f64>(load<usize>(rows + other * 4) + cluster * 8));
  }
}

/** Puts what was measured in a row. Four places are looked up at once: a store to an unknown one holds back later loads. */
export function spread(row: usize, count: usize): void {
  let from = measured;
  let at = lone;
  for (const end = at + (count & ~3) * 4; at < end; at += 16, from += 32) {
    const places = i32x4.add(i32x4.shl(v128.load(at), 3), i32x4.splat(<i32>row));
    store<f64>(i32x4.extract_lane(places, 0), load<f64>(from));
    store<f64>(i32x4.extract_lane(places, 1), load<f64>(from, 8));
    store<f64>(i32x4.extract_lane(places, 2), load<f64>(from, 16));
    store<f64>(i32x4.extract_lane(places, 3), load<f64>(from, 24));
  }
  for (; at < lone + count * 4; at += 4, from += 8) store<f64>(row + load<usize>(at) * 8, load<f64>(from));
}

/** The lowest of the nearest clusters from `first` up to `end`, unless `rival` is as near. It reads three cells more. */
export function nearest(row: usize, first: usize, end: usize, rival: usize): usize {
  const live = sizes;
  let least = v128.load64_splat(row + rival * 8);
  for (let at = first * 8; at < end * 8; at += 32) {
    const low = inline.always(nearer(row + at, live + at, least));
    if (!v128.any_true(v128.or(low, inline.always(nearer(row + at + 16, live + at + 16, least))))) continue;
    for (let cell = at; cell < at + 32; cell += 8) {
      if (load<f64>(live + cell) > 0 && load<f64>(row + cell) < load<f64>(row + rival * 8)) rival = cell >> 3;
    }
    least = v128.load64_splat(row + rival * 8);
  }
  return rival;
}

function nearer(cells: usize, live: usize, least: v128): v128 {
  return v128.and(f64x2.lt(v128.load(cells), least), f64x2.gt(v128.load(live), f64x2.splat(0)));
}

/** Average linkage's `mergedDistance`, or else complete linkage's, for clusters of sizes `a` and `b`. */
export function merge(gone: usize, kept: usize, first: usize, end: usize, a: f64, b: f64, isAverage: bool): void {
  const goneSize = f64x2.splat(a);
  const keptSize = f64x2.splat(b);
  const both = f64x2.splat(a + b);
  for (let at = first * 8; at < end * 8; at += 16) {
    const ac = v128.load(gone + at);
    const bc = v128.load(kept + at);
    if (isAverage) v128.store(kept + at, f64x2.div(f64x2.add(f64x2.mul(goneSize, ac), f64x2.mul(keptSize, bc)), both));
    else v128.store(kept + at, f64x2.pmax(ac, bc));
  }
}
