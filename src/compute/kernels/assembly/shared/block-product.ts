// The 4 x 4 block of dot products that every dense product is made of. Its sixteen sums stay in registers.

/**
 * Four vectors against a `whole` panel, or its first two vectors. The four start `gap` bytes apart and advance by
 * `step` bytes up to `end`, so they may be a panel too, or four rows. The block's rows lie `outBytes` apart from `out`,
 * and are added to or else written over. Inline it, so that the flags cost nothing.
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
    let x = v128.load64_splat(at);
    a0 = f64x2.add(a0, f64x2.mul(x, low));
    a1 = f64x2.add(a1, f64x2.mul(x, high));
    x = v128.load64_splat(at + gap);
    b0 = f64x2.add(b0, f64x2.mul(x, low));
    b1 = f64x2.add(b1, f64x2.mul(x, high));
    x = v128.load64_splat(at + gap * 2);
    c0 = f64x2.add(c0, f64x2.mul(x, low));
    c1 = f64x2.add(c1, f64x2.mul(x, high));
    x = v128.load64_splat(at + gap * 3);
    d0 = f64x2.add(d0, f64x2.mul(x, low));
    d1 = f64x2.add(d1, f64x2.mul(x, high));
  }
  inline.always(putFour(whole, adds, out, a0, a1));
  inline.always(putFour(whole, adds, out + outBytes, b0, b1));
  inline.always(putFour(whole, adds, out + outBytes * 2, c0, c1));
  inline.always(putFour(whole, adds, out + outBytes * 3, d0, d1));
}

export function putFour(whole: bool, adds: bool, to: usize, low: v128, high: v128): void {
  v128.store(to, adds ? f64x2.add(v128.load(to), low) : low);
  if (whole) v128.store(to, adds ? f64x2.add(v128.load(to, 16), high) : high, 16);
}
