// Exact keys (see geometry/norms.ts) from one point to many. The many lie in panels of eight, column by column, so each
// lane adds its own columns in order and gets the same bits as `denseKey`.

export const SQUARED = 0;
const MANHATTAN = 1;
const CHEBYSHEV = 2;

export function withGaps(norm: i32, keys: v128, gaps: v128): v128 {
  if (norm === SQUARED) return f64x2.add(keys, f64x2.mul(gaps, gaps));
  return norm === MANHATTAN ? f64x2.add(keys, f64x2.abs(gaps)) : f64x2.pmax(keys, f64x2.abs(gaps));
}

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

/** Writes `count` keys, rounded up to whole panels. */
export function panelKeys(norm: i32, panels: usize, count: i32, point: usize, cols: i32, keys: usize): void {
  if (norm === SQUARED) inline.always(keysUnder(SQUARED, panels, count, point, cols, keys));
  else if (norm === MANHATTAN) inline.always(keysUnder(MANHATTAN, panels, count, point, cols, keys));
  else inline.always(keysUnder(CHEBYSHEV, panels, count, point, cols, keys));
}
