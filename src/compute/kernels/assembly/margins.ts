// The bookkeeping of k-means' margins, for one chunk of rows. `drift` is indexed by label, from -1.

/** Lists the rows whose cluster has drifted as far as their expiry, counted from `first`, and returns how many. */
export function listDue(labels: usize, expiry: usize, rows: i32, drift: usize, first: i32, due: usize): i32 {
  v128.store(labels + <usize>rows * 4, i32x4.splat(0)); // The last four rows may run over.
  let to = due;
  // Flags are gathered into a word first, since a branch for each row would be unpredictable.
  for (let block = 0; block < rows; block += 64) {
    let flags: u64 = 0;
    const count = min(64, rows - block);
    for (let row = 0; row < count; row += 4) {
      const at = <usize>(block + row) * 4;
      let reached = v128.load32_splat(drift + load<usize>(labels + at) * 4);
      reached = v128.load32_lane(drift + load<usize>(labels + at, 4) * 4, reached, 1);
      reached = v128.load32_lane(drift + load<usize>(labels + at, 8) * 4, reached, 2);
      reached = v128.load32_lane(drift + load<usize>(labels + at, 12) * 4, reached, 3);
      flags |= u64(i32x4.bitmask(f32x4.le(v128.load(expiry + at), reached))) << row;
    }
    flags &= u64.MAX_VALUE >> (64 - count);
    for (; flags !== 0; flags &= flags - 1, to += 4) store<i32>(to, first + block + <i32>ctz(flags));
  }
  return <i32>((to - due) >> 2);
}

/** Sets the listed rows' expiry from their new margins. Lists those whose label changes, and returns how many. */
export function record(
  due: usize,
  count: i32,
  first: i32,
  nearest: usize,
  margins: usize,
  drift: usize,
  labels: usize,
  expiry: usize,
  movers: usize,
  joined: usize,
  left: usize,
): i32 {
  const roundDown: f32 = 0.9999997;
  let moved: usize = 0;
  for (let at: usize = 0; at < <usize>count * 4; at += 4) {
    const row = load<i32>(due + at);
    const place = <usize>(row - first) * 4;
    const label = load<i32>(nearest + at);
    const former = load<i32>(labels + place);
    store<f32>(expiry + place, (load<f32>(drift + <usize>label * 4) + load<f32>(margins + at)) * roundDown);
    if (label === former) continue;
    store<i32>(movers + moved, row);
    store<i32>(joined + moved, label);
    store<i32>(left + moved, former);
    moved += 4;
  }
  return <i32>(moved >> 2);
}
