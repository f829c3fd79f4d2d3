// Which rows of a chunk have used up their margin in k-means. `drift` begins with that of label -1.
export let labels: usize;
export let expiry: usize;
export let drift: usize;
export let due: usize;

/** Lists the rows whose cluster has drifted as far as their expiry, counted from `first`, and returns how many. */
export function listDue(rows: i32, first: i32): i32 {
  const ofLabel = drift + 4;
  v128.store(labels + <usize>rows * 4, i32x4.splat(0)); // The last four rows may run over.
  let to = due;
  // Flags are gathered into a word first, since a branch for each row would be unpredictable.
  for (let block = 0; block < rows; block += 64) {
    let flags: u64 = 0;
    const count = min(64, rows - block);
    for (let row = 0; row < count; row += 4) {
      const at = <usize>(block + row) * 4;
      let reached = v128.load32_splat(ofLabel + load<usize>(labels + at) * 4);
      reached = v128.load32_lane(ofLabel + load<usize>(labels + at, 4) * 4, reached, 1);
      reached = v128.load32_lane(ofLabel + load<usize>(labels + at, 8) * 4, reached, 2);
      reached = v128.load32_lane(ofLabel + load<usize>(labels + at, 12) * 4, reached, 3);
      flags |= u64(i32x4.bitmask(f32x4.le(v128.load(expiry + at), reached))) << row;
    }
    flags &= u64.MAX_VALUE >> (64 - count);
    for (; flags !== 0; flags &= flags - 1, to += 4) store<i32>(to, first + block + <i32>ctz(flags));
  }
  return <i32>((to - due) >> 2);
}
