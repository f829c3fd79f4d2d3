// Takes 128 rows down shallow trees at once, as sets of one bit a row. See isolation-forest/fast/row-sets.ts.

const SET = 16;
const LEVELS = 8;
const BLOCK_ROWS = 128;
const TREES_TOGETHER = 4;
const TABLE_BYTES = 256 * 8;

export let splits: usize;
export let levelSizes: usize;
export let leafValues: usize;
export let paths: usize;
export let sums: usize;

/**
 * Fills one column's sets: its gaps, then for each n from 0 to `count` the rows above at least n of its thresholds.
 * `cells` is the column's cell in the first row.
 */
export function sortRows(cells: usize, stride: usize, thresholds: usize, count: i32, sets: usize): void {
  const above = sets + SET;
  const last = above + count * SET;
  for (let at = sets; at <= last; at += SET) v128.store(at, i32x4.splat(0));
  for (let row = 0; row < BLOCK_ROWS; row += 4, cells += 4 * stride) {
    const w = load<f64>(cells);
    const x = load<f64>(cells + stride);
    const y = load<f64>(cells + 2 * stride);
    const z = load<f64>(cells + 3 * stride);
    // Four searches side by side, with no jump that depends on a cell.
    let a = thresholds;
    let b = thresholds;
    let c = thresholds;
    let d = thresholds;
    for (let span = count; span > 1; span -= span >> 1) {
      const half: usize = (span >> 1) * 8;
      a = select<usize>(a + half, a, load<f64>(a + half) < w);
      b = select<usize>(b + half, b, load<f64>(b + half) < x);
      c = select<usize>(c + half, c, load<f64>(c + half) < y);
      d = select<usize>(d + half, d, load<f64>(d + half) < z);
    }
    const byte = above + (row & 15) - 2 * thresholds;
    const bit = 1 << (row >> 4);
    inline.always(mark(byte, a, w, bit));
    inline.always(mark(byte + 1, b, x, bit));
    inline.always(mark(byte + 2, c, y, bit));
    inline.always(mark(byte + 3, d, z, bit));
  }
  let rows = i32x4.splat(0);
  for (let at = last; at > above; at -= SET) {
    rows = v128.or(rows, v128.load(at));
    v128.store(at, rows);
  }
}

/** Row r is bit r / 16 of byte r % 16. A gap's search ends at the first threshold, and it goes one set back. */
function mark(byte: usize, threshold: usize, cell: f64, bit: i32): void {
  const at = byte + 2 * threshold + (<i32>(load<f64>(threshold) < cell) - <i32>!(cell >= -Infinity)) * SET;
  store<u8>(at, load<u8>(at) | bit);
}

/**
 * Adds each tree's leaf value to `sums`, in order. `trees` is a multiple of TREES_TOGETHER, and each has LEVELS
 * `levelSizes`. A split is the addresses of its node's set, its children's, and the two whose rows take branch 1.
 */
export function addLeaves(trees: i32): void {
  const taken = paths;
  const totals = sums;
  let split = splits;
  let sizes = levelSizes;
  let tables = leafValues;
  for (let tree = 0; tree < trees; tree += TREES_TOGETHER, tables += TREES_TOGETHER * TABLE_BYTES) {
    for (let path = taken; path < taken + TREES_TOGETHER * BLOCK_ROWS; path += BLOCK_ROWS) {
      for (let level = 0; level < LEVELS; level++, sizes += 4) {
        let turned = i32x4.splat(0);
        for (const end = split + load<i32>(sizes) * 16; split < end; split += 16) {
          const here = v128.load(load<usize>(split));
          const children = load<usize>(split, 4);
          const second = v128.and(here, v128.or(v128.load(load<usize>(split, 8)), v128.load(load<usize>(split, 12))));
          v128.store(children, v128.xor(here, second));
          v128.store(children, second, SET);
          turned = v128.or(turned, second);
        }
        v128.store(path + level * SET, turned);
      }
      transpose(path);
    }
    for (let row = 0; row < BLOCK_ROWS; row++) {
      let total = load<f64>(totals + row * 8);
      total += load<f64>(tables + <usize>load<u8>(taken + row) * 8);
      total += load<f64>(tables + <usize>load<u8>(taken + row, BLOCK_ROWS) * 8, TABLE_BYTES);
      total += load<f64>(tables + <usize>load<u8>(taken + row, 2 * BLOCK_ROWS) * 8, 2 * TABLE_BYTES);
      total += load<f64>(tables + <usize>load<u8>(taken + row, 3 * BLOCK_ROWS) * 8, 3 * TABLE_BYTES);
      store<f64>(totals + row * 8, total);
    }
  }
}

/** Turns a set for each level into a byte for each row, whose bits are the branches that it took. */
function transpose(sets: usize): void {
  inline.always(swapBits(sets, 1, 0x55555555, 2, 4));
  inline.always(swapBits(sets, 2, 0x33333333, 1, 4));
  inline.always(swapBits(sets, 4, 0x0f0f0f0f, 1, 2));
}

/** One round of an 8 x 8 transposition: sets 0, `p`, `q` and `p + q` each trade bits with the one `apart` later. */
function swapBits(sets: usize, apart: i32, mask: i32, p: i32, q: i32): void {
  const low = i32x4.splat(mask);
  inline.always(trade(sets, apart, low));
  inline.always(trade(sets + p * SET, apart, low));
  inline.always(trade(sets + q * SET, apart, low));
  inline.always(trade(sets + (p + q) * SET, apart, low));
}

function trade(set: usize, apart: i32, low: v128): void {
  const first = v128.load(set);
  const second = v128.load(set + apart * SET);
  const differing = v128.and(v128.xor(i32x4.shr_u(first, apart), second), low);
  v128.store(set, v128.xor(first, i32x4.shl(differing, apart)));
  v128.store(set + apart * SET, v128.xor(second, differing));
}
