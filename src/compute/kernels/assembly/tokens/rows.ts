// Finds the rows and cells of delimited text, in UTF-8.
import { cells, delimiter, firsts, lines, outcome, text, units, widths } from "./arrays";
import { areEqual, CELL_BYTES, END } from "./cells";

const TAB: u8 = 9;
const NEWLINE: u8 = 10;
const SPACE: u8 = 32;
const QUOTE: u8 = 34;
// In UTF-8, with the first byte lowest.
const CRLF: u16 = 0x0a0d;
const NO_BREAK_SPACE: u16 = 0xa0c2;
const IDEOGRAPHIC_SPACE: u32 = 0x8080e3;

/** The ends of cells are sought in so many bytes at once. */
const WINDOW: usize = 64;

// Why a row's quotes could not be followed.
const STRAY: usize = 1;
const UNCLOSED: usize = 2;

let textEnd: usize = 0;
let delimiterBytes: usize = 0;
let cellStart: usize = 0;
let nextCell: usize = 0;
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
  let row: usize = 0;
  let line = 0;
  let firstStray = -1;
  let width = 0;
  let at = text;
  for (; at < textEnd; row += 4, line += 1 + breaks) {
    const first = nextCell;
    let end = splitRow(at, true);
    if (end === UNCLOSED && !isLast) break;
    const count = <i32>((nextCell - first) >> 3);
    if (end <= UNCLOSED || (breaks > 0 && swallowsRows(at, end, width || count))) {
      if (firstStray < 0) firstStray = line;
      nextCell = first;
      end = splitRow(at, false);
    } else if (count > 1 && count !== width && !isBlank(at, end)) width = count;
    store<usize>(firsts + row, (first - cells) >> 3);
    store<usize>(widths + row, (nextCell - first) >> 3);
    store<i32>(lines + row, line);
    at = end;
  }
  store<usize>(outcome, row >> 2);
  store<i32>(outcome, firstStray, 4);
  store<i32>(outcome, at < textEnd ? line : -1, 8);
}

/** Returns where the next row starts, or why it failed. */
function splitRow(from: usize, hasQuoting: bool): usize {
  cellStart = from;
  breaks = 0;
  while (true) {
    let end = load<u8>(from) === QUOTE ? from : plainCells(from);
    // Only the first stop in a cell looks back at its padding.
    const first = cellStart >= from ? inline.always(afterPadding(cellStart)) : 0;
    if (first !== 0 && load<u8>(first) === QUOTE && hasQuoting) {
      end = quotedCell(first + 1);
      if (end <= UNCLOSED) return end;
    } else if (inline.always(endsCell(end))) {
      // The CR of a CRLF is no part of the last cell, so that line ends may be mixed.
      const hasReturn = end > cellStart && load<u16>(end - 1) === CRLF;
      inline.always(addCell(cellStart, end - <usize>hasReturn, false));
    } else {
      from = end + 1;
      continue;
    }
    if (load<u8>(end) === NEWLINE) return end + 1;
    from = cellStart = end + delimiterBytes;
  }
}

/** Adds the cells that end in a delimiter of one byte. Returns the place of a quote, a line end or a longer delimiter. */
function plainCells(window: usize): usize {
  const leads = i8x16.splat(load<i8>(delimiter));
  const lead = delimiterBytes === 1 ? <i32>load<u8>(delimiter) : -1;
  const base = text;
  let start = cellStart - base;
  let cell = nextCell;
  while (true) {
    for (let stops = inline.always(stopsIn(window, leads)); stops !== 0; stops &= stops - 1) {
      const end = window + <usize>ctz(stops);
      if (<i32>load<u8>(end) !== lead) {
        cellStart = base + start;
        nextCell = cell;
        return end;
      }
      store<usize>(cell, start);
      store<usize>(cell, (end - base) << 1, END);
      start = end - base + 1;
      cell += CELL_BYTES;
    }
    window += WINDOW;
  }
}

/** Returns the place of the delimiter or line end that follows it. Padding after the closing quote is dropped. */
function quotedCell(start: usize): usize {
  let isEscaped = false;
  let close = start;
  for (; ; close++) {
    if (close >= textEnd) return UNCLOSED;
    close = inline.always(nextQuote(close));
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

function addCell(start: usize, end: usize, isEscaped: bool): void {
  store<usize>(nextCell, start - text);
  store<usize>(nextCell, ((end - text) << 1) | <usize>isEscaped, END);
  nextCell += CELL_BYTES;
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

/** Or line end. */
function nextQuote(at: usize): usize {
  let found: u64 = 0;
  for (; found === 0; at += 16) found = inline.always(marksIn(at, i8x16.splat(QUOTE)));
  return at - 16 + <usize>ctz(found);
}

function stopsIn(window: usize, leads: v128): u64 {
  const low = inline.always(marksIn(window, leads)) | (inline.always(marksIn(window + 16, leads)) << 16);
  const high = inline.always(marksIn(window + 32, leads)) | (inline.always(marksIn(window + 48, leads)) << 16);
  return low | (high << 32);
}

/** A bit for each of sixteen bytes that is this mark, a quote or a line end. */
function marksIn(at: usize, marks: v128): u64 {
  const bytes = v128.load(at);
  const always = v128.or(i8x16.eq(bytes, i8x16.splat(QUOTE)), i8x16.eq(bytes, i8x16.splat(NEWLINE)));
  return <u32>i8x16.bitmask(v128.or(i8x16.eq(bytes, marks), always));
}

function endsCell(at: usize): bool {
  const byte = load<u8>(at);
  if (byte === NEWLINE) return true;
  return byte === load<u8>(delimiter) && (delimiterBytes === 1 || areEqual(at, delimiter, delimiterBytes));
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

/** Gives the first `count` cells their places in UTF-16 `units`, as a JavaScript string counts. */
export function countUnits(count: usize): void {
  let at: usize = 0;
  let counted = 0;
  for (let field: usize = 0; field < count * CELL_BYTES; field += 4) {
    const shift = field & END ? 1 : 0;
    const word = load<i32>(cells + field);
    for (; at < <usize>(word >> shift); at++) {
      const byte = load<u8>(text + at);
      counted += <i32>((byte & 0xc0) !== 0x80) + <i32>(byte >= 0xf0);
    }
    store<i32>(units + field, (counted << shift) | (word & shift));
  }
}
