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
  const rowBytes = <usize>cols * 8;
  // Four searches take their steps side by side, with no jump to mispredict. They may run three rows over.
  for (const end = bins + count; bins < end; bins += 4, cells += 4 * rowBytes) {
    const a = load<f64>(cells);
    const b = load<f64>(cells + rowBytes);
    const c = load<f64>(cells + 2 * rowBytes);
    const d = load<f64>(cells + 3 * rowBytes);
    let atA = marks;
    let atB = marks;
    let atC = marks;
    let atD = marks;
    for (let step = widest; step >= 8; step >>= 1) {
      atA += step & -(<i32>(a > load<f64>(atA + step - 8)));
      atB += step & -(<i32>(b > load<f64>(atB + step - 8)));
      atC += step & -(<i32>(c > load<f64>(atC + step - 8)));
      atD += step & -(<i32>(d > load<f64>(atD + step - 8)));
    }
    store<u8>(bins, inline.always(fits(a, load<f64>(atA), mustMatch)) ? <i32>(atA - marks) >> 3 : size);
    store<u8>(bins, inline.always(fits(b, load<f64>(atB), mustMatch)) ? <i32>(atB - marks) >> 3 : size, 1);
    store<u8>(bins, inline.always(fits(c, load<f64>(atC), mustMatch)) ? <i32>(atC - marks) >> 3 : size, 2);
    store<u8>(bins, inline.always(fits(d, load<f64>(atD), mustMatch)) ? <i32>(atD - marks) >> 3 : size, 3);
  }
}

function fits(cell: f64, mark: f64, mustMatch: bool): bool {
  return mustMatch ? cell === mark : cell <= mark;
}
