// A cell is its start, and then twice its end, plus one if it has doubled quotes.
export const END = 4;
export const CELL_BYTES = 8;

export function areEqual(one: usize, other: usize, bytes: usize): bool {
  for (let at: usize = 0; at < bytes; at += 16) {
    const same = i8x16.bitmask(i8x16.eq(v128.load(one + at), v128.load(other + at)));
    if (same !== 0xffff) return at + ctz(~same) >= bytes;
  }
  return true;
}
