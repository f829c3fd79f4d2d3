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
import { capacityFor, leadingEigen, untilRepeats } from "./lanczos.js";
import { PANEL, roundUpToFour, rowProducts } from "./multiply.js";
import { refinedEigen } from "./refined.js";
import { completeBasis, orthonormalise, rowRange, stackRows } from "./rows.js";
import { scatterMs } from "./scatter.js";
import { gramAlong, gramOf, projector, type Shifted, transposeShifted } from "./shifted.js";
import { spectrumOf, type Wanted } from "./spectrum.js";

export type Strategy = "auto" | "full" | "lanczos";

export const METHODS = ["covariance", "gram", "svd", "lanczos"] as const;

export interface Measured extends Shifted {
  /** The sum of A's squared entries, and so of all σ². */
  readonly total: number;
  /** AᵀA to a few digits, if `gramNeeded` asked for it. */
  readonly rough?: Matrix;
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
/** Rounding the rows and copying them again take as long as this many passes. */
const ROUGH_PASSES = 3;
/** A rough AᵀA may prove of no use, so it must promise to take only this share of the time. */
const ROUGH_SHARE = 0.8;
/** With only a share to reach, Lanczos looks for this many values first, and then doubles what it has. */
const FIRST_BATCH = 16;
/** A v made from a u whose σ² is below this share of the largest has strayed measurably from a right angle. */
const WEAK = 1e-6;

export function svd(given: Measured, wanted: Wanted, strategy: Strategy, seed: number): Svd {
  const { points } = given;
  const isWide = points.cols > points.rows;
  const reachable = { ...wanted, count: Math.min(wanted.count, points.rows, points.cols) };
  // Lanczos works with vectors as long as a row. Beside dense rows they cost little, and less than transposing would.
  const flipsFirst = isWide && isSparse(points);
  const lanczos = (measured: Measured) => byLanczos(measured, reachable, strategy, seed);
  const { values, vectors, method } =
    byRefining(given, reachable, seed) ??
    (flipsFirst ? undefined : lanczos(given)) ??
    (isWide
      ? byTranspose(given, (tall) => (flipsFirst && lanczos(tall)) || inFull(tall, reachable, "gram"))
      : inFull(given, reachable, "covariance"));
  const count = wanted.share === undefined ? wanted.count : Math.max(values.length, 1);
  const squares = new Float64Array(count);
  squares.set(values);
  return { squares, vectors: completeBasis(rowRange(vectors, 0, count), count), method };
}

export type GramNeeded = "exact" | "rough" | "none";

/** What `svd` would make of AᵀA itself, which a pass for the means can find on its way. */
export function gramNeeded(points: Points, wanted: Wanted, strategy: Strategy): GramNeeded {
  const { rows, cols } = points;
  if (cols > Math.min(rows, MAX_FULL_SIZE) || prefersLanczos(points, wanted, strategy)) return "none";
  const isFew = strategy === "auto" && wanted.share === undefined && capacityFor(wanted.count + 1) + 2 * PANEL <= cols;
  const roughMs = scatterMs(rows, cols) / 4 + (roundUpToFour(wanted.count) / PANEL + ROUGH_PASSES) * passMs(points);
  return isFew && !isSparse(points) && roughMs < ROUGH_SHARE * scatterMs(rows, cols) ? "rough" : "exact";
}

/** Whether to start with Lanczos. The estimates ignore the machine, so that results do not depend on it. */
function prefersLanczos(points: Points, wanted: Wanted, strategy: Strategy, known = 0): boolean {
  const [short, long] = [Math.min(points.rows, points.cols), Math.max(points.rows, points.cols)];
  const count = nextBatch(wanted, known);
  if (strategy === "full" || known + capacityFor(count) + 2 * PANEL > short) return false;
  if (strategy === "lanczos" || short > MAX_FULL_SIZE) return true;
  const gramMs = isSparse(points) ? (passMs(points) * points.values.length) / long / 4 : scatterMs(long, short);
  const basisMs = scatterMs(isSparse(points) ? short : points.cols, capacityFor(count)) / 4;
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

function inFull(tall: Measured, wanted: Wanted, name: "covariance" | "gram"): Found {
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
      const method = isFirst ? name : "svd";
      return { values: spectrum.values, vectors: stackRows(vectors, turned), method };
    }
    [vectors, unsettled] = [stackRows(vectors, rowRange(turned, 0, settled)), rowRange(turned, settled)];
  }
}

function byRefining({ points, centre, rough }: Measured, { count }: Wanted, seed: number): Found | undefined {
  const eigen =
    rough && !isSparse(points) && refinedEigen(points, centre, rough, count, Random.seeded(seed, "lanczos"));
  return eigen ? { values: [...eigen.values], vectors: eigen.vectors, method: "lanczos" } : undefined;
}

/** Undefined if a full decomposition is, or turns out to be, the quicker. */
function byLanczos(given: Measured, wanted: Wanted, strategy: Strategy, seed: number): Found | undefined {
  const { points, total } = given;
  if (!prefersLanczos(points, wanted, strategy)) return undefined;
  const spectrum = spectrumOf(wanted, total);
  const random = Random.seeded(seed, "lanczos");
  let vectors = matrix(0, points.cols);
  const unscaled = (values: Float64Array) => values.map((value) => value * total);
  return withTeam(expectedPasses(0) * passMs(points), (team) => {
    // Scaled to a trace of 1, the images' lengths neither overflow nor vanish.
    const operator = gramOperator(team, given, 1 / total);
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

/** Finds the u from Aᵀ, and then v = Aᵀu / σ. */
function byTranspose(wide: Measured, solve: (tall: Measured) => Found): Found {
  const tall = { ...transposeShifted(wide), total: wide.total };
  const { values, vectors: left, method } = solve(tall);
  const vectors = transpose(projector(rowRange(left, 0, values.length), tall.centre)(tall.points, tall.factors));
  for (let row = 0; row < vectors.rows; row++) orthonormalise(vectors, row, values[row] < WEAK * values[0] ? row : 0);
  return { values, vectors, method };
}
