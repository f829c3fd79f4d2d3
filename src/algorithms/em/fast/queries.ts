/** What a fitted mixture says about rows. */
import { byRows } from "../../../compute/threads/share.js";
import { DataError } from "../../../data/errors.js";
import type { Frame } from "../../../data/frame.js";
import { checkCells } from "../../../data/input.js";
import { matrix } from "../../../data/matrix.js";
import { allFinite } from "../../../data/vector.js";
import type { Densities } from "../mixture.js";
import { CONSUMER } from "../options.js";
import { type Cells, passTask, planPass, TILE_ROWS } from "./pass.js";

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
  throw new DataError(`Row index ${row} is too far from every component to have a density. Check its values.`, { row });
}
