// Finds the cells of delimited text, in UTF-8. io/formats/tokens.ts lays out the memory and says what each array holds.
import { decimal, mark } from "./shared/decimal";

export let text: usize;
export let delimiter: usize;
export let powers: usize;
export let recent: usize;
export let rows: usize;
export let cells: usize;
export let outcome: usize;

const TAB: u8 = 9;
const NEWLINE: u8 = 10;
const RETURN: u8 = 13;
const SPACE: u8 = 32;
const QUOTE: u8 = 34;
// In UTF-8, with the first byte lowest.
const NO_BREAK_SPACE: u16 = 0xa0c2;
const IDEOGRAPHIC_SPACE: u32 = 0x8080e3;

// A cell's record. A cell that is no number has its spelling in the low half of its NaN.
const VALUE = 0;
const START = 8;
const END = 12;
const CELL_BYTES = 16;
/** Below the end: the number's decimal mark, or else this. */
const ESCAPED = 3;
const FLAG_BITS = 2;
const NAN_BITS = 0x7ff80000;
const RECENT_BITS = 11;

// Why a row's quotes could not be followed.
const STRAY: usize = 1;
const UNCLOSED: usize = 2;

let textEnd: usize = 0;
let delimiterBytes: usize = 0;
let nextCell: usize = 0;
let spellings = 0;
/** Line ends inside the quoted cells of this row. */
let breaks = 0;

/**
 * Splits text that ends in a line end. A row whose quotes do not pair up is one line, with quotes as ordinary
 * characters; but unless the text `isLast`, a quote that is still open at its end stops the splitting.
 */
export function split(length: i32, delimiterLength: i32, isLast: bool): void {
  textEnd = text + length;
  delimiterBytes = delimiterLength;
  nextCell = cells;
  spellings = 0;
  let row = rows;
  let line = 0;
  let firstStray = -1;
  let width = 0;
  let at = text;
  for (; at < textEnd; row += 8, line += 1 + breaks) {
    const first = nextCell;
    let end = splitRow(at, true);
    if (end === UNCLOSED && !isLast) break;
    const count = <i32>((nextCell - first) >> 4);
    if (end <= UNCLOSED || (breaks > 0 && swallowsRows(at, end, width || count))) {
      if (firstStray < 0) firstStray = line;
      nextCell = first;
      end = splitRow(at, false);
    } else if (count > 1 && count !== width && !isBlank(at, end)) width = count;
    store<i32>(row, <i32>((nextCell - cells) >> 4));
    store<i32>(row, line, 4);
    at = end;
  }
  store<i32>(outcome, <i32>((row - rows) >> 3));
  store<i32>(outcome, spellings, 4);
  store<i32>(outcome, firstStray, 8);
  store<i32>(outcome, at < textEnd ? line : -1, 12);
}

/** Returns where the next row starts, or why it failed. */
function splitRow(at: usize, hasQuoting: bool): usize {
  const lead = load<u8>(delimiter);
  breaks = 0;
  let end: usize;
  do {
    const first = inline.always(afterPadding(at));
    if (load<u8>(first) === QUOTE && hasQuoting) {
      end = inline.always(quotedCell(first + 1));
      if (end <= UNCLOSED) return end;
    } else {
      end = inline.always(seek(at, lead));
      while (delimiterBytes > 1 && !endsCell(end)) end = seek(end + 1, lead);
      inline.always(addCell(at, end, false));
    }
    at = end + delimiterBytes;
  } while (load<u8>(end) !== NEWLINE);
  return end + 1;
}

/** Returns the place of the delimiter or line end that follows it. Padding after the closing quote is dropped. */
function quotedCell(start: usize): usize {
  let isEscaped = false;
  let close = start;
  for (; ; close++) {
    if (close >= textEnd) return UNCLOSED;
    close = inline.always(seek(close, QUOTE));
    if (load<u8>(close) === NEWLINE) breaks++;
    else if (load<u8>(close, 1) !== QUOTE) break;
    else {
      isEscaped = true;
      close++;
    }
  }
  const end = inline.always(afterPadding(close + 1));
  if (!inline.always(endsCell(end))) return STRAY;
  inline.always(addCell(start, close, isEscaped));
  return end;
}

/** Passes white space within a cell, with the no-break and ideographic spaces that pasting and typing leave. */
function afterPadding(at: usize): usize {
  // As signed bytes, those of all characters beyond ASCII are below a space too.
  while (load<i8>(at) <= <i8>SPACE && !endsCell(at)) {
    if (load<u8>(at) <= SPACE) at++;
    else if (load<u16>(at) === NO_BREAK_SPACE) at += 2;
    else if ((load<u32>(at) & 0xffffff) === IDEOGRAPHIC_SPACE) at += 3;
    else break;
  }
  return at;
}

/** The next such byte, or line end. */
function seek(at: usize, byte: u8): usize {
  let found = 0;
  for (; found === 0; at += 16) {
    const bytes = v128.load(at);
    found = i8x16.bitmask(v128.or(i8x16.eq(bytes, i8x16.splat(byte)), i8x16.eq(bytes, i8x16.splat(NEWLINE))));
  }
  return at - 16 + ctz(found);
}

function endsCell(at: usize): bool {
  const byte = load<u8>(at);
  if (byte === NEWLINE) return true;
  return byte === load<u8>(delimiter) && (delimiterBytes === 1 || areEqual(at, delimiter, delimiterBytes));
}

function areEqual(one: usize, other: usize, bytes: usize): bool {
  for (let at: usize = 0; at < bytes; at += 16) {
    const same = i8x16.bitmask(i8x16.eq(v128.load(one + at), v128.load(other + at)));
    if (same !== 0xffff) return at + ctz(~same) >= bytes;
  }
  return true;
}

function isBlank(start: usize, end: usize): bool {
  for (let at = start; at < end; at++) if (load<u8>(at) > SPACE) return false;
  return true;
}

/** Whether two stray quotes among tabs happen to pair up across lines, each of which is a full row by itself. */
function swallowsRows(start: usize, end: usize, width: i32): bool {
  let tabs = 0;
  for (let at = start; at < end; at++) tabs += <i32>(load<u8>(at) === TAB);
  return load<u8>(delimiter) === TAB && width > 1 && tabs === (breaks + 1) * (width - 1);
}

function addCell(start: usize, end: usize, isEscaped: bool): void {
  const cell = nextCell;
  nextCell += CELL_BYTES;
  // The CR of a CRLF stays on the last cell, as padding, so that line ends may be mixed.
  const value = inline.always(decimal(start, end - <usize>(load<u8>(end - 1) === RETURN), powers));
  const isNumber = !Number.isNaN(value);
  store<f64>(cell, value, VALUE);
  store<usize>(cell, start - text, START);
  store<i32>(cell, ((<i32>(end - text)) << FLAG_BITS) | (isNumber ? mark : isEscaped ? ESCAPED : 0), END);
  if (!isNumber) inline.always(spell(cell, start, end - start));
}

/** Gives a cell the spelling of a recent one with the same bytes, or else a new one. */
function spell(cell: usize, start: usize, bytes: usize): void {
  let hash = <u32>bytes;
  if (bytes >= 4)
    hash += load<u32>(start) * 31 + load<u32>(start + bytes - 4) + load<u32>(start + (bytes >> 1) - 2) * 127;
  else if (bytes > 0) hash += load<u32>(start) << (32 - 8 * <u32>bytes);
  const slot = recent + (((hash ^ (hash >> 15)) * 0x9e3779b1) >> (32 - RECENT_BITS)) * 4;
  const other = cells + load<usize>(slot) * CELL_BYTES;
  // The slot may be left from a row that was split again, so nothing in it is taken on trust.
  const isSame =
    other < cell &&
    load<i32>(other, 4) === NAN_BITS &&
    (load<usize>(other, END) >> FLAG_BITS) - load<usize>(other, START) === bytes &&
    ((load<i32>(other, END) ^ load<i32>(cell, END)) & ESCAPED) === 0 &&
    inline.always(areEqual(text + load<usize>(other, START), start, bytes));
  store<i32>(cell, isSame ? load<i32>(other) : spellings++);
  store<i32>(cell, NAN_BITS, 4);
  store<usize>(slot, (cell - cells) >> 4);
}

/** Makes the first `count` cells' places count UTF-16 units, as a JavaScript string does. */
export function countUnits(count: i32): void {
  let at: usize = 0;
  let units = 0;
  for (let field = cells + START; field < cells + count * CELL_BYTES; field += field & 4 ? 12 : 4) {
    const shift = field & 4 ? FLAG_BITS : 0;
    const word = load<i32>(field);
    for (; at < <usize>(word >> shift); at++) {
      const byte = load<u8>(text + at);
      units += <i32>((byte & 0xc0) !== 0x80) + <i32>(byte >= 0xf0);
    }
    store<i32>(field, (units << shift) | (word & ((1 << shift) - 1)));
  }
}
