/**
 * The leading part of a singular value decomposition A = U Σ Vᵀ, from the eigenvectors of AᵀA or, if that is larger,
 * of AAᵀ. Forming either squares the condition number: a σ² below 1e-8 of the largest has lost half its digits.
 * If one of those is wanted, the strong directions are set aside and the rest are measured again on A itself, where
 * the strong ones no longer drown them. Level by level, that resolves σ down to about 1e-12 of the largest.
 */
import { LimitError } from "../../data/errors.js";
import { type Matrix, matrix, transpose } from "../../data/matrix.js";
import { Random } from "../../data/random.js";
import { isSparse } from "../../data/sparse.js";
import type { Points } from "../geometry/points.js";
import { COST } from "../threads/costs.js";
import { withTeam } from "../threads/team.js";
import { symmetricEigen } from "./eigen.js";
import { gramOperator, passMs } from "./gram-operator.js";
import { capacityFor, leadingEigen } from "./lanczos.js";
import { PANEL, rowProducts } from "./multiply.js";
import { completeBasis, orthonormalise, rowRange, stackRows } from "./rows.js";
import { scatterMs } from "./scatter.js";
import { gramAlong, gramOf, projector, type Shifted, transposeShifted } from "./shifted.js";
import { spectrumOf, type Wanted } from "./spectrum.js";

export type Strategy = "auto" | "full" | "lanczos";

export const METHODS = ["covariance", "gram", "svd", "lanczos"] as const;

export interface Measured extends Shifted {
  /** The sum of A's squared entries, and so of all σ². */
  readonly total: number;
}

export interface Svd {
  /** σ², largest first. One that cannot be told from rounding error is exactly 0. */
  readonly squares: Float64Array;
  /** The rows of Vᵀ. */
  readonly vectors: Matrix;
  /** "svd" if AᵀA ("covariance") or AAᵀ ("gram") was too ill-conditioned to serve alone. */
  readonly method: (typeof METHODS)[number];
}

/** A larger matrix would take minutes and gigabytes to decompose in full. */
const MAX_FULL_SIZE = 8000;
/** With only a share to reach, Lanczos looks for this many values first, and then doubles what it has. */
const FIRST_BATCH = 16;
/** A v made from a u whose σ² is below this share of the largest has strayed measurably from a right angle. */
const WEAK = 1e-6;

export function svd(given: Measured, wanted: Wanted, strategy: Strategy, seed: number): Svd {
  const isWide = given.points.cols > given.points.rows;
  const tall = isWide ? { ...transposeShifted(given), total: given.total } : given;
  const reachable = { ...wanted, count: Math.min(wanted.count, tall.points.cols) };
  const { values, vectors, method } = byLanczos(tall, reachable, strategy, seed) ?? inFull(tall, reachable, isWide);
  const count = wanted.share === undefined ? wanted.count : Math.max(values.length, 1);
  const squares = new Float64Array(count);
  squares.set(values);
  const right = isWide ? otherSide(tall, rowRange(vectors, 0, values.length), squares) : vectors;
  return { squares, vectors: completeBasis(rowRange(right, 0, count), count), method };
}

/** Whether `svd` would decompose AᵀA itself. */
export function needsGram(points: Points, wanted: Wanted, strategy: Strategy): boolean {
  return points.cols <= Math.min(points.rows, MAX_FULL_SIZE) && !prefersLanczos(points, wanted, strategy);
}

/** Whether to start with Lanczos. The estimates ignore the machine, so that results do not depend on it. */
function prefersLanczos(points: Points, wanted: Wanted, strategy: Strategy, known = 0): boolean {
  const [short, long] = [Math.min(points.rows, points.cols), Math.max(points.rows, points.cols)];
  const count = nextBatch(wanted, known);
  if (strategy === "full" || known + capacityFor(count) + 2 * PANEL > short) return false;
  if (strategy === "lanczos" || short > MAX_FULL_SIZE) return true;
  const gramMs = isSparse(points) ? (passMs(points) * points.values.length) / long / 4 : scatterMs(long, short);
  const basisMs = scatterMs(short, capacityFor(count)) / 4;
  return expectedPasses(count) * (passMs(points) + basisMs) < gramMs + short ** 3 * COST.eigenCube;
}

function nextBatch({ count, share }: Wanted, known: number): number {
  return Math.min(count - known, share === undefined ? count : Math.max(FIRST_BATCH, known));
}

/** Between what falling and flat spectra take. */
function expectedPasses(count: number): number {
  return 30 + 2 * count;
}

/** The values that can be told from 0, with a vector for each and perhaps more, along which A is 0. */
type Found = Omit<Svd, "squares"> & { readonly values: readonly number[] };

function inFull(tall: Measured, wanted: Wanted, isWide: boolean): Found {
  const { cols } = tall.points;
  if (cols > MAX_FULL_SIZE) {
    throw new LimitError(
      `A full decomposition of this data needs a ${cols} x ${cols} matrix. Set a small nComponents.`,
    );
  }
  const spectrum = spectrumOf(wanted, tall.total);
  let [vectors, unsettled] = [matrix(0, cols), matrix(0, cols)];
  for (let isFirst = true; ; isFirst = false) {
    const level = symmetricEigen(isFirst ? gramOf(tall) : gramAlong(tall, unsettled), (values) => {
      spectrum.take(values.subarray(0, spectrum.settledAmong(values)));
      return spectrum.isComplete() ? spectrum.values.length - vectors.rows : values.length;
    });
    const turned = isFirst ? level.vectors : rowProducts(level.vectors, transpose(unsettled));
    const settled = spectrum.values.length - vectors.rows;
    if (settled === 0 || spectrum.isComplete()) {
      const method = isFirst ? (isWide ? "gram" : "covariance") : "svd";
      return { values: spectrum.values, vectors: stackRows(vectors, turned), method };
    }
    [vectors, unsettled] = [stackRows(vectors, rowRange(turned, 0, settled)), rowRange(turned, settled)];
  }
}

/** Undefined if a full decomposition is, or turns out to be, the quicker. */
function byLanczos(tall: Measured, wanted: Wanted, strategy: Strategy, seed: number): Found | undefined {
  const { points, total } = tall;
  if (!prefersLanczos(points, wanted, strategy)) return undefined;
  const spectrum = spectrumOf(wanted, tall.total);
  const random = Random.seeded(seed, "lanczos");
  let vectors = matrix(0, points.cols);
  const unscaled = (values: Float64Array) => values.map((value) => value * total);
  return withTeam(expectedPasses(0) * passMs(points), (team) => {
    // Scaled to a trace of 1, the images' lengths neither overflow nor vanish.
    const operator = gramOperator(team, tall, 1 / total);
    const howMany = (values: Float64Array) => Math.min(spectrum.settledAmong(unscaled(values)), untilRepeats(values));
    while (total > 0 && !spectrum.isComplete()) {
      if (!prefersLanczos(points, wanted, strategy, vectors.rows)) return undefined;
      const level = leadingEigen({ operator, known: vectors, count: nextBatch(wanted, vectors.rows), howMany, random });
      if (level.values.length === 0) break;
      spectrum.take(unscaled(level.values));
      vectors = stackRows(vectors, level.vectors);
    }
    return { values: spectrum.values, vectors, method: "lanczos" };
  });
}

/** Values this close, relatively, may be copies of one. */
const SAME = 1e-7;

/** A panel's worth of equal values may hide more of them, so what follows has to wait for another search. */
function untilRepeats(values: Float64Array): number {
  const first = values.findIndex((value, at) => values[at + PANEL - 1] >= value * (1 - SAME));
  return first < 0 ? values.length : first + PANEL;
}

/** v = Aᵀu / σ, given Aᵀ. */
function otherSide({ points, centre, factors }: Shifted, left: Matrix, squares: Float64Array): Matrix {
  const right = transpose(projector(left, centre)(points, factors));
  for (let row = 0; row < right.rows; row++) orthonormalise(right, row, squares[row] < WEAK * squares[0] ? row : 0);
  return right;
}
