// Puts cells in their bins. See trees/fast/binned-columns.ts.

/**
 * For one column of `count` rows of `cols` cells: the place of the first of its rising `marks` that is not below each
 * cell, or `size` for a gap, or for a cell that `mustMatch` a mark and does not. Infinities fill the marks up to 256.
 */
export function findBins(
  cells: usize,
  count: i32,
  cols: i32,
  marks: usize,
  size: i32,
  mustMatch: bool,
  bins: usize,
): void {
  const widest = size > 1 ? 8 << (31 - clz(size - 1)) : 0;
  // Two searches take their steps side by side, with no jump to mispredict. An odd row out is searched twice.
  for (let row = 0; row < count; row += 2) {
    const next = min(row + 1, count - 1);
    const a = load<f64>(cells + row * cols * 8);
    const b = load<f64>(cells + next * cols * 8);
    let atA = marks;
    let atB = marks;
    for (let step = widest; step >= 8; step >>= 1) {
      const below = f64x2.lt(f64x2(load<f64>(atA + step - 8), load<f64>(atB + step - 8)), f64x2(a, b));
      atA += step & i32x4.extract_lane(below, 0);
      atB += step & i32x4.extract_lane(below, 2);
    }
    store<u8>(bins + row, inline.always(fits(a, load<f64>(atA), mustMatch)) ? <i32>(atA - marks) >> 3 : size);
    store<u8>(bins + next, inline.always(fits(b, load<f64>(atB), mustMatch)) ? <i32>(atB - marks) >> 3 : size);
  }
}

function fits(cell: f64, mark: f64, mustMatch: bool): bool {
  return mustMatch ? cell === mark : cell <= mark;
}
