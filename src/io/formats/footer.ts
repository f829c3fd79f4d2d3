/** The rows that end a file without being data: as many as `skipFooter` says, or else the totals. */

import type { Reading } from "../reading.js";
import { sniffTotals } from "../sniff/totals.js";
import type { Block } from "./sheet.js";
import { sliceBlock } from "./text-block.js";

/** A sum, a mean and so on may follow one another. */
const MOST_SUMMARIES = 4;
/** The rows are kept for adding up until they have this many cells, so that memory stays bounded. */
const MOST_CHECKED_CELLS = 250_000;

/** Passes all but the last `rows` rows on, and returns those. */
async function* allButLast(blocks: AsyncIterable<Block>, rows: number): AsyncGenerator<Block, Block> {
  const held: Block[] = [];
  let heldRows = 0;
  for await (const block of blocks) {
    held.push(block);
    heldRows += block.lines.length;
    while (held.length > 1 && heldRows - held[0].lines.length >= rows) {
      heldRows -= held[0].lines.length;
      yield* held.splice(0, 1);
    }
  }
  if (heldRows > rows) {
    yield sliceBlock(held[0], 0, heldRows - rows);
    held[0] = sliceBlock(held[0], heldRows - rows, held[0].lines.length);
  }
  return { rows: held.flatMap((block) => block.rows), lines: held.flatMap((block) => block.lines) };
}

export function withoutFooter(blocks: AsyncIterable<Block>, { options }: Reading): AsyncIterable<Block> {
  return options.skipFooter ? allButLast(blocks, options.skipFooter) : blocks;
}

/** Leaves out last rows such as "Total" whose numbers bear the name out. One whose numbers do not is an error. */
export async function* withoutTotals(blocks: AsyncIterable<Block>, width: number, reading: Reading) {
  if (width === 1 || reading.options.skipFooter !== undefined) return yield* blocks;
  const above: Block[] = [];
  let [cells, unseenRows] = [0, 0];
  let last: Block = { rows: [], lines: [] };
  async function* body() {
    last = yield* allButLast(blocks, MOST_SUMMARIES);
  }
  for await (const block of body()) {
    cells += block.lines.length * width;
    if (above.length === 0 || cells <= MOST_CHECKED_CELLS) above.push(block);
    else unseenRows += block.lines.length;
    yield block;
  }
  yield sliceBlock(last, 0, last.rows.length - reading.accept(sniffTotals(above, last, unseenRows)));
}
