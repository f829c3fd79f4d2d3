/** A merged range stores its value in the first cell alone, though it speaks for all of them. */
import type { MergeRange } from "hucre/xlsx";
import type { Reading } from "../reading.js";
import { isBlank } from "./sheet.js";

type Texts = (string | undefined)[];

/**
 * Gives each cell of a range its value. A heading is not repeated across: a title, the name of a group of columns, or
 * anything alone in its row. Rows with nothing of their own stay empty, so a record two rows high is read once.
 */
export function fillMerges(rows: Texts[], merges: readonly MergeRange[], reading: Reading): void {
  if (merges.length === 0) return;
  const filled = rows.map((row) => row.reduce((cells, cell) => cells + Number(!isBlank(cell)), 0));
  const fullest = filled.reduce((most, cells) => Math.max(most, cells), 0);
  const spanned = new Set(merges.filter((merge) => merge.endCol > merge.startCol).map((merge) => merge.startRow));
  const header = filled.findIndex((cells, row) => 2 * cells > fullest && !spanned.has(row));
  const width = rows[0]?.length ?? 0;
  let unmerged = rows.length * width;
  for (const { startRow, endRow, startCol, endCol } of merges) {
    const value = rows[startRow]?.[startCol];
    if (isBlank(value)) continue;
    const isHeading = header < 0 || startRow < header || filled[startRow] === 1;
    const end = isHeading ? startCol + 1 : Math.min(endCol + 1, width);
    for (let row = startRow; row <= endRow && row < rows.length; row++) {
      unmerged -= Math.max(end - startCol, 1);
      if (unmerged < 0) throw reading.error("Its merged cells overlap. Unmerge them, or save the sheet as CSV.");
      if (filled[row] > 0) rows[row].fill(value, startCol, end);
    }
  }
}
