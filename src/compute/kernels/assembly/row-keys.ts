// Exact keys from one point to many. The many lie in panels of eight, column by column, so each lane adds its own
// columns in order and gets the same bits as `denseKey`.
import { CHEBYSHEV, MANHATTAN, SQUARED, withGaps } from "./shared/norms";

function keysUnder(norm: i32, panels: usize, count: i32, point: usize, cols: i32, keys: usize): void {
  const pointEnd = point + <usize>cols * 8;
  for (const end = keys + <usize>count * 8; keys < end; keys += 64) {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let at = point; at < pointEnd; at += 8, panels += 64) {
      const value = v128.load64_splat(at);
      a = inline.always(withGaps(norm, a, f64x2.sub(v128.load(panels), value)));
      b = inline.always(withGaps(norm, b, f64x2.sub(v128.load(panels, 16), value)));
      c = inline.always(withGaps(norm, c, f64x2.sub(v128.load(panels, 32), value)));
      d = inline.always(withGaps(norm, d, f64x2.sub(v128.load(panels, 48), value)));
    }
    v128.store(keys, a);
    v128.store(keys, b, 16);
    v128.store(keys, c, 32);
    v128.store(keys, d, 48);
  }
}

/** Writes `count` keys or their roots, rounded up to whole panels. */
export function measure(norm: i32, panels: usize, count: i32, point: usize, cols: i32, keys: usize, root: bool): void {
  // With `else`, the optimiser would fold the three into one loop that tests the norm at every cell.
  if (norm === SQUARED) inline.always(keysUnder(SQUARED, panels, count, point, cols, keys));
  if (norm === MANHATTAN) inline.always(keysUnder(MANHATTAN, panels, count, point, cols, keys));
  if (norm === CHEBYSHEV) inline.always(keysUnder(CHEBYSHEV, panels, count, point, cols, keys));
  if (root) for (let at = keys; at < keys + <usize>count * 8; at += 16) v128.store(at, f64x2.sqrt(v128.load(at)));
}
