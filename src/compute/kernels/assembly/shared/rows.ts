// One row of a matrix with a dense vector, in float64. Sparse row r has the cells from starts[r] up to starts[r + 1].

export function sparseDot(starts: usize, columns: usize, cells: usize, row: i32, vector: usize): f64 {
  const end = columns + load<usize>(starts + <usize>row * 4, 4) * 4;
  cells += load<usize>(starts + <usize>row * 4) * 8;
  columns += load<usize>(starts + <usize>row * 4) * 4;
  let low = f64x2.splat(0);
  let high = low;
  for (; columns + 12 < end; columns += 16, cells += 32) {
    low = plus(low, v128.load(cells), twoOf(vector, load<usize>(columns) * 8, load<usize>(columns, 4) * 8));
    high = plus(high, v128.load(cells, 16), twoOf(vector, load<usize>(columns, 8) * 8, load<usize>(columns, 12) * 8));
  }
  for (; columns < end; columns += 4, cells += 8) {
    low = plus(low, v128.load64_zero(cells), v128.load64_zero(vector + load<usize>(columns) * 8));
  }
  const sums = f64x2.add(low, high);
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
}

/** Adds factor × the row to the vector. Unless `scales` is -1, each cell is multiplied by that of its column too. */
export function sparseAdd(
  starts: usize,
  columns: usize,
  cells: usize,
  row: i32,
  factor: f64,
  scales: i32,
  vector: usize,
): void {
  const end = columns + load<usize>(starts + <usize>row * 4, 4) * 4;
  cells += load<usize>(starts + <usize>row * 4) * 8;
  columns += load<usize>(starts + <usize>row * 4) * 4;
  const factors = f64x2.splat(factor);
  // A load may have to wait until the addresses of all earlier stores are known, so four are found at once.
  for (; columns + 12 < end; columns += 16, cells += 32) {
    const a = load<usize>(columns) * 8;
    const b = load<usize>(columns, 4) * 8;
    const c = load<usize>(columns, 8) * 8;
    const d = load<usize>(columns, 12) * 8;
    inline.always(addTwo(f64x2.mul(factors, v128.load(cells)), a, b, scales, vector));
    inline.always(addTwo(f64x2.mul(factors, v128.load(cells, 16)), c, d, scales, vector));
  }
  for (; columns < end; columns += 4, cells += 8) {
    const at = load<usize>(columns) * 8;
    inline.always(addTwo(f64x2.mul(factors, v128.load64_splat(cells)), at, at, scales, vector));
  }
}

function twoOf(vector: usize, first: usize, second: usize): v128 {
  return v128.load64_lane(vector + second, v128.load64_zero(vector + first), 1);
}

/** If the two places are one, it gets one of the terms. */
function addTwo(terms: v128, first: usize, second: usize, scales: i32, vector: usize): void {
  const sums = f64x2.add(
    twoOf(vector, first, second),
    scales < 0 ? terms : f64x2.mul(terms, twoOf(scales, first, second)),
  );
  v128.store64_lane(vector + first, sums, 0);
  v128.store64_lane(vector + second, sums, 1);
}

/** It may run one past the end. */
export function denseAddScaled(cells: usize, length: i32, factor: f64, scales: usize, vector: usize): void {
  for (let at: usize = 0, factors = f64x2.splat(factor); at < <usize>length * 8; at += 16) {
    v128.store(
      vector + at,
      plus(v128.load(vector + at), factors, f64x2.mul(v128.load(cells + at), v128.load(scales + at))),
    );
  }
}

export function denseDot(cells: usize, length: i32, vector: usize): f64 {
  let low = f64x2.splat(0);
  let high = low;
  let at: usize = 0;
  for (const end = <usize>(length & ~3) * 8; at < end; at += 32) {
    low = f64x2.add(low, f64x2.mul(v128.load(cells + at), v128.load(vector + at)));
    high = f64x2.add(high, f64x2.mul(v128.load(cells + at, 16), v128.load(vector + at, 16)));
  }
  for (; at < <usize>length * 8; at += 8) low = plus(low, v128.load64_zero(cells + at), v128.load64_zero(vector + at));
  const sums = f64x2.add(low, high);
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
}

export function denseAdd(cells: usize, length: i32, factor: f64, vector: usize): void {
  const factors = f64x2.splat(factor);
  let at: usize = 0;
  for (const end = <usize>(length & ~3) * 8; at < end; at += 32) {
    const to = vector + at;
    v128.store(to, f64x2.add(v128.load(to), f64x2.mul(factors, v128.load(cells + at))));
    v128.store(to, f64x2.add(v128.load(to, 16), f64x2.mul(factors, v128.load(cells + at, 16))), 16);
  }
  for (; at < <usize>length * 8; at += 8)
    store<f64>(vector + at, load<f64>(vector + at) + factor * load<f64>(cells + at));
}

// A tile of dense rows, `cols` long and end to end. They are taken four at a time, which shares each load of the
// vector, so the tile has room for up to three more.

/** out[row] = row · vector + offset. */
export function tileDots(tile: usize, rows: i32, cols: i32, vector: usize, offset: f64, out: usize): void {
  const rowBytes = <usize>cols * 8;
  const paired = rowBytes & ~15;
  for (const end = out + <usize>rows * 8; out < end; out += 32, tile += rowBytes * 4) {
    const second = tile + rowBytes;
    const third = second + rowBytes;
    const fourth = third + rowBytes;
    let a = f64x2(offset, 0);
    let b = a;
    let c = a;
    let d = a;
    for (let at: usize = 0; at < paired; at += 16) {
      const pair = v128.load(vector + at);
      a = plus(a, pair, v128.load(tile + at));
      b = plus(b, pair, v128.load(second + at));
      c = plus(c, pair, v128.load(third + at));
      d = plus(d, pair, v128.load(fourth + at));
    }
    if (paired < rowBytes) {
      const last = v128.load64_zero(vector + paired);
      a = plus(a, last, v128.load64_zero(tile + paired));
      b = plus(b, last, v128.load64_zero(second + paired));
      c = plus(c, last, v128.load64_zero(third + paired));
      d = plus(d, last, v128.load64_zero(fourth + paired));
    }
    v128.store(out, f64x2.add(f64x2.shuffle(a, b, 0, 2), f64x2.shuffle(a, b, 1, 3)));
    v128.store(out, f64x2.add(f64x2.shuffle(c, d, 0, 2), f64x2.shuffle(c, d, 1, 3)), 16);
  }
}

/** Adds Σ factor × row to the vector, and returns Σ factor. */
export function tileAdd(tile: usize, rows: i32, cols: i32, factors: usize, vector: usize): f64 {
  const rowBytes = <usize>cols * 8;
  const paired = rowBytes & ~15;
  const end = factors + <usize>rows * 8;
  let total: f64 = 0;
  for (; factors + 24 < end; factors += 32, tile += rowBytes * 4) {
    const second = tile + rowBytes;
    const third = second + rowBytes;
    const fourth = third + rowBytes;
    const a = v128.load64_splat(factors);
    const b = v128.load64_splat(factors, 8);
    const c = v128.load64_splat(factors, 16);
    const d = v128.load64_splat(factors, 24);
    for (let at: usize = 0; at < rowBytes; at += 16) {
      const upper = plus(f64x2.mul(a, v128.load(tile + at)), b, v128.load(second + at));
      const lower = plus(f64x2.mul(c, v128.load(third + at)), d, v128.load(fourth + at));
      const sums = f64x2.add(v128.load(vector + at), f64x2.add(upper, lower));
      if (at < paired) v128.store(vector + at, sums);
      else store<f64>(vector + at, f64x2.extract_lane(sums, 0));
    }
    total += f64x2.extract_lane(f64x2.add(f64x2.add(a, b), f64x2.add(c, d)), 0);
  }
  for (; factors < end; factors += 8, tile += rowBytes) {
    denseAdd(tile, cols, load<f64>(factors), vector);
    total += load<f64>(factors);
  }
  return total;
}

export function square(values: usize, count: i32): void {
  for (const end = values + <usize>(count & ~1) * 8; values < end; values += 16) {
    v128.store(values, f64x2.mul(v128.load(values), v128.load(values)));
  }
  if (count & 1) store<f64>(values, load<f64>(values) * load<f64>(values));
}

function plus(total: v128, a: v128, b: v128): v128 {
  return f64x2.add(total, f64x2.mul(a, b));
}
