/** A histogram of values that come in batches, with exact counts in constant memory. */

export interface Bin {
  readonly low: number;
  /** Not included. */
  readonly high: number;
  readonly count: number;
}

const BINS = 25;
/** Fine bins are a power of ten wide, so ten of them merge exactly when the range grows. They span no more than this. */
const FINE_BINS = 250;
/** A bin is at least this share of the largest value wide, so that its number is a safe integer. */
const FINEST_SHARE = 1e-13;
const SMALLEST_POWER = -300;
const ROUND_WIDTHS = [1, 2, 5, 10, 20];

export class RunningBins {
  #counts = new Map<number, number>();
  #power = SMALLEST_POWER;
  #low = Infinity;
  #high = -Infinity;

  /** Leaves out what is not finite. */
  add(values: ArrayLike<number>): this {
    const known = Float64Array.from(values).filter(Number.isFinite);
    if (known.length === 0) return this;
    for (const value of known) [this.#low, this.#high] = [Math.min(this.#low, value), Math.max(this.#high, value)];
    const finest = Math.max(this.#high, -this.#low) * FINEST_SHARE;
    const needed = Math.max(this.#high / FINE_BINS - this.#low / FINE_BINS, finest);
    for (; 10 ** this.#power < needed; this.#power++) this.#counts = merged(this.#counts, 10);
    const width = 10 ** this.#power;
    for (const value of known) {
      // 0.3 / 0.1 falls just short of 3.
      const nearest = Math.round(value / width);
      const bin = nearest - Number(value - nearest * width < -4 * Number.EPSILON * Math.abs(value));
      this.#counts.set(bin, (this.#counts.get(bin) ?? 0) + 1);
    }
    return this;
  }

  /** Those that hold anything, in order. */
  bins(): Bin[] {
    if (this.#low === this.#high) {
      const [count] = this.#counts.values();
      const reach = Math.abs(this.#low) / 20 || 0.5;
      return [{ low: this.#low - reach, high: this.#low + reach, count }];
    }
    const span = Math.max(...this.#counts.keys()) - Math.min(...this.#counts.keys());
    const group = ROUND_WIDTHS.find((width) => span <= BINS * width) ?? 1;
    const edge = (bin: number) => Number(`${bin * group}e${this.#power}`);
    const counts = [...merged(this.#counts, group)].sort(([a], [b]) => a - b);
    return counts.map(([bin, count]) => ({ low: edge(bin), high: edge(bin + 1), count }));
  }
}

function merged(counts: ReadonlyMap<number, number>, group: number): Map<number, number> {
  const fewer = new Map<number, number>();
  for (const [bin, count] of counts) {
    const into = Math.floor(bin / group);
    fewer.set(into, (fewer.get(into) ?? 0) + count);
  }
  return fewer;
}
