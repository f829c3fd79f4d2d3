// The bookkeeping of k-means' margins, for one chunk of rows. `drift` begins with that of label -1.
export let labels: usize;
export let expiry: usize;
export let drift: usize;
export let due: usize;
export let nearest: usize;
export let margins: usize;
export let movers: usize;
export let joined: usize;
export let left: usize;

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
      const label = labels + at;
      let reached = v128.load32_splat(ofLabel + load<usize>(label) * 4);
      reached = v128.load32_lane(ofLabel + load<usize>(label, 4) * 4, reached, 1);
      reached = v128.load32_lane(ofLabel + load<usize>(label, 8) * 4, reached, 2);
      reached = v128.load32_lane(ofLabel + load<usize>(label, 12) * 4, reached, 3);
      flags |= u64(i32x4.bitmask(f32x4.le(v128.load(expiry + at), reached))) << row;
    }
    flags &= u64.MAX_VALUE >> (64 - count);
    for (; flags !== 0; flags &= flags - 1, to += 4) store<i32>(to, first + block + <i32>ctz(flags));
  }
  return <i32>((to - due) >> 2);
}

/** Sets the expiry of the `count` rows at `rows` from their margins. Lists those that move, after the `moved` so far. */
export function record(rows: usize, count: i32, first: i32, moved: usize): usize {
  const roundDown: f32 = 0.9999997;
  for (let at: usize = 0; at < <usize>count * 4; at += 4) {
    const row = load<i32>(rows + at);
    const place = <usize>(row - first) * 4;
    const label = load<i32>(nearest + at);
    const former = load<i32>(labels + place);
    store<f32>(expiry + place, (load<f32>(drift + <usize>label * 4, 4) + load<f32>(margins + at)) * roundDown);
    if (label === former) continue;
    store<i32>(movers + moved * 4, row);
    store<i32>(joined + moved * 4, label);
    store<i32>(left + moved++ * 4, former);
  }
  return moved;
}
