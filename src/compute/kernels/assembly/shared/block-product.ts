// The 4 x 4 block of dot products that every dense product is made of. Its sixteen sums stay in registers.

/**
 * Four vectors against a `whole` panel, or its first two vectors. The four start `gap` bytes apart and advance by
 * `step` bytes up to `end`, so they may be a panel too, or four rows. The block's rows lie `outBytes` apart from `out`,
 * and are added to or else written over. If `short`, each lane is a pair of 16-bit integers, and a panel has eight.
 * Inline it, so that the flags cost nothing.
 */
export function blockProduct(
  whole: bool,
  adds: bool,
  at: usize,
  end: usize,
  gap: usize,
  step: usize,
  panel: usize,
  out: usize,
  outBytes: usize,
  short: bool = false,
): void {
  let a0 = f64x2.splat(0);
  let a1 = a0;
  let b0 = a0;
  let b1 = a0;
  let c0 = a0;
  let c1 = a0;
  let d0 = a0;
  let d1 = a0;
  for (; at < end; at += step, panel += 32) {
    const low = v128.load(panel);
    const high = whole ? v128.load(panel, 16) : low;
    let x = short ? v128.load32_splat(at) : v128.load64_splat(at);
    a0 = inline.always(addProduct(short, a0, x, low));
    a1 = inline.always(addProduct(short, a1, x, high));
    x = short ? v128.load32_splat(at + gap) : v128.load64_splat(at + gap);
    b0 = inline.always(addProduct(short, b0, x, low));
    b1 = inline.always(addProduct(short, b1, x, high));
    x = short ? v128.load32_splat(at + gap * 2) : v128.load64_splat(at + gap * 2);
    c0 = inline.always(addProduct(short, c0, x, low));
    c1 = inline.always(addProduct(short, c1, x, high));
    x = short ? v128.load32_splat(at + gap * 3) : v128.load64_splat(at + gap * 3);
    d0 = inline.always(addProduct(short, d0, x, low));
    d1 = inline.always(addProduct(short, d1, x, high));
  }
  inline.always(putFour(whole, adds, out, a0, a1));
  inline.always(putFour(whole, adds, out + outBytes, b0, b1));
  inline.always(putFour(whole, adds, out + outBytes * 2, c0, c1));
  inline.always(putFour(whole, adds, out + outBytes * 3, d0, d1));
}

function addProduct(short: bool, sums: v128, x: v128, y: v128): v128 {
  return short ? i32x4.add(sums, i32x4.dot_i16x8_s(x, y)) : f64x2.add(sums, f64x2.mul(x, y));
}

export function putFour(whole: bool, adds: bool, to: usize, low: v128, high: v128): void {
  v128.store(to, adds ? f64x2.add(v128.load(to), low) : low);
  if (whole) v128.store(to, adds ? f64x2.add(v128.load(to, 16), high) : high, 16);
}
