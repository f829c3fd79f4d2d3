// Reads one column of the rows in `firsts` and `widths`. Its cells are alike, so that the branches are predictable.
import { cells, equals, firsts, numbers, powers, recent, text, widths } from "./arrays";
import { areEqual, CELL_BYTES, END } from "./cells";
import { decimal, mark } from "./decimal";
import { MARKED, shortDecimals, UNUSUAL } from "./short-decimals";

const RECENT_BITS = 11;

/** Fills `numbers`, with NaN for each cell that is no plain number with this decimal mark. Returns what it met. */
export function readNumbers(column: usize, rows: usize, markByte: i32): i32 {
  gatherWords(column, rows);
  let found = shortDecimals(numbers, numbers + rows * 8, markByte);
  if (found < UNUSUAL) return found;
  found &= MARKED;
  for (let row: usize = 0; row < rows; row++) {
    if (!Number.isNaN(load<f64>(numbers + row * 8))) continue;
    let value: f64 = NaN;
    if (column < load<usize>(widths + row * 4)) {
      const cell = cells + (load<usize>(firsts + row * 4) + column) * CELL_BYTES;
      value = inline.always(decimal(text + load<usize>(cell), text + (load<usize>(cell, END) >> 1), powers));
    }
    if (Number.isNaN(value) || (mark !== 0 && mark !== markByte)) {
      value = NaN;
      found |= UNUSUAL;
    } else if (mark !== 0) found |= MARKED;
    store<f64>(numbers + row * 8, value);
  }
  return found;
}

/** Puts each cell of up to eight bytes at the end of a word in `numbers`, and 0 for any other. A last word is "0". */
function gatherWords(column: usize, rows: usize): void {
  const base = text;
  const own = cells + column * CELL_BYTES;
  const toWidth = widths - firsts;
  let to = numbers;
  for (let row = firsts, last = row + rows * 4; row < last; row += 4, to += 8) {
    let word: u64 = 0;
    if (column < load<usize>(row + toWidth)) {
      const cell = own + load<usize>(row) * CELL_BYTES;
      const start = load<usize>(cell);
      const spare = start + 8 - (load<usize>(cell, END) >> 1);
      if (spare < 8) word = load<u64>(base + start) << (8 * spare);
    }
    store<u64>(to, word);
  }
  store<u64>(to, (<u64>48) << 56);
}

/** Fills `equals` with a recent row whose cell has the same bytes, or else with the row itself. */
export function findEquals(column: usize, rows: usize): void {
  const base = text;
  const own = cells + column * CELL_BYTES;
  for (let row: usize = 0; row < rows; row++) {
    let equal = row;
    if (column < load<usize>(widths + row * 4)) {
      const cell = own + load<usize>(firsts + row * 4) * CELL_BYTES;
      const start = base + load<usize>(cell);
      const size = inline.always(sizeOf(cell));
      const slot = recent + inline.always(hashOf(start, size >> 1)) * 4;
      const last = load<usize>(slot);
      // The slot may be left from another column, so nothing in it is taken on trust.
      if (last < row && column < load<usize>(widths + last * 4)) {
        const other = own + load<usize>(firsts + last * 4) * CELL_BYTES;
        const isAsLong = inline.always(sizeOf(other)) === size;
        if (isAsLong && inline.always(areEqual(base + load<usize>(other), start, size >> 1))) equal = last;
      }
      store<usize>(slot, equal);
    }
    store<usize>(equals + row * 4, equal);
  }
}

/** Twice its length, plus one if it has doubled quotes. */
function sizeOf(cell: usize): usize {
  return load<usize>(cell, END) - 2 * load<usize>(cell);
}

function hashOf(start: usize, bytes: usize): u32 {
  let hash = <u32>bytes;
  if (bytes >= 4)
    hash += load<u32>(start) * 31 + load<u32>(start + bytes - 4) + load<u32>(start + (bytes >> 1) - 2) * 127;
  else if (bytes > 0) hash += load<u32>(start) << (32 - 8 * <u32>bytes);
  return ((hash ^ (hash >> 15)) * 0x9e3779b1) >> (32 - RECENT_BITS);
}
