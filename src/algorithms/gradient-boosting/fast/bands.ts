/**
 * Lays each band's bins out row by row. Two columns with few bins share a byte, so that one addition serves both, and
 * the kernel parts their sums once for each node.
 */
import { addressOf } from "../../../compute/kernels/copy.js";
import { BIN_SLOTS } from "../../trees/fast/bins.js";
import { BAND_COLUMNS, ENTRY_WORDS, type Plan, type Space } from "./space.js";

/** Parting the sums pays if the table has this many rows for each pair of bins. */
const ROWS_PER_SHARED_BIN = 48;

export function layOutBand(plan: Plan, space: Space, band: number): void {
  const { rows, trainingRows, bandStarts, bins } = plan;
  const members = Array.from(plan.columns.subarray(bandStarts[band], bandStarts[band + 1]), (column) => {
    const cells = space.bins.subarray(column * rows, column * rows + trainingRows);
    return { column, cells, span: bins.sizes[column] + Number(cells.includes(bins.sizes[column])) };
  }).sort((a, b) => a.span - b.span);
  const most = Math.min(BIN_SLOTS, trainingRows / ROWS_PER_SHARED_BIN);
  const bytes: (typeof members)[] = [];
  while (members.length > 0) {
    bytes.push(members.splice(0, members.length > 1 && members[0].span * members[1].span <= most ? 2 : 1));
  }
  space.widths[band] = bytes.length;
  let entry = bandStarts[band];
  for (const [byte, sharers] of bytes.entries()) {
    const to = addressOf(space.bands, bandStarts[band] * trainingRows + byte);
    const isShared = sharers.length > 1;
    for (const [place, { column, cells, span }] of sharers.entries()) {
      space.kernel.interleave(cells.byteOffset, trainingRows, to, bytes.length, place * span);
      const own = [column, plan.offsets[column], bins.sizes[column], bins.isCategory[column]];
      const parting = isShared && place === 0 ? [byte, span, sharers[1].span] : [0, 0, 0];
      space.table.set([...own, isShared ? BAND_COLUMNS + place : byte, ...parting], ENTRY_WORDS * entry++);
    }
  }
}
