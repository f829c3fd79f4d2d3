/**
 * A workload names the middle of a range of shapes, and a seed picks one from it, so that no threshold in the source can
 * be fitted to one size.
 */
import { crc32 } from "node:zlib";
import { generator } from "../../test/support/data.js";

/** A size is drawn between the stated one divided by this and multiplied by it, evenly in its logarithm. */
const [ROW_RANGE, COLUMN_RANGE] = [1.4, 1.25];

/** `scale` multiplies the rows. `drawn` lists what has been asked for, as it came out. */
export function sizesFor(name, seed, scale) {
  const { uniform } = generator(crc32(`${name} ${seed}`));
  const [rowFactor, columnFactor] = [ROW_RANGE, COLUMN_RANGE].map((range) => range ** (2 * uniform() - 1));
  const drawn = { rows: undefined, cols: undefined };
  const note = (side, count) => {
    drawn[side] ??= count;
    return count;
  };
  const rows = (count) => note("rows", Math.round(count * rowFactor * scale));
  const cols = (count) => note("cols", Math.round(count * columnFactor));
  return {
    scale,
    seed,
    drawn,
    rows,
    cols,
    /** Column counts take turns from seed to seed, where they are too few to draw from a range. */
    colsAmong: (...counts) => note("cols", counts[seed % counts.length]),
    /** A shape for a generator, with `heldOut` more rows. */
    of: (shape, heldOut = 0) => ({ ...shape, rows: rows(shape.rows) + heldOut, cols: cols(shape.cols), seed }),
  };
}
