/** The first position from `low` whose value is at least `limit`, or else `high`. The values between must ascend. */
export function firstAtLeast(values: Float64Array | Int32Array, limit: number, low = 0, high = values.length): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
