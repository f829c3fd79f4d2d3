/**
 * A row with nothing in it is no use for training. Among a model's new rows it keeps its place, or every later answer
 * would pair with the wrong row. Such rows are set aside while the layout is told, and put back at the end.
 */
import { mapStream } from "../input/streams.js";
import { addRow, type Block, emptyBlock } from "./sheet.js";

/** The lines from `first` to `last`. A `bare` one has no delimiter, so it is a row only in a table of one column. */
export interface EmptyRows {
  readonly first: number;
  readonly last: number;
  readonly bare?: boolean;
}

/** In a workbook, each row number after `skipped` that is passed over is an empty row. */
export function notingSkips(blocks: AsyncIterable<Block>, skipped: number, empty: EmptyRows[]): AsyncIterable<Block> {
  let next = skipped + 1;
  return mapStream(blocks, (block) => {
    for (const line of block.lines) {
      if (line > next) empty.push({ first: next, last: line - 1 });
      next = line + 1;
    }
    return block;
  });
}

/** Puts back those from `firstLine` on that have data below them. `empty` grows as the blocks are read. */
export function withEmptyRows(blocks: AsyncIterable<Block>, empty: EmptyRows[], firstLine: number, width: number) {
  return mapStream(blocks, (block) => {
    if (empty.length === 0) return block;
    const all = emptyBlock();
    let used = 0;
    for (const [at, below] of block.lines.entries()) {
      for (; empty[used]?.first < below; used++) {
        const { first, last, bare } = empty[used];
        if (bare && width > 1) continue;
        for (let line = Math.max(first, firstLine); line <= last; line++) addRow(all, [], line);
      }
      addRow(all, block.rows[at], below);
    }
    empty.splice(0, used);
    return all;
  });
}
