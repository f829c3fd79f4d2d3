/**
 * The E-step, on all threads. Responsibilities are never stored: the pass that finds them also adds up what the M-step
 * needs, about the current means so that no digits cancel. Memory therefore does not grow with rows × components.
 */
import { addMultiple } from "../../../compute/linalg/rows.js";
import { unpackTotals } from "../../../compute/linalg/scatter.js";
import { withTeam } from "../../../compute/threads/team.js";
import { DataError } from "../../../data/errors.js";
import { type Matrix, matrix, rowOf } from "../../../data/matrix.js";
import { sum } from "../../../data/vector.js";
import { blankDensities, type Densities, densitiesOf, type Mixture } from "../mixture.js";
import type { Settings } from "../options.js";
import { HARD, passTask, planPass, sumsLength } from "./pass.js";

export interface Statistics {
  readonly origins: Matrix;
  /** With r a row's responsibility: Σ r, Σ r (x - origin), and Σ r (x - origin)(x - origin)ᵀ or its diagonal. */
  readonly components: readonly { count: number; sums: Float64Array; squares: Float64Array }[];
  /** The mean over the rows. */
  readonly logLikelihood: number;
}

export interface Expectation {
  /** Shares each row among the components in proportion to weight × density. */
  under(mixture: Mixture): Statistics;
  /** Gives each row wholly to the component that it is labelled with. */
  within(labels: Int32Array, centres: Matrix): Statistics;
  /** Each row's most responsible component in the last pass. */
  labels(): Int32Array;
}

/** All the chunks' sums together may take this many numbers, or half as many as the rows do. */
const SUMS_CELLS = 2 ** 20;
/** Typical, for judging whether threads will pay. */
const PASSES_PER_START = 8;

const NO_SPREAD = "A component of the mixture has no spread in some direction. Raise regCovar, or lower nComponents.";
const TOO_FAR =
  "Some rows are too far from every component to have a density. Check the starting values, or raise regCovar.";

export function withExpectation<Result>(X: Matrix, settings: Settings, body: (step: Expectation) => Result): Result {
  const points = matrix(X.rows, X.cols, X.data);
  const blank = blankDensities(settings.covarianceType, matrix(settings.nComponents, X.cols));
  const length = settings.nComponents * sumsLength(blank);
  const plan = planPass(points, blank, Math.max(SUMS_CELLS, X.data.length / 2) / length);
  const chunks = Math.ceil(X.rows / plan.chunkRows);
  return withTeam(PASSES_PER_START * plan.ms, (team) => {
    const [densities, labels] = [team.share(blank), team.allocate(Int32Array, X.rows)];
    const sums = matrix(chunks, length, team.reserve(Float64Array, chunks * length));
    const run = team.byRows(passTask, { points, densities, labels, sums }, plan);
    const about = (origins: Matrix, phase?: number): Statistics => {
      densities.means.data.set(origins.data);
      const logLikelihood = sum(run({ phase })) / X.rows;
      if (!Number.isFinite(logLikelihood)) throw new DataError(TOO_FAR);
      return { origins, components: addChunks(sums, densities), logLikelihood };
    };
    return body({
      under(mixture) {
        const next = densitiesOf(mixture);
        if (!next) throw new DataError(NO_SPREAD);
        densities.factors.data.set(next.factors.data);
        densities.peaks.set(next.peaks);
        return about(mixture.means);
      },
      within(given, centres) {
        labels.set(given);
        return about(centres, HARD);
      },
      labels: () => labels.slice(),
    });
  });
}

function addChunks(chunks: Matrix, { means: { rows, cols }, isDiagonal }: Densities): Statistics["components"] {
  const total = matrix(rows, chunks.cols / rows);
  for (let chunk = 0; chunk < chunks.rows; chunk++) addMultiple(total.data, 1, rowOf(chunks, chunk));
  return Array.from({ length: rows }, (_, component) => {
    const packed = rowOf(total, component);
    const squares = isDiagonal ? packed.subarray(cols, 2 * cols) : unpackTotals(packed, cols).products.data;
    return { count: packed[packed.length - 1], sums: packed.subarray(0, cols), squares };
  });
}
