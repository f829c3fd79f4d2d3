/** What a fitted mixture says about rows. */
import { byRows } from "../../../compute/threads/share.js";
import { rowTask } from "../../../compute/threads/team.js";
import { DataError } from "../../../data/errors.js";
import type { Frame } from "../../../data/frame.js";
import { checkCells } from "../../../data/input.js";
import { type Matrix, matrix } from "../../../data/matrix.js";
import { type CovarianceType, type Densities, isDiagonal } from "../mixture.js";
import { CONSUMER } from "../options.js";
import { chunkRowsFor, passMs } from "./expectation.js";
import { TILE_ROWS, Tile } from "./tile.js";

/** Which number to give for each row and component: log(weight × density), the responsibility, or none. */
export type Cells = "scores" | "shares" | "none";

export interface Answers {
  readonly labels: Int32Array;
  readonly logDensities: Float64Array;
  readonly cells: Matrix;
}

interface Job extends Omit<Answers, "cells"> {
  readonly points: Matrix;
  readonly isDiagonal: boolean;
  readonly densities: Densities;
  readonly wanted: Cells;
  readonly cells: Float64Array;
}

export const queryTask = /* @__PURE__ */ rowTask("em/query", (job: Job) => (first, end) => {
  const tile = new Tile(job.densities, job.isDiagonal, false);
  for (let start = first; start < end; start += TILE_ROWS) {
    tile.load(job.points, start, Math.min(start + TILE_ROWS, end));
    tile.score();
    if (job.wanted === "scores") tile.copyCells(job.cells, start);
    tile.share(0);
    if (job.wanted === "shares") tile.copyCells(job.cells, start);
    tile.copyLabels(job.labels, start);
    tile.copyLogDensities(job.logDensities, start);
  }
});

export function query(X: Frame, densities: Densities, covarianceType: CovarianceType, wanted: Cells): Answers {
  const { rows } = X;
  const points = matrix(rows, X.cols, X.data);
  const shape = { nComponents: densities.peaks.length, covarianceType };
  const width = wanted === "none" ? 0 : shape.nComponents;
  const job = { points, isDiagonal: isDiagonal(covarianceType), densities, wanted };
  const { labels, logDensities, cells } = byRows(queryTask, job, {
    rows,
    chunkRows: Math.max(TILE_ROWS, chunkRowsFor(points, shape)),
    ms: passMs(points, shape) / 2,
    outputs: { labels: [Int32Array, rows], logDensities: [Float64Array, rows], cells: [Float64Array, rows * width] },
  });
  for (let row = 0; row < rows; row++) {
    if (Number.isFinite(logDensities[row])) continue;
    checkCells(X, CONSUMER);
    throw new DataError(`Row index ${row} is too far from every component to have a density. Check its values.`, {
      row,
    });
  }
  return { labels, logDensities, cells: matrix(rows, width, cells) };
}
