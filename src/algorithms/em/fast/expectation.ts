/**
 * The E-step, on all threads. Responsibilities are never stored: the pass that finds them also adds up what the M-step
 * needs, about the current means so that no digits cancel. Memory therefore does not grow with rows × components.
 */

import { addMultiple } from "../../../compute/linalg/rows.js";
import { unpackTotals } from "../../../compute/linalg/scatter.js";
import { COST } from "../../../compute/threads/costs.js";
import { type RoundOptions, rowTask, type Team, withTeam } from "../../../compute/threads/team.js";
import { DataError } from "../../../data/errors.js";
import { type Matrix, matrix, rowOf } from "../../../data/matrix.js";
import { sum } from "../../../data/vector.js";
import {
  type CovarianceType,
  type Densities,
  densitiesOf,
  factorLength,
  isDiagonal,
  type Mixture,
} from "../mixture.js";
import { sumsLength, TILE_ROWS, Tile } from "./tile.js";

export interface Shape {
  readonly nComponents: number;
  readonly covarianceType: CovarianceType;
}

/** With r a row's responsibility: Σ r, Σ r (x - origin), and Σ r (x - origin)(x - origin)ᵀ or its diagonal. */
export interface ComponentSums {
  readonly count: number;
  readonly sums: Float64Array;
  readonly squares: Float64Array;
}

export interface Statistics {
  readonly origins: Matrix;
  readonly components: readonly ComponentSums[];
  /** The mean over the rows. */
  readonly logLikelihood: number;
}

interface Job {
  readonly points: Matrix;
  readonly isDiagonal: boolean;
  readonly densities: Densities;
  readonly labels: Int32Array;
  /** A row for each chunk. */
  readonly sums: Matrix;
}

const [SOFT, HARD] = [0, 1];
/** A responsibility below this cannot move a covariance by a millionth of its floor, so its row is skipped. */
const NEGLIGIBLE = 1e-20;
const MAX_CHUNKS = 32;
const MIN_CHUNK_MS = 0.25;
/** All the chunks' sums together may take this many numbers, or half as many as the rows do. */
const SUMS_CELLS = 2 ** 20;

/** Typical, for judging whether threads will pay. */
const PASSES_PER_START = 8;

export const expectationTask = /* @__PURE__ */ rowTask("em/expectation", (job: Job) => (first, end, chunk, phase) => {
  const tile = new Tile(job.densities, job.isDiagonal, true);
  let logLikelihood = 0;
  for (let start = first; start < end; start += TILE_ROWS) {
    tile.load(job.points, start, Math.min(start + TILE_ROWS, end));
    if (phase === HARD) {
      tile.assign(job.labels, start);
    } else {
      tile.score();
      tile.share(NEGLIGIBLE);
      tile.copyLabels(job.labels, start);
      logLikelihood += tile.logLikelihood();
    }
    tile.accumulate();
  }
  rowOf(job.sums, chunk).set(tile.sums);
  return logLikelihood;
});

export function withExpectation<Result>(
  points: Matrix,
  shape: Shape,
  body: (expectation: Expectation) => Result,
): Result {
  return withTeam(PASSES_PER_START * passMs(points, shape), (team) => body(new Expectation(team, points, shape)));
}

/** The time that one core takes over a pass. */
export function passMs({ rows, cols }: Matrix, { nComponents, covarianceType }: Shape): number {
  const cells = isDiagonal(covarianceType) ? cols : cols + cols ** 2 / 6;
  return rows * nComponents * (COST.density + cells * COST.densityCell);
}

export function chunkRowsFor(points: Matrix, shape: Shape, most = MAX_CHUNKS): number {
  const chunks = Math.min(MAX_CHUNKS, most, passMs(points, shape) / MIN_CHUNK_MS);
  return Math.ceil(Math.max(points.rows, 1) / (2 * Math.ceil(Math.max(chunks, 1) / 2)));
}

export class Expectation {
  readonly #job: Job;
  readonly #run: (options: RoundOptions) => number[];

  constructor(team: Team, { rows, cols, data }: Matrix, shape: Shape) {
    const { nComponents, covarianceType } = shape;
    const shared = (height: number, width: number) =>
      matrix(height, width, team.allocate(Float64Array, height * width));
    const points = matrix(rows, cols, data);
    const length = nComponents * sumsLength(cols, isDiagonal(covarianceType));
    const chunkRows = chunkRowsFor(points, shape, Math.max(SUMS_CELLS, data.length / 2) / length);
    const chunks = Math.ceil(rows / chunkRows);
    this.#job = {
      points,
      isDiagonal: isDiagonal(covarianceType),
      densities: {
        means: shared(nComponents, cols),
        factors: shared(nComponents, factorLength(covarianceType, cols)),
        peaks: team.allocate(Float64Array, nComponents),
      },
      labels: team.allocate(Int32Array, rows),
      sums: shared(chunks, length),
    };
    this.#run = team.byRows(expectationTask, this.#job, { rows, chunkRows });
  }

  /** Shares each row among the components in proportion to weight × density. */
  under(mixture: Mixture): Statistics {
    const densities = densitiesOf(mixture);
    if (!densities)
      throw new DataError(
        "A component of the mixture has no spread in some direction. Raise regCovar, or lower nComponents.",
      );
    this.#job.densities.factors.data.set(densities.factors.data);
    this.#job.densities.peaks.set(densities.peaks);
    const statistics = this.#pass(mixture.means, SOFT);
    if (Number.isFinite(statistics.logLikelihood)) return statistics;
    throw new DataError(
      "Some rows are too far from every component to have a density. Check the starting values, or raise regCovar.",
    );
  }

  /** Gives each row wholly to the component that it is labelled with. */
  within(labels: Int32Array, centres: Matrix): Statistics {
    this.#job.labels.set(labels);
    return this.#pass(centres, HARD);
  }

  /** Each row's most responsible component in the last pass. */
  labels(): Int32Array {
    return this.#job.labels.slice();
  }

  #pass(origins: Matrix, phase: number): Statistics {
    const { points, densities, sums } = this.#job;
    densities.means.data.set(origins.data);
    const logLikelihoods = this.#run({ phase });
    const total = matrix(origins.rows, sums.cols / origins.rows);
    for (let chunk = 0; chunk < sums.rows; chunk++) addMultiple(total.data, 1, rowOf(sums, chunk));
    const components = Array.from({ length: total.rows }, (_, at) => this.#unpack(rowOf(total, at)));
    return { origins, components, logLikelihood: sum(logLikelihoods) / points.rows };
  }

  #unpack(packed: Float64Array): ComponentSums {
    const { cols } = this.#job.points;
    const count = packed[packed.length - 1];
    if (this.#job.isDiagonal)
      return { count, sums: packed.subarray(0, cols), squares: packed.subarray(cols, 2 * cols) };
    const { sums, products } = unpackTotals(packed, cols);
    return { count, sums, squares: products.data };
  }
}
