// Decimal numbers from their bytes, correctly rounded. Whatever is unusual gives NaN, and is left to io/cells/numbers.ts.
// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has 64-bit integers.

const SPACE = 32;
const PLUS = 43;
const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const NINE: u8 = 57;
const LOWER_E = 101;

/** A whole number of more digits is a code. */
const EXACT_DIGITS = 15;
/** So many fit in 63 bits. */
const MOST_DIGITS = 18;
/** The greatest power of ten that a float64 holds exactly. */
const EXACT_POWER = 22;
const WHOLE_POWERS = 8 * (EXACT_POWER + 1);

/** The decimal mark of the last number, or 0. */
export let mark = 0;

/** `powers` lists those of ten, from 1: as float64s, and after them as 64-bit integers. */
export function decimal(start: usize, end: usize, powers: usize): f64 {
  let at = start;
  while (at < end && load<u8>(at) === SPACE) at++;
  const sign = load<u8>(at);
  const first = at + inline.always(signBytes(at));
  if (first >= end || load<u8>(first) > NINE) return NaN;
  // The digits before the mark and after it, eight at a time.
  let whole: u64 = 0;
  let markAt: usize = 0;
  for (at = first; at < end; ) {
    const count = inline.always(digitsIn(load<u64>(at), end - at));
    whole = whole * load<u64>(powers + count * 8, WHOLE_POWERS) + inline.always(numberIn(load<u64>(at), count));
    at += count;
    if (count === 8 || at === end) continue;
    if (markAt !== 0 || (load<u8>(at) !== POINT && load<u8>(at) !== COMMA)) break;
    markAt = ++at;
  }
  const digits = <i32>(at - first) - <i32>(markAt !== 0);
  if (digits === 0 || (digits > MOST_DIGITS && digits - leadingZeros(first) > MOST_DIGITS)) return NaN;
  mark = markAt === 0 ? 0 : load<u8>(markAt - 1);
  let power = markAt === 0 ? 0 : <i32>(markAt - at);
  if (at < end) {
    if (mark === COMMA || (load<u8>(at) | SPACE) !== LOWER_E) return NaN;
    power += exponent(at + 1, end);
  } else if (
    markAt === 0 &&
    (<i32>(digits > EXACT_DIGITS) | (<i32>(digits > 1) & <i32>(load<u8>(first) === ZERO))) !== 0
  ) {
    return NaN;
  }
  if (abs(power) > EXACT_POWER) return NaN;
  const scale = load<f64>(powers + abs(power) * 8);
  // One operation on two exact numbers rounds correctly.
  let size = <f64>(<i64>whole);
  if (whole >> 53 !== 0) size = power > 0 ? NaN : longQuotient(whole, scale);
  else if (power !== 0) size = power > 0 ? size * scale : size / scale;
  return reinterpret<f64>(reinterpret<u64>(size) | ((<u64>(sign === MINUS)) << 63));
}

function leadingZeros(at: usize): i32 {
  let zeros = 0;
  for (; load<u8>(at) === ZERO || load<u8>(at) === POINT; at++) zeros += <i32>(load<u8>(at) === ZERO);
  return zeros;
}

function signBytes(at: usize): usize {
  return <usize>(load<u8>(at) === MINUS) | <usize>(load<u8>(at) === PLUS);
}

/** How many of these eight bytes are digits, up to the first that is not. */
function digitsIn(word: u64, most: usize): usize {
  const values = word ^ 0x3030303030303030;
  const others = (values | (values + 0x7676767676767676)) & 0x8080808080808080;
  return min(<usize>ctz(others) >> 3, most);
}

/** Of up to eight digits: neighbours are joined into pairs, then fours, then all. */
function numberIn(word: u64, count: usize): u64 {
  const spare = <u64>(32 - 4 * count);
  const ones = ((word & 0x0f0f0f0f0f0f0f0f) << spare) << spare;
  const pairs = ((ones * 2561) >> 8) & 0x00ff00ff00ff00ff;
  const fours = ((pairs * 6553601) >> 16) & 0x0000ffff0000ffff;
  return (fours * 42949672960001) >> 32;
}

/** Far out of range unless it is a few digits, with a sign or without. */
function exponent(start: usize, end: usize): i32 {
  const at = start + signBytes(start);
  if (at >= end || digitsIn(load<u64>(at), end - at) !== end - at) return 1 << 30;
  const value = <i32>numberIn(load<u64>(at), end - at);
  return load<u8>(start) === MINUS ? -value : value;
}

/** A first quotient, corrected by its exact remainder (Dekker, 1971). NaN if it is too near halfway to be sure. */
function longQuotient(whole: u64, divisor: f64): f64 {
  const tail = whole & 2047;
  const head = <f64>(<i64>(whole - tail));
  const quotient = head / divisor;
  const a = upperHalf(quotient);
  const b = upperHalf(divisor);
  const product = quotient * divisor;
  const rounding = a * b - product + a * (divisor - b) + (quotient - a) * b + (quotient - a) * (divisor - b);
  const correction = (head - product - rounding + <f64>(<i64>tail)) / divisor;
  const rounded = quotient + correction * (1 + 1e-12);
  return rounded === quotient + correction * (1 - 1e-12) ? rounded : NaN;
}

/** Its first 26 bits, whose products are exact. */
function upperHalf(value: f64): f64 {
  const spread = value * 134217729;
  return spread - (spread - value);
}
