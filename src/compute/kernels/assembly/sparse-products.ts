// Products of compressed rows with dense vectors, interleaved: a panel of four, or a table of any multiple of four.
// `starts` says where in `indices` and `values` each row begins.

/** out = rows × table: `width` numbers for each row. Returns the least of 0 and the rows' values. */
export function gather(
  starts: usize,
  rows: i32,
  indices: usize,
  values: usize,
  table: usize,
  width: i32,
  out: usize,
): f64 {
  const bytes = <usize>width * 8;
  let least = f64x2.splat(0);
  for (const end = starts + <usize>rows * 4; starts < end; starts += 4, out += bytes) {
    const first = indices + load<usize>(starts) * 4;
    const last = indices + load<usize>(starts, 4) * 4;
    const cells = values + load<usize>(starts) * 8;
    for (let at: usize = 0; at < bytes; at += 64) {
      if (at + 64 <= bytes)
        least = inline.always(gatherRow(true, first, last, cells, table + at, bytes, out + at, least));
      else least = inline.always(gatherRow(false, first, last, cells, table + at, bytes, out + at, least));
    }
  }
  return f64x2.extract_lane(least, 0);
}

/** One row against `eight` vectors, or four. */
function gatherRow(
  eight: bool,
  index: usize,
  last: usize,
  cell: usize,
  table: usize,
  bytes: usize,
  out: usize,
  least: v128,
): v128 {
  let a = f64x2.splat(0);
  let b = a;
  let c = a;
  let d = a;
  for (; index < last; index += 4, cell += 8) {
    const line = table + load<usize>(index) * bytes;
    const value = v128.load64_splat(cell);
    least = f64x2.pmin(least, value);
    a = f64x2.add(a, f64x2.mul(value, v128.load(line)));
    b = f64x2.add(b, f64x2.mul(value, v128.load(line, 16)));
    if (!eight) continue;
    c = f64x2.add(c, f64x2.mul(value, v128.load(line, 32)));
    d = f64x2.add(d, f64x2.mul(value, v128.load(line, 48)));
  }
  v128.store(out, a);
  v128.store(out, b, 16);
  if (!eight) return least;
  v128.store(out, c, 32);
  v128.store(out, d, 48);
  return least;
}
