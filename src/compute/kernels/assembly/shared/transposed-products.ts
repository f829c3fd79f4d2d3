// Products of the transpose of dense or compressed rows with a panel of four vectors.
import { blockProduct, putFour } from "./block-product";

/** The processor fetches ahead along about this many rows at once. */
const BAND_ROWS = 16;

/** panel += rowsᵀ × amounts, with four amounts for each row. It runs on to a multiple of four columns. */
export function addMixtures(source: usize, rows: i32, cols: i32, amounts: usize, panel: usize): void {
  const rowBytes = <usize>cols * 8;
  for (; rows > 0; rows -= BAND_ROWS, source += <usize>BAND_ROWS * rowBytes, amounts += BAND_ROWS * 32) {
    const end = source + <usize>min(rows, BAND_ROWS) * rowBytes;
    for (let at: usize = 0; at < rowBytes; at += 32) {
      inline.always(blockProduct(true, true, source + at, end + at, 8, rowBytes, amounts, panel + at * 4, 32));
    }
  }
}

/** panel += rowsᵀ × factors, where `factors` has four numbers for each row. */
export function spread(starts: usize, rows: i32, indices: usize, values: usize, factors: usize, panel: usize): void {
  values += <usize>load<i32>(starts) * 8;
  indices += <usize>load<i32>(starts) * 4;
  for (const end = starts + <usize>rows * 4; starts < end; starts += 4, factors += 32) {
    const low = v128.load(factors);
    const high = v128.load(factors, 16);
    const last = indices + inline.always(indexBytes(starts));
    // A load may have to wait until the addresses of all earlier stores are known, so four are found at once.
    for (; indices + 12 < last; indices += 16, values += 32) {
      const a = panel + load<usize>(indices) * 32;
      const b = panel + load<usize>(indices, 4) * 32;
      const c = panel + load<usize>(indices, 8) * 32;
      const d = panel + load<usize>(indices, 12) * 32;
      inline.always(addMultiple(a, v128.load64_splat(values), low, high));
      inline.always(addMultiple(b, v128.load64_splat(values, 8), low, high));
      inline.always(addMultiple(c, v128.load64_splat(values, 16), low, high));
      inline.always(addMultiple(d, v128.load64_splat(values, 24), low, high));
    }
    for (; indices < last; indices += 4, values += 8) {
      inline.always(addMultiple(panel + load<usize>(indices) * 32, v128.load64_splat(values), low, high));
    }
  }
}

function addMultiple(to: usize, value: v128, low: v128, high: v128): void {
  inline.always(putFour(true, true, to, f64x2.mul(value, low), f64x2.mul(value, high)));
}

function indexBytes(start: usize): usize {
  return <usize>(load<i32>(start, 4) - load<i32>(start)) * 4;
}
