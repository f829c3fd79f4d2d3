/**
 * Test rows for data that is seen a batch at a time. A row's values decide its side, so its copies go with it however
 * far apart they are. Rows that repeat naturally go by their position, since new data will hold them too.
 */
import type { Features } from "../data/frame.js";
import { dateColumns, findCopies, timestampsAmong } from "./copies.js";
import { cellsOf, hashRows, scramble, withGapsIn, withLevelsHashed } from "./row-hashes.js";

/** Marks the test rows of a batch that starts at row `start` of the data. */
export type HoldOut = (X: Features, start: number) => boolean[];

/** Holds out about one row in `oneIn`. The `first` rows show which repeats are natural. */
export function batchHoldOut(first: Features, oneIn: number): HoldOut {
  const firstCells = cellsOf(first);
  const dates = dateColumns(firstCells);
  const hasTimestamps = timestampsAmong(dates, firstCells).length > 0;
  const copies = findCopies(firstCells)?.groups;
  const natural = new Set<number>();
  const groupOfHash = new Map<number, number>();
  for (const [row, hash] of hashRows(withGapsIn(withLevelsHashed(firstCells), dates)).entries()) {
    const group = copies?.[row] ?? row;
    if ((groupOfHash.get(hash) ?? group) !== group) natural.add(hash);
    groupOfHash.set(hash, group);
  }
  return (X, start) => {
    const cells = withLevelsHashed(cellsOf(X));
    // A timestamp tells natural repeats apart as well as a position does, and keeps exact copies together.
    const timed = hasTimestamps ? hashRows(cells) : undefined;
    return Array.from(hashRows(withGapsIn(cells, dates)), (hash, row) => {
      const key = natural.has(hash) ? (timed?.[row] ?? start + row) : hash;
      return scramble(key + 1) % oneIn === 0;
    });
  };
}
