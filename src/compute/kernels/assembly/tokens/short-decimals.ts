// Nearly all numbers in files fit in eight bytes, such as 7 or -12.5. These are read two at a time, without a branch.

const SPACE: i8 = 32;
const MINUS: i8 = 45;
const ZERO: i8 = 48;

// What a column may hold, as bits.
export const MARKED = 1;
export const UNUSUAL = 2;

/**
 * Each word holds a cell, with zero bytes before it, and becomes its number, or NaN if it needs a closer look. There is
 * an even number of them. Returns what it met.
 */
export function shortDecimals(words: usize, end: usize, markByte: i32): i32 {
  const none = i64x2.splat(0);
  let marks = none;
  let plain = i64x2.splat(-1);
  do {
    const bytes = v128.load(words);
    const cell = i8x16.ne(bytes, none);
    const head = inline.always(firstOf(cell));
    const minus = v128.and(i8x16.eq(bytes, i8x16.splat(MINUS)), head);
    const body = v128.andnot(cell, v128.or(minus, v128.and(i8x16.eq(bytes, i8x16.splat(SPACE)), head)));
    const values = v128.xor(bytes, i8x16.splat(ZERO));
    const mark = i8x16.eq(bytes, i8x16.splat(<i8>markByte));
    // As a digit, the mark is the power of ten to divide by. The digits before it move up by one, over it.
    const scale = i8x16.abs(mark);
    const isWhole = i64x2.eq(mark, none);
    const moving = v128.andnot(i64x2.add(i64x2.shl(scale, 8), i64x2.splat(-1)), isWhole);
    const spread = v128.and(values, body);
    const digits = v128.bitselect(i64x2.shl(spread, 8), spread, moving);
    // All must now be digits, as the last byte must. A zero before another digit may make a code.
    const strays = i8x16.sub_sat_u(i8x16.max_u(digits, i64x2.shr_u(values, 56)), i8x16.splat(9));
    const leadingZero = v128.and(i8x16.eq(values, none), inline.always(firstOf(body)));
    const isPlain = i64x2.eq(v128.or(strays, v128.andnot(i64x2.shl(leadingZero, 8), mark)), none);
    const both = inline.always(joinDigits(digits, v128.or(scale, i64x2.shl(i64x2.shr_u(isWhole, 63), 56))));
    const sizes = f64x2.div(
      f64x2.convert_low_i32x4_s(both),
      f64x2.convert_low_i32x4_s(i64x2.shuffle(both, both, 1, 1)),
    );
    v128.store(words, v128.or(v128.or(sizes, i64x2.shl(i64x2.ne(minus, none), 63)), v128.not(isPlain)));
    marks = v128.or(marks, mark);
    plain = v128.and(plain, isPlain);
    words += 16;
  } while (words < end);
  return (v128.any_true(marks) ? MARKED : 0) | (i64x2.all_true(plain) ? 0 : UNUSUAL);
}

/** The first of a run of flagged bytes. */
function firstOf(flags: v128): v128 {
  return v128.andnot(flags, i64x2.shl(flags, 8));
}

/** Four numbers of eight digits: neighbours are joined into pairs, then fours, then all. */
function joinDigits(first: v128, second: v128): v128 {
  const fours = i16x8.narrow_i32x4_s(inline.always(foursOf(first)), inline.always(foursOf(second)));
  return i32x4.dot_i16x8_s(fours, i32x4.splat(10_000 | (1 << 16)));
}

function foursOf(digits: v128): v128 {
  const pairs = i16x8.shr_u(i16x8.mul(digits, i16x8.splat(1 | (10 << 8))), 8);
  return i32x4.dot_i16x8_s(pairs, i32x4.splat(100 | (1 << 16)));
}
