/** Finding the few columns that very wide sparse rows use, such as hashed features, and renumbering them from 0. */

/** Up to this width, a number for each column takes half a megabyte, and renumbering gains little. */
const ORDINARY_WIDTH = 2 ** 16;
/** Rows are renumbered if they use at most this share of their columns. */
const MOST_USED = 1 / 8;
/** Indices are 32-bit integers, whatever the width. */
const INDEX_END = 2 ** 31;

/** The columns that hold a value, rising, and the first `extra` that do not; undefined unless they are few of many. */
export function fewColumnsInUse(
  { cols, indices }: { readonly cols: number; readonly indices: Int32Array },
  extra = 0,
): Int32Array | undefined {
  const most = Math.min(cols, INDEX_END) * MOST_USED - extra;
  if (cols <= ORDINARY_WIDTH || most < 0) return undefined;
  const bits = new Int32Array(Math.ceil(Math.min(cols, INDEX_END) / 32));
  const found: number[] = [];
  const add = (column: number) => {
    if ((bits[column >> 5] >> (column & 31)) & 1) return;
    bits[column >> 5] |= 1 << (column & 31);
    found.push(column);
  };
  for (let at = 0; at < indices.length && found.length <= most; at++) add(indices[at]);
  if (found.length > most) return undefined;
  for (let column = 0, wanted = Math.max(found.length + extra, 1); found.length < wanted; column++) add(column);
  return new Int32Array(found).sort();
}

/** Where each of `wanted` is among these rising columns, or -1. */
export function placesAmong(columns: Int32Array, wanted: Int32Array): Int32Array {
  const find = columnFinder(columns);
  const places = new Int32Array(wanted.length);
  for (let at = 0; at < wanted.length; at++) places[at] = find(wanted[at]);
  return places;
}

export type ColumnFinder = (column: number) => number;

/** With about 2³ entries of the directory for each column, most searches end before they start. */
const SPARE_BITS = 3;

const finders = new WeakMap<Int32Array, ColumnFinder>();

/** Gives a column's position among these rising ones, or -1. A directory of their leading bits shortens the search. */
export function columnFinder(columns: Int32Array): ColumnFinder {
  const known = finders.get(columns);
  if (known) return known;
  const last = columns.at(-1) ?? -1;
  const shift = Math.max(0, Math.clz32(columns.length) - Math.clz32(last) - SPARE_BITS);
  const starts = new Int32Array((last >> shift) + 2);
  for (let at = 0; at < columns.length; at++) starts[(columns[at] >> shift) + 1]++;
  for (let at = 1; at < starts.length; at++) starts[at] += starts[at - 1];
  const find = (column: number) => {
    if (column > last) return -1;
    for (let low = starts[column >> shift], high = starts[(column >> shift) + 1]; low < high; ) {
      const middle = (low + high) >> 1;
      if (columns[middle] === column) return middle;
      if (columns[middle] < column) low = middle + 1;
      else high = middle;
    }
    return -1;
  };
  finders.set(columns, find);
  return find;
}
