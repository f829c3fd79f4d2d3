/** Sorts the positions of floats by their bits, in linear time: by the high words, then any ties by the low words. */

/** Wide digits save a pass, which pays once there are more items than the counters to be cleared. */
const WIDE_BITS = 11;
const NARROW_BITS = 8;
/** Below this, clearing the radix sort's counters costs more than an insertion sort. */
const MIN_RADIX_ITEMS = 80;
const SIGN = 1 << 31;

export class FloatOrder {
  readonly #order: Int32Array;
  readonly #keys: Int32Array;
  readonly #spareOrder: Int32Array;
  readonly #spareKeys: Int32Array;
  readonly #starts = new Int32Array(1 << WIDE_BITS);

  constructor(capacity: number) {
    this.#order = new Int32Array(capacity);
    this.#keys = new Int32Array(capacity);
    this.#spareOrder = new Int32Array(capacity);
    this.#spareKeys = new Int32Array(capacity);
  }

  /** The positions of the values that are not NaN, in ascending order of value. Valid until the next call. */
  of(values: Float64Array): Int32Array {
    const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
    const order = this.#order;
    const keys = this.#keys;
    // Zeros, which are most of many columns, wait at the far end and are never sorted.
    let count = 0;
    let negatives = 0;
    let zerosStart = order.length;
    for (let at = 0; at < values.length; at++) {
      if (Number.isNaN(values[at])) continue;
      const high = words[2 * at + 1];
      const isZero = +((high | words[2 * at]) === 0);
      order[count] = order[zerosStart - 1] = at;
      keys[count] = high ^ ((high >> 31) | SIGN); // As unsigned numbers, these rise with the value.
      count += 1 - isZero;
      zerosStart -= isZero;
      negatives += high >>> 31;
    }
    this.#sort(0, count);
    this.#breakTies(words, count);
    const zeros = order.length - zerosStart;
    if (zeros === 0) return order.subarray(0, count);
    keys.set(order.subarray(zerosStart).reverse());
    order.copyWithin(negatives + zeros, negatives, count).set(keys.subarray(0, zeros), negatives);
    return order.subarray(0, count + zeros);
  }

  #breakTies(words: Int32Array, count: number): void {
    const order = this.#order;
    const keys = this.#keys;
    for (let start = 0, end = 1; start < count; start = end++) {
      while (end < count && keys[end] === keys[start]) end++;
      if (end - start === 1) continue;
      const flip = ~keys[start] >> 31;
      for (let at = start; at < end; at++) keys[at] = words[2 * order[at]] ^ flip;
      this.#sort(start, end);
    }
  }

  #sort(start: number, end: number): void {
    const keys = this.#keys;
    if (end - start < MIN_RADIX_ITEMS) {
      insertionSort(keys, this.#order, start, end);
      return;
    }
    let varying = 0;
    for (let at = start; at < end; at++) varying |= keys[at] ^ keys[start];
    if (varying === 0) return;
    const bits = end - start > 1 << WIDE_BITS ? WIDE_BITS : NARROW_BITS;
    const starts = this.#starts.subarray(0, 1 << bits);
    const items = { keys: keys.subarray(start, end), order: this.#order.subarray(start, end) };
    let from = items;
    let to = { keys: this.#spareKeys.subarray(start, end), order: this.#spareOrder.subarray(start, end) };
    for (let shift = 31 - Math.clz32(varying & -varying); shift < 32 && varying >>> shift !== 0; shift += bits) {
      sortByDigit(from, to, starts, shift);
      [from, to] = [to, from];
    }
    if (from === items) return;
    items.keys.set(from.keys);
    items.order.set(from.order);
  }
}

interface Items {
  readonly keys: Int32Array;
  readonly order: Int32Array;
}

function sortByDigit({ keys, order }: Items, to: Items, starts: Int32Array, shift: number): void {
  const { keys: sortedKeys, order: sortedOrder } = to;
  const mask = starts.length - 1;
  starts.fill(0);
  for (let at = 0; at < keys.length; at++) starts[(keys[at] >>> shift) & mask]++;
  for (let digit = 0, next = 0; digit <= mask; digit++) {
    const count = starts[digit];
    starts[digit] = next;
    next += count;
  }
  for (let at = 0; at < keys.length; at++) {
    const key = keys[at];
    const place = starts[(key >>> shift) & mask]++;
    sortedKeys[place] = key;
    sortedOrder[place] = order[at];
  }
}

function insertionSort(keys: Int32Array, order: Int32Array, start: number, end: number): void {
  for (let next = start + 1; next < end; next++) {
    const key = keys[next];
    const position = order[next];
    let at = next;
    for (; at > start && keys[at - 1] >>> 0 > key >>> 0; at--) {
      keys[at] = keys[at - 1];
      order[at] = order[at - 1];
    }
    keys[at] = key;
    order[at] = position;
  }
}
