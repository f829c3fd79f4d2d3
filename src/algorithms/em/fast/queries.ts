/** What a fitted mixture says about rows. */
import { byRows } from "../../../compute/threads/share.js";
import { DataError } from "../../../data/errors.js";
import type { Frame } from "../../../data/frame.js";
import { checkCells } from "../../../data/input.js";
import { matrix, rowOf } from "../../../data/matrix.js";
import { listText } from "../../../data/part.js";
import { allFinite } from "../../../data/vector.js";
import type { Densities } from "../mixture.js";
import { CONSUMER } from "../options.js";
import { type Cells, passTask, planPass, TILE_ROWS } from "./pass.js";

const MOST_VALUES_NAMED = 6;

export type Answers = ReturnType<typeof query>;

export function query(X: Frame, densities: Densities, wanted: Cells) {
  const { ms, rows, chunkRows } = planPass(X, densities);
  const width = wanted === "none" ? 0 : densities.peaks.length;
  const pass = { points: matrix(rows, X.cols, X.data), densities, wanted };
  const { labels, logDensities, cells } = byRows(passTask, pass, {
    rows,
    chunkRows: Math.max(TILE_ROWS, chunkRows),
    ms: ms / 2,
    outputs: { labels: [Int32Array, rows], logDensities: [Float64Array, rows], cells: [Float64Array, rows * width] },
  });
  if (allFinite(logDensities)) return { labels, logDensities, cells: matrix(rows, width, cells) };
  checkCells(X, CONSUMER);
  const row = logDensities.findIndex((value) => !Number.isFinite(value));
  // The command hands over a batch at a time, so a number here would not be the file's. The error's `row` has the place.
  const values = listText(Array.from(rowOf(X, row)), MOST_VALUES_NAMED, "values", String);
  throw new DataError(`The row ${values} is too far from every component to have a density. Check its values.`, {
    row,
  });
}
