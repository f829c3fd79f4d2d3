/** Tells where the titles and comments above a table end. */

import { type Cells, filledCells } from "../formats/sheet.js";
import type { ReadTableOptions } from "../options.js";
import { usualWidth } from "./delimiter.js";
import { byTypes, isValue, looksLikeHeader } from "./header.js";

const COMMENT = /^(?:#|%|\/\/|\|)/;

interface Outline {
  /** The usual number of cells in a row, and the most that are filled in any. */
  readonly width: number;
  readonly fullest: number;
}

/** The position of the table's first row. With `skipRows`, only comments are skipped besides. */
export function tableTop(sample: readonly Cells[], options: ReadTableOptions): number {
  const uncommented = sample.filter((row) => !COMMENT.test(row[0]));
  const rows = uncommented.length > 1 ? uncommented : sample;
  const outline = { width: usualWidth(rows), fullest: Math.max(...rows.map((row) => row.filter(Boolean).length)) };
  return sample.findIndex((row, at) => {
    const below = sample.slice(at + 1);
    if (below.length === 0) return true;
    if (COMMENT.test(row[0])) return !isComment(row, below, outline, options);
    return options.skipRows !== undefined || !isTitle(row, below, outline, options);
  });
}

/** A full row that starts like a comment may be a header ("#,name") or data (a colour). */
function isComment(
  row: Cells,
  [next, ...rest]: readonly Cells[],
  { width }: Outline,
  options: ReadTableOptions,
): boolean {
  if (row.length !== width && !(row[0] === "#" && row.length === width + 1)) return true;
  const isSpaced = (cell: string) => /^[#%]+( |$)/.test(cell);
  if (isSpaced(next[0])) return true;
  if (isSpaced(row[0]) && filledCells(row).length === 1) return true;
  if (row.length > width && (row.slice(1).some(isValue) || byTypes(row.slice(1), [next, ...rest], options) !== true))
    return true;
  return (
    !COMMENT.test(next[0]) &&
    (isSpaced(row[0]) ? looksLikeHeader(next, rest, options) : byTypes(next, rest, options) === true)
  );
}

function isTitle(row: Cells, below: readonly Cells[], { width, fullest }: Outline, options: ReadTableOptions): boolean {
  const filled = filledCells(row);
  const isLoneText = filled.length === 1 && filled[0] === row[0] && !isValue(row[0]);
  if (isLoneText && fullest > (row.length === 1 ? 1 : 2) && !below.some((other) => other[0] === row[0])) return true;
  // A thin row may also be data with gaps, or a header with blanks. A header below it settles that.
  const isThin = row.length < width || 2 * filled.length <= fullest;
  const full = isThin
    ? Math.max(
        below.findIndex((other) => 2 * filledCells(other).length > fullest),
        0,
      )
    : 0;
  const [header, ...body] = below.slice(full);
  if (isThin) return looksLikeHeader(header, body, options);
  const isGroupNames = filled.length < filledCells(header).length && !filled.some(isValue);
  return isGroupNames && byTypes(header, body, options) === true;
}
