export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at];
  return total;
}

/** Quicker than testing each value, since the sum of any is finite only if all are. */
export function allFinite(values: Float64Array): boolean {
  let [even, odd, at] = [0, 0, 0];
  for (; at + 3 < values.length; at += 4) {
    even += values[at] + values[at + 1];
    odd += values[at + 2] + values[at + 3];
  }
  const unsure = Number.isFinite(even + odd) ? at : 0; // The sum may only have overflowed.
  for (at = unsure; at < values.length; at++) if (!Number.isFinite(values[at])) return false;
  return true;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

/** The position of the largest value in `[start, end)`, counted from `start`. The first wins a tie. */
export function argMax(values: ArrayLike<number>, start = 0, end = values.length): number {
  let best = start;
  for (let at = start + 1; at < end; at++) if (values[at] > values[best]) best = at;
  return best - start;
}

/** 0, 1, ..., length - 1. */
export function indices(length: number): Int32Array {
  const all = new Int32Array(length);
  for (let at = 0; at < length; at++) all[at] = at;
  return all;
}

/** A sample of 0, 1, ..., length - 1, at even steps: all of them, or else the `most`. */
export function evenlySpaced(length: number, most: number): Int32Array {
  const count = Math.min(length, most);
  return indices(count).map((at) => (at * length) / count);
}

/** Those of 0, 1, ..., length - 1 that pass. A typed array's own `filter` takes several times as long. */
export function positionsWhere(length: number, passes: (at: number) => boolean): Int32Array {
  const positions = new Int32Array(length);
  let count = 0;
  for (let at = 0; at < length; at++) if (passes(at)) positions[count++] = at;
  return positions.slice(0, count);
}

/** The values at `positions`, in an array of the same kind. */
export function gather<A extends Float64Array | Int32Array>(values: A, positions: ArrayLike<number>): A {
  const taken = new (values.constructor as new (length: number) => A)(positions.length);
  for (let at = 0; at < positions.length; at++) taken[at] = values[positions[at]];
  return taken;
}
